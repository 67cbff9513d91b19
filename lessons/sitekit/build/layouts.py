"""Under `serve`, put a page into the theme again only if it, the menu or the theme has changed."""

from pathlib import Path
from typing import Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from lessons.sitekit.running import reads

_kept: dict[str, tuple[object, str]] = {}


def reuse(env: Environment, pages: list[Page], config: MkDocsConfig) -> None:
    overrides = Path(config.theme.custom_dir).rglob("*") if config.theme.custom_dir else ()
    stamps = {file: reads.stamp(file) for file in [config.config_file_path, *overrides]}
    menu = [(page.url, page.title, page.meta) for page in pages]
    template = env.get_template("main.html")
    render = template.render

    def render_if_changed(context: dict[str, Any]) -> str:
        page = context["page"]
        made_from = stamps, menu, page.content
        if page.url not in _kept or _kept[page.url][0] != made_from:
            _kept[page.url] = made_from, render(context)
        return _kept[page.url][1]

    vars(template).update(render=render_if_changed)
