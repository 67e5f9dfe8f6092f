"""The HTTP API of `rhetra serve`. docs/guides/service.md describes it."""

from dataclasses import asdict
from importlib.resources import files
from typing import Annotated, Any

from fastapi import FastAPI, File, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from rhetra._helpers.version import __version__
from rhetra.analysis import chunks, summaries
from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.formats.json_format import dump_json, to_dict
from rhetra.inference.parser import Parser
from rhetra.inputs.request import Request as ParseRequest
from rhetra.render.viewer import viewer_page
from rhetra.web import schemas
from rhetra.web.guards import BODY_SECONDS, MAX_BODY_BYTES, guard
from rhetra.web.uploads import read_upload
from rhetra.web.workers import WARNING_HEADER, Present, Workers

# Each chunk repeats its overlap and its context, so a small request can ask for gigabytes.
_MOST_CHUNK_CHARACTERS = 20_000_000
_CHARACTERS_A_SPAN = 50

_REFUSALS = {
    400: "The body is not JSON.",
    403: "The request is from another site's page, or for another host.",
    408: f"The body took over {BODY_SECONDS} seconds to arrive.",
    413: f"The body is over {MAX_BODY_BYTES:,} bytes, or the text is over the server's limit.",
    415: "The content type is not the route's.",
    422: "A field is missing, unknown or wrong, or the file cannot be read.",
    503: "The queue is full, or the server is stopping.",
}


