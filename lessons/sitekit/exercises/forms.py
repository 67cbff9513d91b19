"""What the kinds of exercise with a Check button share. `exercises.js` is their other half."""

from typing import Any

from lessons.sitekit import draft


def write_form(kind: str, field: str, replies: list[str], marking: dict[str, Any]) -> None:
    """A form that `mark-<kind>.js` marks, given `marking`. It picks among HTML `replies`."""
    current = draft.current()
    templates = "".join(f"<template>{reply}</template>" for reply in replies)
    current.write_question(
        f'<form class="check {kind}" autocomplete="off" data-name="{current.exercise}" '
        f"data-search-exclude>{field}"
        '<span class="buttons"><button>Check</button></span>'
        f'<p class="verdict" role="status"></p>{templates}'
        f"{draft.json_script(marking, 'marking')}</form>"
    )
    current.use_scripts(f"mark-{kind}.js")
