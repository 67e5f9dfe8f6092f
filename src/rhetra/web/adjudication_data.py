"""What the adjudicator's page is told: each disagreement, with everyone's choice."""

from collections.abc import Mapping

from rhetra.annotation.adjudication import Case
from rhetra.annotation.trees.comparison import disputed_bounds, node_disputes, over_bounds
from rhetra.annotation.trees.draft import Draft
from rhetra.web.tree_data import Json, draft_data


def case_progress(case: Case) -> Json:
    """A line in the list of documents."""
    disputes, document = _disputes(case, _drafts(case)), case.final.proposed
    return {
        "number": case.number,
        "id": document.id,
        "opening": " ".join(document.text[:1000].split())[:120],
        "size": len(disputes),
        "decided": sum(dispute["isDecided"] for dispute in disputes),
    }


def case_data(case: Case) -> Json:
    document, drafts = case.final.proposed, _drafts(case)
    return {
        "number": case.number,
        "id": document.id,
        "text": document.text,
        "sentences": [{"start": s.start, "text": s.text} for s in document.sentences or ()],
        "step": case.step and case.step.number,
        "final": case.step and draft_data(document, case.step.draft),
        "trees": [{"name": name, **draft_data(document, own)} for name, own in drafts.items()],
        "disputes": _disputes(case, drafts),
    }


def _drafts(case: Case) -> dict[str, Draft]:
    if case.step is None:
        return {}
    return {name: over_bounds(own, case.step.draft.bounds) for name, own in case.trees.items()}


def _disputes(case: Case, drafts: Mapping[str, Draft]) -> list[Json]:
    """EDUs come first, since nodes are made of them. `at` is an offset, which names a dispute."""
    disputes: list[Json] = []
    if case.step is not None:
        final = case.step.draft
        disputes += (
            {
                "kind": "edu",
                "at": at,
                "choices": [(name, at in own.bounds) for name, own in case.trees.items()],
                "final": at in final.bounds,
                "isDecided": at not in final.disputed,
            }
            for at in disputed_bounds(case.trees)
        )
        owners = {cut: branch for branch in final.branches for cut in branch.cuts}
        disputes += (
            {
                "kind": "node",
                "at": cuts[0],
                "choices": [(name, branch and vars(branch)) for name, branch in choices.items()],
                "final": vars(owners[cuts[0]]) if is_decided else None,
                "isDecided": is_decided,
            }
            for cuts, choices, is_decided in node_disputes(drafts, final)
        )
    sentences = case.final.proposed.sentences or ()
    disputes += (
        {
            "kind": "link",
            "at": sentences[index].start,
            "sentence": index,
            "choices": [(name, work.targets.get(index)) for name, work in case.links.items()],
            "final": case.final.targets.get(index),
            "isDecided": case.final.targets.get(index) is not None,
        }
        for index in case.disputed_sentences()
    )
    return disputes
