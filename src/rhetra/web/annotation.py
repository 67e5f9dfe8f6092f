"""The annotation tool's server. One serves one annotator, at an address that holds their key."""

import hmac
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from importlib.resources import files
from typing import Annotated, Any

from fastapi import Body, Depends, FastAPI, HTTPException, Path, Request, Response

from rhetra.annotation.database import StorageError
from rhetra.annotation.edits import NO_LINK, ConflictError, Edit, Topic
from rhetra.annotation.merging import Value, value_of
from rhetra.annotation.project import Account, Project
from rhetra.annotation.store import OpenConflict, Snapshot, WorkStore
from rhetra.formats.json_format import dump_json
from rhetra.web.guards import guard
from rhetra.web.refusals import refusal

_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

_RELOAD = "It contradicts another tab's edit, and both are kept. Reload this page to choose."

Number = Annotated[int, Path(ge=1, lt=2**63)]


def make_app(project: Project, account: Account, host: str) -> FastAPI:
    """The page and its routes. `host` is the address that will be listened on."""
    store = WorkStore(project, account.name)
    assets = {
        file.name: (file.read_bytes(), media_type)
        for file in (files("rhetra.web") / "annotation_page").iterdir()
        if (media_type := _MEDIA_TYPES.get(file.name.rpartition(".")[2]))
    }

    def check_key(request: Request) -> None:
        key = request.path_params.get("key", "")
        if not hmac.compare_digest(key.encode(errors="replace"), account.key.encode()):
            raise HTTPException(403, "Open the whole address that `rhetra annotate` printed.")

    def conflicts() -> list[dict[str, Any]]:
        return [_conflict(found) for found in store.conflicts()]

    app = FastAPI(openapi_url=None, dependencies=[Depends(check_key)])

    @app.get("/")
    @app.get("/{key}/")
    @app.get("/{key}/{name}")
    def asset(request: Request) -> Response:
        found = assets.get(request.path_params.get("name", "index.html"))
        if found is None:
            raise HTTPException(404)
        return Response(found[0], media_type=found[1])

    @app.get("/{key}/api/project")
    def overview() -> Response:
        return _json(
            name=project.path.stem,
            annotator=account.name,
            documents=[progress._asdict() for progress in store.progress()],
            lastEdited=store.last_edited(),
            conflicts=conflicts(),
        )

    @app.get("/{key}/api/documents/{number}")
    def document(number: Number) -> Response:
        snapshot = store.snapshot(number)
        return _json(
            number=number,
            sentences=_sentences(snapshot),
            revision=snapshot.revision,
            edits=snapshot.edits,
            conflicts=conflicts(),
        )

    @app.post("/{key}/api/documents/{number}/merge")
    def merge(number: Number, edits: Annotated[list[Edit], Body(embed=True)]) -> Response:
        receipt = store.save(number, edits)
        return _json(revision=receipt.revision, isMerged=receipt.is_merged, conflicts=conflicts())

    @app.post("/{key}/api/documents/{number}/edits")
    def apply(number: Number, edit: Edit, request: Request) -> Response:
        """A program's edit is saved whole or refused.

        A browser that calls this has the first release's page still open. That page deletes what
        is refused, so its edits are merged.
        """
        if "origin" not in request.headers:
            return _json(revision=store.apply(number, edit))
        receipt = store.save(number, [edit])
        if receipt.has_new_conflict:
            raise ConflictError(_RELOAD)
        return _json(revision=receipt.revision)

    app.exception_handler(ConflictError)(lambda _, error: refusal(409, str(error)))
    app.exception_handler(StorageError)(lambda _, error: refusal(503, str(error)))

    @app.middleware("http")
    async def add_headers(
        request: Request, answer: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        response = await answer(request)
        response.headers.update(_HEADERS)
        return response

    guard(app, host)
    return app


def _sentences(snapshot: Snapshot) -> list[dict[str, Any]]:
    work = snapshot.work
    proposals = {link.source: link.target for link in work.proposed.links or ()}
    openings = {paragraph.start for paragraph in (work.proposed.paragraphs or ())[1:]}
    return [
        {
            "text": sentence.text,
            "opensParagraph": sentence.start in openings,
            "proposal": proposals.get(index, NO_LINK),
            "target": work.targets.get(index),
            "topics": [asdict(topic) for topic in work.topics.get(index, ())],
        }
        for index, sentence in enumerate(work.proposed.sentences or ())
    ]


def _conflict(found: OpenConflict) -> dict[str, Any]:
    """With all the words that a page needs to show it, whichever document is open."""
    slot, work = found.conflict.slot, found.work
    sentences = work.proposed.sentences or ()

    def version(value: Value) -> dict[str, Any]:
        if isinstance(value, Topic):
            words = value.implied or sentences[slot.sentence].text[value.start : value.end]
            return {"value": asdict(value), "text": words}
        if value is None or value == NO_LINK:
            return {"value": value, "text": ""}
        return {"value": value, "text": sentences[value].text}

    return {
        "number": found.number,
        "document": found.document,
        "title": work.proposed.id,
        "sentence": slot.sentence,
        "text": sentences[slot.sentence].text,
        "part": slot.part,
        "saved": version(value_of(work, slot)),
        "late": version(found.conflict.late),
    }


def _json(**fields: object) -> Response:
    return Response(dump_json(fields), media_type="application/json")
