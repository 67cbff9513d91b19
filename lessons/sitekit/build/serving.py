"""What quick rebuilds need of MkDocs' server. It has no public way to ask for either."""

from mkdocs.livereload import LiveReloadServer

POLLING_SECONDS = 0.15


def poll_more_often(server: LiveReloadServer) -> None:
    """For the pages and the settings, which MkDocs is already watching."""
    for emitter in server.observer.emitters:
        emitter._timeout = POLLING_SECONDS


def rebuild(server: LiveReloadServer) -> None:
    """Just what a changed file does."""
    with server._rebuild_cond:
        server._want_rebuild = True
        server._rebuild_cond.notify_all()
