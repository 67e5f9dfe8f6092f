"""`agree`: one vote, and its figures."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rhetra.annotation.agreement.alignment import (
    Versions,
    align,
    check_same_sentences,
    different_texts,
    first_of,
)
from rhetra.annotation.agreement.pairs import Pair, compare_pairs, mean, mean_f1
from rhetra.annotation.agreement.voting import Verdict, vote
from rhetra.document import Document, Documents, Link, each_document, name_of
from rhetra.errors import InputError, RhetraWarning
from rhetra.metrics.report import Granularity, Metric, check_choice

MACHINE = "the machine"


@dataclass(frozen=True)
class Annotator:
    """One annotator against the others: the means over the pairs that they are in."""

    documents: int
    kappa: float | None
    f1: Mapping[str, float]
    machine_kept: float | None


@dataclass(frozen=True, kw_only=True)
class Agreement:
    """F1 is from 0 to 100, and confidences and shares from 0 to 1. What is undefined is `None`."""

    merged: tuple[Document, ...] = field(repr=False)
    """The documents that have links, each with the links that won its vote."""
    documents: int
    kappa: float | None
    f1: Mapping[str, float]
    mean_confidence: float | None
    machine_kept: float | None
    ties: int
    filtered: int
    annotators: Mapping[str, Annotator] = field(repr=False)
    pairs: tuple[Pair, ...] = field(repr=False)


class _Poll(NamedTuple):
    """The vote on one text."""

    voters: Versions
    machine: Document | None
    verdicts: list[Verdict]


def agree(
    annotations: Mapping[str, Documents] | Iterable[Documents],
    *,
    machine: Documents | None = None,
    min_confidence: float = 0.0,
    metric: Metric = "original",
    labels: Granularity = "fine",
) -> Agreement:
    """Vote on the annotators' links, and measure how far their links and trees agree.

    `annotations` has each annotator's documents, by name or in a list. `machine` has the links
    that were proposed to them. Links that win with less than `min_confidence` are left out.
    """
    if not isinstance(min_confidence, int | float) or not 0 <= min_confidence <= 1:
        raise InputError(f"min_confidence={min_confidence!r} is not possible; give 0 to 1.")
    check_choice("metric", metric, ("original", "rst"))
    check_choice("labels", labels, ("fine", "coarse"))
    people = _by_name(annotations)
    voters = dict(people)
    if machine is not None:
        voters[MACHINE] = list(each_document(machine))
    texts = [versions for versions in align(voters) if list(versions) != [MACHINE]]
    polls = [poll for versions in texts if (poll := _poll(versions))]
    pairs = tuple(compare_pairs(people, texts, metric, labels))
    _check_overlap(people, texts, pairs)
    if machine is not None:
        _check_machine(polls)
    merged = [_merge(poll, min_confidence) for poll in polls]
    verdicts = [verdict for poll in polls for verdict in poll.verdicts]

    def against_others(name: str) -> Annotator:
        own = [pair for pair in pairs if name in pair.names]
        kept = _share_kept((poll.machine, poll.voters.get(name)) for poll in polls)
        return Annotator(len(people[name]), mean(p.kappa for p in own), mean_f1(own), kept)

    return Agreement(
        merged=tuple(merged),
        documents=len(texts),
        kappa=mean(pair.kappa for pair in pairs),
        f1=mean_f1(pairs),
        # One person alone is always sure, which would flatter the mean.
        mean_confidence=mean(v.confidence for p in polls if len(p.voters) > 1 for v in p.verdicts),
        machine_kept=_share_kept(zip((poll.machine for poll in polls), merged, strict=True)),
        ties=sum(verdict.is_tie for verdict in verdicts),
        filtered=sum(v.choice is not None and v.confidence < min_confidence for v in verdicts),
        annotators={name: against_others(name) for name in people},
        pairs=pairs,
    )


def _by_name(
    annotations: Mapping[str, Documents] | Iterable[Documents],
) -> dict[str, list[Document]]:
    if isinstance(annotations, str) or not isinstance(annotations, Iterable):
        raise InputError("agree takes a dict or a list, with each annotator's documents.")
    named = annotations.items() if isinstance(annotations, Mapping) else enumerate(annotations, 1)
    people = {str(name): list(each_document(documents)) for name, documents in named}
    if len(people) < 2:
        raise InputError(f"Agreement needs two annotators or more, but there are {len(people)}.")
    if MACHINE in people:
        raise InputError(f"An annotator cannot be called {MACHINE!r}; use machine= for its links.")
    return people


def _poll(versions: Versions) -> _Poll | None:
    voters = {name: document for name, document in versions.items() if document.links is not None}
    if not voters.keys() - {MACHINE}:
        return None
    check_same_sentences(voters)
    machine = voters.pop(MACHINE, None)
    return _Poll(voters, machine, vote(list(voters.values()), machine))


def _merge(poll: _Poll, min_confidence: float) -> Document:
    links = tuple(
        Link(source, source + verdict.choice, verdict.confidence)
        for source, verdict in enumerate(poll.verdicts)
        if verdict.choice is not None and verdict.confidence >= min_confidence
    )
    first = first_of(poll.voters)
    if any(other.tree is not None and other.tree != first.tree for other in poll.voters.values()):
        # Trees are not voted on, and one person's must not pass for everyone's.
        first = replace(first, edus=None, tree=None, signals=None, secondary_edges=None)
    return replace(first, links=links)


def _share_kept(documents: Iterable[tuple[Document | None, Document | None]]) -> float | None:
    kept: list[bool] = []
    for proposed, final in documents:
        if proposed is not None and final is not None:
            targets = {link.source: link.target for link in final.links or ()}
            kept += [targets.get(link.source) == link.target for link in proposed.links or ()]
    return mean(kept)


def _check_overlap(
    people: Mapping[str, Sequence[Document]], texts: Sequence[Versions], pairs: Sequence[Pair]
) -> None:
    if not pairs and all(len(documents) == 1 for documents in people.values()):
        (name, (document,)), (other_name, (other,)), *_ = people.items()
        raise different_texts(name, document, other_name, other)
    if not pairs:
        raise InputError("No two annotators have a document in common; give the same texts.")
    for pair in pairs:
        if not mean_f1([pair]):
            raise InputError(
                f"{' and '.join(pair.names)} have no layer in common: links, trees or EDUs. Give "
                "annotations of one kind."
            )
    for name in people:
        if lacking := [first_of(versions) for versions in texts if name not in versions]:
            _warn_of_gap(name, lacking, len(texts))


def _check_machine(polls: Sequence[_Poll]) -> None:
    lacking = [first_of(poll.voters) for poll in polls if poll.machine is None]
    if len(lacking) == len(polls):
        raise InputError(
            "The machine and the annotators have links for no document in common; give it the "
            "same texts, or leave it out."
        )
    if lacking:
        _warn_of_gap(MACHINE, lacking, len(polls))


def _warn_of_gap(name: str, lacking: Sequence[Document], total: int) -> None:
    warnings.warn(
        f"Nothing from {name} for {len(lacking)} of the {total} documents, such as "
        f"{name_of(lacking[0])}; each is judged by those who have it.",
        RhetraWarning,
        stacklevel=4,
    )
