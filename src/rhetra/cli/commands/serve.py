"""`rhetra serve`"""

import warnings
from typing import Annotated

import typer

from rhetra._helpers.extras import require_extra
from rhetra.batch.machines import Machines
from rhetra.cli import console, options
from rhetra.errors import RhetraWarning
from rhetra.inputs.request import MAX_LENGTH


def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port to listen on; 0 is any free one.")
    ] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    queue: Annotated[
        int, typer.Option(min=0, help="How many requests may wait; more get 503.")
    ] = 32,
    model: options.Model = None,
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    max_length: options.MaxLength = MAX_LENGTH,
) -> None:
    """Parse, chunk and summarise over HTTP, with a page to paste a text into."""
    require_extra("web", "rhetra serve")
    from rhetra.web.guards import is_loopback
    from rhetra.web.server import run_server
    from rhetra.web.service import create_app

    def announce(url: str) -> None:
        console.messages.print(f"Serving at {url} (Ctrl-C stops it)", markup=False)
        if not is_loopback(host):
            warning = "Anyone who can reach this address can use the service; it has no password."
            warnings.warn(warning, RhetraWarning, stacklevel=1)

    app = create_app(Machines(model, jobs, device, max_length).load(), host, queue)
    run_server(app, host, port, announce)
