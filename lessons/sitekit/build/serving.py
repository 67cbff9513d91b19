"""What quick rebuilds need of MkDocs' server, which offers no public way to ask for it."""

from mkdocs.livereload import LiveReloadServer

POLLING_SECONDS = 0.15


def notice_sooner(server: LiveReloadServer) -> None:
    """For the pages and the settings, which MkDocs is already watching."""
    server.build_delay = POLLING_SECONDS / 3
    for emitter in server.observer.emitters:
        emitter._timeout = POLLING_SECONDS


def rebuild(server: LiveReloadServer) -> None:
    """Just what a changed file does."""
    with server._rebuild_cond:
        server._want_rebuild = True
        server._rebuild_cond.notify_all()
