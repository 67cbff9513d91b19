"""The site's build, and an edit under `serve`: python -m tests.benchmarks.build"""

import random
import re
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.timing import race, save
from tests.course import PAGES, copy_project, html_name, run, serving, wait_for

FIRST_BLOCK = re.compile(r'(?m)^```python exec="1"\n')


def build(project):
    run("-m", "mkdocs", "build", cwd=project).check_returncode()


def edit_seconds(project, fetch, page, *, in_code):
    """An edit to the code also has the page's examples run again as a browser would run them."""
    file, words = project / "docs" / page, f"Just edited the {'code' if in_code else 'prose'}."
    text = file.read_text("utf-8")
    if in_code:
        text = FIRST_BLOCK.sub(r"\g<0>edited = True\n", text, count=1)
    time.sleep(random.random() / 2)  # The server looks for changes on a beat.
    start = time.perf_counter()
    file.write_text(f"{text}\n{words}\n", "utf-8")
    wait_for(lambda: words in fetch(html_name(page)))
    return round(time.perf_counter() - start, 2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        project = copy_project(Path(folder))
        whole = race({"site": lambda: build(project)}, rounds=2, warm=True)
        seconds = {"Building the whole site": whole["site"]}
        with serving(project) as fetch:
            for part in ("prose", "code"):
                edit = partial(edit_seconds, project, fetch, in_code=part == "code")
                edits = sorted((edit(page), page) for page in PAGES)
                seconds[f"Showing an edit to the {part}, typical page"] = edits[len(edits) // 2][0]
                seconds[f"Showing an edit to the {part}, slowest page"] = edits[-1][0]
                print(part, *edits[-8:], sep="\n")
    print(seconds)
    save("build", ["mkdocs"], seconds=seconds)
