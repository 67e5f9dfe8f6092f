"""Serving one annotator's page, on the same port each time."""

import warnings
import zlib
from collections.abc import Callable

from rhetra.annotation.project import Account, Project
from rhetra.errors import Error, RhetraWarning
from rhetra.web.annotation import make_app
from rhetra.web.server import run_server

_PORTS = range(20_000, 30_000)  # below those that systems hand out by themselves


def serve_page(
    project: Project, account: Account, host: str, port: int | None, announce: Callable[[str], None]
) -> None:
    """Serve until Ctrl-C. `announce` is given the page's address."""
    app = make_app(project, account, host)

    def announce_page(url: str) -> None:
        announce(f"{url}/{account.key}/")

    if port is not None:
        run_server(app, host, port, announce_page)
        return
    # A browser keeps unsaved edits by address, so only a page on the same port finds them again.
    usual = _PORTS[zlib.crc32(account.key.encode()) % len(_PORTS)]
    try:
        run_server(app, host, usual, announce_page)
    except Error:
        warnings.warn(
            f"{account.name}'s usual port, {usual}, is taken, so the page gets another. Edits "
            "that the browser holds from an outage are tied to the usual one: to have them "
            "saved, stop what is using it, and run this again.",
            RhetraWarning,
            stacklevel=1,
        )
        run_server(app, host, 0, announce_page)
