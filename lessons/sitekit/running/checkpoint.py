"""Where a walk stood, so that an exercise can be run from there again with fresh numbers."""

import copy
import re
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from lessons.sitekit.running.working import History


class Checkpoint(NamedTuple):
    namespace: dict[str, Any]
    steps: list[str]
    unavailable: dict[str, int]
    history: History
    counts: Counter[str]


def apart(namespace: dict[str, Any], code: str) -> dict[str, Any]:
    """The same names, with copies of the containers that this code mentions."""
    changeable = np.ndarray, np.random.Generator, list, dict
    mentioned = namespace.keys() & re.findall(r"\w+", code)
    return namespace | {
        name: copy.copy(value) if isinstance(value, list | dict) else copy.deepcopy(value)
        for name in mentioned
        if isinstance(value := namespace[name], changeable)
    }