def create_app(parser: Parser, host: str, queue: int) -> FastAPI:
    """`host` is the address that is listened on; `queue` is how many requests may wait."""
    app = FastAPI(
        title="Rhetra",
        version=__version__,
        description="Clauses, RST trees, topic chains, chunks and summaries from raw text.",
        docs_url=None,  # both of FastAPI's pages fetch their scripts from the network
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    workers = Workers(parser, queue)
    workers.warm_up()
    app.add_middleware(workers.admission)
    guard(app, host)

    async def answer(
        body: schemas.ParseRequest | schemas.ParseUpload, http: Request, present: Present
    ) -> Response:
        def read() -> tuple[ParseRequest, list[str]]:
            if isinstance(body, schemas.ParseUpload):
                request, warnings = read_upload(body, parser.max_length)
                _check_size(request.text, body, parser.max_length)
                return request, warnings
            return ParseRequest(body.text, body.id, body.paragraphs), []

        if isinstance(body, schemas.ParseRequest):  # refused without waiting its turn
            _check_size(body.text, body, parser.max_length)
        return await workers.answer(read, present, http.receive)

    @app.post("/v1/parse", responses=_responses(schemas.Document))
    async def parse(body: schemas.ParseRequest, http: Request) -> Response:
        """Find a text's EDUs, its RST tree and its topic chains."""
        return await answer(body, http, _analysis)

    @app.post("/v1/chunk", responses=_responses(schemas.Chunks))
    async def chunk(body: schemas.ChunkRequest, http: Request) -> Response:
        """Cut a text into chunks where its discourse is loosest."""
        return await answer(body, http, lambda document: _chunks(document, body))

    @app.post("/v1/summarize", responses=_responses(schemas.Summary))
    async def summarize(body: schemas.SummarizeRequest, http: Request) -> Response:
        """Pick a text's most telling sentences and clauses, within a budget of words."""
        return await answer(body, http, lambda document: _summary(document, body))

    @app.post("/v1/parse/file", responses=_responses(schemas.Document))
    async def parse_file(body: Annotated[schemas.ParseUpload, File()], http: Request) -> Response:
        """As /v1/parse, for a plain text, PDF, Word, HTML, EPUB, e-mail or subtitle file."""
        return await answer(body, http, _analysis)

    @app.post("/v1/chunk/file", responses=_responses(schemas.Chunks))
    async def chunk_file(body: Annotated[schemas.ChunkUpload, File()], http: Request) -> Response:
        """As /v1/chunk, for a file."""
        return await answer(body, http, lambda document: _chunks(document, body))

    @app.post("/v1/summarize/file", responses=_responses(schemas.Summary))
    async def summarize_file(
        body: Annotated[schemas.SummarizeUpload, File()], http: Request
    ) -> Response:
        """As /v1/summarize, for a file."""
        return await answer(body, http, lambda document: _summary(document, body))

    @app.head("/health", include_in_schema=False)  # as many monitors ask
    @app.get("/health")
    async def health() -> schemas.Health:
        """Answered at once, however busy the parser is."""
        return schemas.Health(
            status="ok", version=__version__, requests=workers.requests, capacity=workers.capacity
        )

    @app.get("/", include_in_schema=False)
    async def paste_page() -> Response:
        return HTMLResponse(files("rhetra.web").joinpath("paste.html").read_bytes())

    @app.get("/paste_files.js", include_in_schema=False)
    async def paste_script() -> Response:
        script = files("rhetra.web").joinpath("paste_files.js").read_bytes()
        return Response(script, media_type="text/javascript")

    @app.post("/view", include_in_schema=False)
    async def view(body: schemas.ParseRequest, http: Request) -> Response:
        return await answer(body, http, _viewer)

    @app.post("/view/file", include_in_schema=False)
    async def view_file(body: Annotated[schemas.ParseUpload, File()], http: Request) -> Response:
        return await answer(body, http, _viewer)

    return app


def _check_size(text: str, options: schemas.ParseOptions, max_length: int) -> None:
    if len(text) > max_length:
        raise HTTPException(
            413,
            f"The text has {len(text):,} characters, past the limit of {max_length:,}; split it, "
            "or start the server with a higher --max-length.",
        )
    if isinstance(options, schemas.ChunkOptions):
        if options.overlap >= options.max_size:
            raise InputError('"overlap" must be less than "max_size".')
        _check_chunks_fit(len(text) * options.max_size // (options.max_size - options.overlap))


def _analysis(document: Document) -> Response:
    return _json(to_dict(document))


def _chunks(document: Document, body: schemas.ChunkOptions) -> Response:
    size = chunks.SIZES[body.unit]
    pieces = chunks.chunk(document, body.max_size, overlap=body.overlap, size=size)
    spans = (span for piece in pieces for span in (piece, *piece.context))
    texts = [*(span.text for span in spans), *(title for p in pieces for title in p.headings)]
    _check_chunks_fit(sum(len(text) + _CHARACTERS_A_SPAN for text in texts))
    return _json({"id": document.id, "chunks": list(map(asdict, pieces))})


def _check_chunks_fit(characters: int) -> None:
    if characters > _MOST_CHUNK_CHARACTERS:
        raise InputError(
            f"The chunks would take over {_MOST_CHUNK_CHARACTERS:,} characters; raise "
            '"max_size", lower "overlap", or split the text.'
        )


def _summary(document: Document, body: schemas.SummarizeOptions) -> Response:
    spans = summaries.summarize(document, body.max_words, cover_chains=body.cover_chains)
    return _json({"id": document.id, "spans": list(map(asdict, spans))})


def _viewer(document: Document) -> Response:
    return _json({"page": viewer_page([document])})


def _json(value: object) -> Response:
    return Response(dump_json(value), media_type="application/json")


def _responses(model: type) -> dict[int | str, dict[str, Any]]:
    responses: dict[int | str, dict[str, Any]] = {200: {"model": model}}
    for status, description in _REFUSALS.items():
        responses[status] = {"model": schemas.Refusal, "description": description}
    for status, name, kind, description in (
        (
            200,
            WARNING_HEADER,
            "string",
            "Only if there is one: another language, a guessed encoding.",
        ),
        (503, "Retry-After", "integer", "How many seconds to wait."),
    ):
        responses[status]["headers"] = {
            name: {"description": description, "schema": {"type": kind}}
        }
    return responses
