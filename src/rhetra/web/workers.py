"""The service's queue: a bounded number of requests, parsed off the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from rhetra.document import Document
from rhetra.inference.parser import LoadedModels, Parser
from rhetra.inputs.request import Request
from rhetra.web.refusals import RETRY_AFTER, refusal

WARNING_HEADER = "Rhetra-Warning"

Read = Callable[[], tuple[Request, list[str]]]
"""Gives what to parse, and any warnings for the client."""
Present = Callable[[Document], Response]

_LONGEST_WARNING = 1000  # proxies refuse long headers


class Workers:
    """A request on each of the parser's threads, and up to `queue` more that wait their turn."""

    def __init__(self, parser: Parser, queue: int) -> None:
        self._parser, self._threads = parser, parser._threads
        self._pool = ThreadPoolExecutor(self._threads, thread_name_prefix="rhetra-service")
        self._turns = asyncio.Semaphore(self._threads)
        self._running = 0
        self.requests, self.capacity = 0, self._threads + queue

    def warm_up(self) -> None:
        """Open the model's graphs, so that no client waits for that."""
        for threads in {1, self._threads}:
            _Share(self._parser, threads)("It rained, so we left. The rain stopped.")

    def admission(self, app: ASGIApp) -> ASGIApp:
        """Middleware that refuses before the body is read, so that an overload takes no memory."""

        async def admit(scope: Scope, receive: Receive, send: Send) -> None:
            if scope.get("method") != "POST":
                await app(scope, receive, send)
            elif self.requests >= self.capacity:
                detail = f"The server is full, with {self.capacity} requests; try again shortly."
                await refusal(503, detail, RETRY_AFTER)(scope, receive, send)
            else:
                self.requests += 1
                try:
                    await app(scope, receive, send)
                finally:
                    self.requests -= 1

        return admit

    async def answer(self, read: Read, present: Present, receive: Receive) -> Response:
        """The work is dropped if the client leaves, or the server stops."""
        work = asyncio.create_task(self._in_turn(read, present))
        departure = asyncio.create_task(_until_disconnected(receive))
        try:
            await asyncio.wait([work, departure], return_when=asyncio.FIRST_COMPLETED)
            return work.result() if work.done() else Response(status_code=204)
        finally:
            work.cancel()
            departure.cancel()

    async def _in_turn(self, read: Read, present: Present) -> Response:
        abandoned = threading.Event()

        def after_each_window(_: float) -> None:
            if abandoned.is_set():
                raise CancelledError

        def work(parser: _Share) -> Response:
            request, warnings = read()
            response = present(parser._parse_alone(request, after_each_window))
            if warning := " ".join(filter(None, [*warnings, parser.warning])):
                in_ascii = warning.encode("unicode_escape").decode()
                response.headers[WARNING_HEADER] = in_ascii[:_LONGEST_WARNING].strip()
            return response

        async with self._turns:
            self._running += 1
            try:
                share = _Share(self._parser, self._threads // self._running)
                return await asyncio.wrap_future(self._pool.submit(work, share))
            finally:
                self._running -= 1
                abandoned.set()


class _Share(Parser):
    """The parser on some of its threads, for one request. Its warning is the client's to see."""

    warning: str | None = None

    def __init__(self, parser: Parser, threads: int) -> None:
        for_short_texts = parser._for_short_texts if threads == parser._threads else parser._model
        models = LoadedModels(parser._model, for_short_texts, threads, parser._structure_model)
        super().__init__(models, parser.max_length, parser._reload)

    def _check_language(self, document: Document) -> None:
        if self._is_foreign(document):
            self.warning = (
                "The text does not look like English, which is all that the model knows. The "
                "model `multilingual` parses other languages."
            )


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
