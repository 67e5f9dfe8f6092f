"""What each of our servers refuses: large or stalled bodies, and other sites' pages."""

import asyncio
import ipaddress
from contextlib import suppress

from fastapi import FastAPI, HTTPException, Request, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rhetra.web.refusals import RETRY_AFTER, explain_errors, refusal

MAX_BODY_BYTES = 5_000_000
BODY_SECONDS = 60

_LINGER_SECONDS = 5
_TOO_LARGE = f"The request is over the limit of {MAX_BODY_BYTES:,} bytes; send less at a time."


def guard(app: FastAPI, host: str) -> None:
    """Call this after adding other middleware. `host` is the address that is listened on.

    Errors become `{"detail": "…"}`, with 422 for an `InputError` or a `FormatError`.
    """
    explain_errors(app)
    app.add_middleware(_Guard, host=host)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class _Guard:
    """The middleware that refuses a request before any route sees it."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._is_private = app, is_loopback(host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        exchange = _Exchange(receive, send)
        answer = self._objection(Request(scope)) or self._app
        try:
            await answer(scope, exchange.receive, exchange.send)
        except asyncio.CancelledError:  # how uvicorn ends a request when it stops
            if exchange.status is None:
                stopping = refusal(503, "The server is stopping; try again.", RETRY_AFTER)
                await stopping(scope, receive, send)

    def _objection(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # Any site can point a name of its own at 127.0.0.1, and then count as our origin.
        if self._is_private and not is_loopback(name):
            return refusal(403, f"The Host {host!r:.80} is not this machine; use localhost.")
        if _is_cross_origin(request):
            return refusal(403, "Another site's page may not use this server; call it directly.")
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_BODY_BYTES:
            return refusal(413, _TOO_LARGE)
        return None


def _is_cross_origin(request: Request) -> bool:
    headers = request.headers
    site, origin = headers.get("sec-fetch-site"), headers.get("origin")
    if site is None:  # not a browser, or an address that browsers do not trust with this header
        return origin is not None and origin.partition("://")[2] != headers.get("host")
    follows_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    return site not in ("same-origin", "none") and not follows_link


class _Exchange:
    """One request's messages, with a limit on its body's size and time."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._deadline = asyncio.get_running_loop().time() + BODY_SECONDS
        self._bytes, self._is_read = 0, False
        self.status: int | None = None

    async def receive(self) -> Message:
        if self._is_read:
            return await self._receive()
        left = self._deadline - asyncio.get_running_loop().time()
        try:
            message = await asyncio.wait_for(self._next_part(), left)
        except asyncio.TimeoutError:
            detail = f"The body did not arrive within {BODY_SECONDS} seconds; send it again."
            raise HTTPException(408, detail, {"Connection": "close"}) from None
        self._bytes += len(message.get("body", b""))
        if self._bytes > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    async def send(self, message: Message) -> None:
        self.status = message.get("status", self.status)
        is_last = message["type"] == "http.response.body" and not message.get("more_body")
        if self._is_read or not is_last or (self.status or 0) < 400:
            await self._send(message)
            return
        # To close on a client that is still sending would show it a reset, and not the reason.
        await self._send({**message, "more_body": True})
        with suppress(asyncio.TimeoutError, asyncio.CancelledError):
            await asyncio.wait_for(self._discard_body(), _LINGER_SECONDS)
        await self._send({**message, "body": b""})

    async def _next_part(self) -> Message:
        message = await self._receive()
        self._is_read = not message.get("more_body", False)
        return message

    async def _discard_body(self) -> None:
        while not self._is_read:
            await self._next_part()
