"""What needs MkDocs itself: files that are not pages, errors for broken links, quick rebuilds."""

import logging
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from lessons.sitekit.build import assets, catalogue, layouts, serving, vendor
from lessons.sitekit.build.pages import Pages
from lessons.sitekit.running import pool
from lessons.sitekit.search import sections

THEMES_SEARCH = ("assets/javascripts/lunr/", "assets/javascripts/workers/")
# Under `serve`, templates are compiled once. Jinja notices if one changes.
_scratch = tempfile.TemporaryDirectory()
_compiled_templates = FileSystemBytecodeCache(_scratch.name)


class CoursePlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    pages = Pages(serving=False)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.pages = Pages(serving=command == "serve")

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        serving.notice_sooner(server)
        pool.rebuild = partial(serving.rebuild, server)
        self.pages.watch_sources(server)

    def on_shutdown(self) -> None:
        pool.cancel()

    def on_pre_page(self, page: Page, /, **_: Any) -> None:
        self.pages.guard(page)

    def on_config(self, config: MkDocsConfig) -> None:
        self.pages.start_edited(Path(config.docs_dir))
        # Strict mode counts warnings, but `-q` drops them before they are counted.
        for checks in (config.validation.links, config.validation.nav):
            for name in checks:
                checks[name] = logging.ERROR

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        vendor.check_again()
        self.pages.start(files, config)
        reference: Any = config.plugins["mkdocstrings"]
        reference.get_handler("python").env.bytecode_cache = _compiled_templates
        for unused in [file for file in files if file.src_uri.startswith(THEMES_SEARCH)]:
            files.remove(unused)
        for place, file in assets.vendored():
            files.append(File.generated(config, place, abs_src_path=str(file)))
        for place, content in assets.generated(pool.Package.beside(Path(config.docs_dir)).folder):
            files.append(File.generated(config, place, content=content))
        return files

    def on_nav(self, nav: Navigation, /, **_: Any) -> None:
        self._pages = nav.pages

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        self.pages.finish(files, config)
        env.bytecode_cache = _compiled_templates
        listed = catalogue.script(self._pages)
        files.append(File.generated(config, "assets/scripts/catalogue.js", content=listed))
        env.globals["has_course_search"] = True
        pages = [file.page for file in files.documentation_pages() if file.page]
        index = sections.script(pages, Path(config.docs_dir))
        files.append(File.generated(config, "search/sections.js", content=index))
        if self.pages.serving:
            layouts.reuse(env, pages, config)
