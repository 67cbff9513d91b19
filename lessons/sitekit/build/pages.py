"""See each page through MkDocs, so that one page's mistakes hold up no other."""

import contextlib
import html
import logging
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urljoin

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import BuildError
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc
from mkdocs.utils import CountHandler

from lessons.sitekit import extension
from lessons.sitekit.build import notebooks
from lessons.sitekit.build.conversions import Conversions
from lessons.sitekit.errors import PageError
from lessons.sitekit.prose import front_matter
from lessons.sitekit.running import pool
from lessons.sitekit.running.render import RenderedPage

log = logging.getLogger("mkdocs.plugins.lessons")


class Pages:
    """Under `serve`, a broken page shows its mistakes. Otherwise they fail the build."""

    def __init__(self, *, serving: bool) -> None:
        self.serving = serving
        self.server: LiveReloadServer | None = None
        self.failures: dict[str, str] = {}
        self.rendered: dict[str, RenderedPage] = {}
        self.conversions = Conversions()
        self.docs = Path()
        self.watched: set[Path] = set()

    def start_edited(self, docs: Path) -> None:
        """In a rebuild, edited pages need not wait while MkDocs lists the theme's files."""
        _start(self.rendered, docs)

    def start(self, files: Files, config: MkDocsConfig) -> None:
        """Set every page running, ahead of its turn."""
        self.failures, self.rendered = {}, {}
        docs = Path(config.docs_dir)
        self.docs = docs.resolve()
        _start((file.src_uri for file in files.documentation_pages()), docs)
        self.conversions.start(files, config)
        if self.serving:  # A rebuild that strict mode aborts leaves the server waiting for ever.
            handlers = logging.getLogger("mkdocs").handlers
            handlers[:] = [each for each in handlers if not isinstance(each, CountHandler)]

    def guard(self, page: Page) -> None:
        """Have the page keep a failure to itself, whether in reading or in converting it."""
        path, read, convert = page.file.src_uri, page.read_source, page.render

        def read_source(config: MkDocsConfig) -> None:
            try:
                if page.file.generated_by is None:
                    front_matter.read(Path(config.docs_dir), path)
                read(config)
            except PageError as error:
                self.failures[path], page.markdown = error.message, ""

        def render(config: MkDocsConfig, files: Files) -> None:
            try:
                if path not in self.failures:
                    made = extension.rendered(Path(config.docs_dir), path, page.markdown or "")
                    self.conversions.convert(page, made, convert, config, files)
                    self.rendered[path] = made
                    return
            except PageError as error:
                self.failures[path] = error.message
            except BuildError as error:  # From another extension, such as mkdocstrings.
                self.failures[path] = f"{path}: {error.message}"
            page.toc = get_toc([])
            page.content = (
                "<h1>This page has mistakes</h1>"
                f'<pre style="white-space:pre-wrap">{html.escape(self.failures[path])}</pre>'
            )

        vars(page).update(read_source=read_source, render=render)

    def finish(self, files: Files, config: MkDocsConfig) -> None:
        """Report every page's mistakes together, and add the files that go with the pages."""
        self.watch_sources()
        report = "\n".join(dict.fromkeys(self.failures.values()))
        if report and not self.serving:
            raise BuildError(report)
        if report:
            log.error(report)
            config.validation.links.anchors = logging.DEBUG  # A broken page has none.
        for path, page in self.rendered.items():
            for place, content in page.files.items():
                files.append(File.generated(config, place, content=content))
            if page.has_notebook:
                stem = path.removesuffix(".md")
                address = config.site_url and urljoin(config.site_url, f"{stem}.html")
                text = notebooks.notebook(page, address, config.repo_url)
                files.append(File.generated(config, f"{stem}.ipynb", content=text))

    def watch_sources(self, server: LiveReloadServer | None = None) -> None:
        """Helpers and data may lie outside the folders that MkDocs watches."""
        self.server = server or self.server
        if self.server:
            read = {file for page in self.rendered.values() for file in page.sources}
            outside = (file for file in read if not file.is_relative_to(self.docs))
            folders = {file.parent for file in outside if file.is_file()}
            for folder in folders - self.watched:
                self.server.watch(str(folder), recursive=False)
            self.watched |= folders


def _start(paths: Iterable[str], docs: Path) -> None:
    package = pool.Package.beside(docs)
    for path in paths:
        with contextlib.suppress(PageError, OSError):  # Reported in its turn.
            source = front_matter.read(docs, path)
            markdown = front_matter.body(source)
            line = front_matter.first_line(source, markdown)
            pool.start(pool.Job(path, markdown, line, docs, package))
