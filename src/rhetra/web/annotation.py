"""The annotation tool's server. One serves one annotator, at an address that holds their key."""

import hmac
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass, fields
from itertools import groupby
from typing import Annotated, Any

from fastapi import Body, Depends, FastAPI, HTTPException, Path, Request, Response

from rhetra.annotation.adjudication import Adjudication
from rhetra.annotation.database import StorageError
from rhetra.annotation.edits import NO_LINK, ConflictError, Edit, Topic
from rhetra.annotation.merging import Value, value_of
from rhetra.annotation.project import Account, Project
from rhetra.annotation.proposals import offered_topics
from rhetra.annotation.sentence_breaks import starts_of
from rhetra.annotation.store import OpenConflict, Snapshot, WorkStore
from rhetra.annotation.trees.actions import TreeEdit
from rhetra.annotation.trees.store import TreeStore
from rhetra.formats.json_format import dump_json
from rhetra.web.adjudication_data import case_data, case_progress
from rhetra.web.annotation_assets import page_assets
from rhetra.web.guards import guard
from rhetra.web.refusals import refusal
from rhetra.web.tree_data import relations_by_sentence, snapshot_data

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


@dataclass(frozen=True)
class PageEdit(Edit):
    """The pages share one queue of edits. One with `tree` has nothing else but its id."""

    tree: TreeEdit | None = None

    def of_links(self) -> Edit:
        return Edit(**{field.name: getattr(self, field.name) for field in fields(Edit)})


def make_app(project: Project, account: Account, host: str) -> FastAPI:
    """The page and its routes. `host` is the address that will be listened on."""
    store, trees = WorkStore(project, account.name), TreeStore(project, account.name)
    adjudicates = account.name in project.adjudicators()
    assets = page_assets(adjudicates)

    def check_key(request: Request) -> None:
        key = request.path_params.get("key", "")
        if not hmac.compare_digest(key.encode(errors="replace"), account.key.encode()):
            raise HTTPException(403, "Open the whole address that `rhetra annotate` printed.")

    def conflicts() -> list[dict[str, Any]]:
        return [
            _conflict(found, store.layout(found.document, starts_of(found.work.proposed)))
            for found in store.conflicts()
        ]

    app = FastAPI(openapi_url=None, dependencies=[Depends(check_key)])

    @app.get("/{key}/api/project")
    def overview() -> Response:
        return _json(
            name=project.path.stem,
            annotator=account.name,
            documents=[progress._asdict() for progress in store.progress()],
            lastEdited=store.last_edited(),
            trees={number: each._asdict() for number, each in trees.progress().items()},
            lastTreeEdited=trees.last_edited(),
            adjudicates=adjudicates,
            conflicts=conflicts(),
        )

    @app.get("/{key}/api/documents/{number}")
    def document(number: Number) -> Response:
        snapshot = store.snapshot(number)
        return _json(
            number=number,
            sentences=_sentences(snapshot),
            layout=store.layout(number, starts_of(snapshot.work.proposed)),
            relations=relations_by_sentence(trees.work(number)),
            revision=snapshot.revision,
            edits=snapshot.edits,
            conflicts=conflicts(),
        )

    @app.post("/{key}/api/documents/{number}/merge")
    def merge(number: Number, edits: Annotated[list[PageEdit], Body(embed=True)]) -> Response:
        is_merged = False
        for are_of_tree, run in groupby(edits, key=lambda edit: edit.tree is not None):
            if are_of_tree:
                trees.save(number, [(edit.id, edit.tree) for edit in run if edit.tree])
                is_merged = True
            else:
                is_merged |= store.save(number, [edit.of_links() for edit in run]).is_merged
        return _json(revision=store.revision(number), isMerged=is_merged, conflicts=conflicts())

    @app.get("/{key}/api/documents/{number}/tree")
    def tree(number: Number) -> Response:
        data = snapshot_data(trees.snapshot(number), store.snapshot(number).work)
        return _json(number=number, **data, conflicts=conflicts())

    @app.get("/{key}/api/documents/{number}/labels")
    def labels(number: Number, start: int, cut: int, end: int) -> Response:
        probs = trees.label_probs(number, start, cut, end)
        return _json(
            labels=[(*label, prob) for label, prob in probs.items()], conflicts=conflicts()
        )

    if adjudicates:
        adjudication = Adjudication(project, account.name)

        @app.get("/{key}/api/cases")
        def cases() -> Response:
            found = [case_progress(case) for case in adjudication.cases()]
            return _json(annotator=account.name, documents=found, conflicts=conflicts())

        @app.get("/{key}/api/cases/{number}")
        def case(number: Number) -> Response:
            found = adjudication.case(number)
            layout = store.layout(number, starts_of(found.final.proposed))
            return _json(**case_data(found), layout=layout, conflicts=conflicts())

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

    @app.get("/")
    @app.get("/{key}/{name:path}")
    def asset(request: Request) -> Response:
        found = assets.get(request.path_params.get("name", ""))
        if found is None:
            raise HTTPException(404)
        return Response(found.content, media_type=found.media_type)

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
    offers = offered_topics(work.proposed)
    openings = {paragraph.start for paragraph in (work.proposed.paragraphs or ())[1:]}
    return [
        {
            "text": sentence.text,
            "start": sentence.start,
            "opensParagraph": sentence.start in openings,
            "proposal": proposals.get(index, NO_LINK),
            "offer": asdict(offers[index]) if index in offers else None,
            "target": work.targets.get(index),
            "topics": [asdict(topic) for topic in work.topics.get(index, ())],
        }
        for index, sentence in enumerate(work.proposed.sentences or ())
    ]


def _conflict(found: OpenConflict, layout: str) -> dict[str, Any]:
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
        "layout": layout,
        "saved": version(value_of(work, slot)),
        "late": version(found.conflict.late),
    }


def _json(**body: object) -> Response:
    return Response(dump_json(body), media_type="application/json")
