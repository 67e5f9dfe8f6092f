"""Running an application on uvicorn until it is told to stop."""

import asyncio
import errno
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from rhetra.errors import Error

GRACE_SECONDS = 5


def run_server(app: ASGIApp, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """Serve until SIGINT or SIGTERM, and then return. Port 0 is any free one.

    `on_ready` gets the URL once requests are answered. Requests in progress get a few seconds
    to finish, or none after a second signal.
    """
    with _listen(host, port) as listener:
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            app,
            http="h11",  # httptools, if installed, drops the body of `curl --http2`'s request
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        _Server(config, lambda: on_ready(url)).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not host:  # a socket would take that for every interface
        raise Error("--host is empty; give 127.0.0.1, or 0.0.0.0 to listen on every interface.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            problem = f"Port {port} is already in use on {host}"
        elif code == errno.EACCES:
            problem = f"This user may not listen on port {port}"
        else:
            raise Error(
                f"Cannot listen on {host!r}; give --host an address of this machine."
            ) from None
        raise Error(f"{problem}; choose another with --port, or --port 0 for any.") from None
    # asyncio does this only for its own sockets; without it each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Server(uvicorn.Server):
    """Uvicorn's server, which says when it is ready."""

    def __init__(self, config: uvicorn.Config, on_started: Callable[[], None]) -> None:
        super().__init__(config)
        self._on_started = on_started

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._on_started()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn's own handler raises the signal again afterwards, which would kill the caller.
        if self.should_exit:
            for task in list(self.server_state.tasks):
                asyncio.get_running_loop().call_soon_threadsafe(task.cancel)
        self.should_exit = True
