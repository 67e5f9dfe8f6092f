"""A text with its units, its tree and its topic links."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from rhetra._helpers.keywords import chain_keywords
from rhetra.errors import InputError
from rhetra.signals import PREDICTED, SecondaryEdge, Signal
from rhetra.span import Section, Span, check_cover, check_pages, check_sections
from rhetra.tree import Tree, inner_rows, is_over

UNIT_LAYERS = ("paragraphs", "sentences", "edus")
_GUM_ID = re.compile(r"[^_]+_(?P<genre>[^\W\d_]+)_.+")


@dataclass(frozen=True)
class Link:
    """Sentence `target` carries on the topic of the earlier sentence `source`."""

    source: int
    target: int
    confidence: float | None = None


@dataclass(frozen=True)
class Chain:
    """A connected group of links: the sentences that carry one topic."""

    sentences: tuple[Span, ...]
    keywords: tuple[str, ...]
    title: Span | None = None
    """The phrase in one of its sentences that names the topic, if a model found one."""


@dataclass(frozen=True)
class TopicMark:
    """A topic that an annotator marked in a sentence. One that is only implied has no offsets."""

    annotator: str
    sentence: int
    kind: Literal["object", "event"]
    text: str
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True, kw_only=True)
class Extras:
    """What a file had besides the analysis, kept so that a writer can give it back."""

    relations: tuple[tuple[str, str | None], ...] = ()
    """The names that its header declared, each with its type: `rst`, `multinuc` or none."""
    signal_types: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """The signal types that its header declared, each with its subtypes."""
    format: str | None = None
    """The format of `lines`."""
    lines: tuple[str, ...] = field(default=(), repr=False)
    """The document's own lines, where they have tokens, columns or comments to keep."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Document:
    """A text and its analysis. A layer that was not computed is `None`; an empty one is `()`."""

    text: str
    id: str | None = None
    paragraphs: tuple[Span, ...] | None = None
    sentences: tuple[Span, ...] | None = None
    edus: tuple[Span, ...] | None = None
    tree: Tree | None = None
    links: tuple[Link, ...] | None = None
    signals: tuple[Signal, ...] | None = None
    secondary_edges: tuple[SecondaryEdge, ...] | None = None
    # Each later field needs its default: an older pickle lacks it, and finds it on the class.
    sections: tuple[Section, ...] | None = None
    pages: tuple[Span, ...] | None = None
    topics: tuple[TopicMark, ...] | None = None
    titles: tuple[Span, ...] | None = None
    """Where `Chain.title` is kept. Each names the chain that has its sentence."""
    # One analysis is equal to itself from whatever file it was read.
    extras: Extras | None = field(default=None, compare=False)
    salience: tuple[float, ...] | None = field(default=None, compare=False)
    """For each EDU, how much likelier than the others the model thinks it is to be in a summary."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"A document's text must be a str, not {type(self.text).__name__}.")
        for layer in UNIT_LAYERS:
            if (spans := getattr(self, layer)) is not None:
                object.__setattr__(self, layer, tuple(spans))
                check_cover(self.text, getattr(self, layer), layer)
        if self.tree is not None and not is_over(self.tree, self.text, self.edus):
            raise InputError("The tree is over another text or other EDUs than the document's.")
        if self.links is not None:
            links = tuple(sorted(self.links, key=lambda link: link.source))
            object.__setattr__(self, "links", links)
            _check_links(links, len(self.sentences or ()))
        for layer in ("signals", "secondary_edges", "sections", "pages", "topics"):
            if (items := getattr(self, layer)) is not None:
                object.__setattr__(self, layer, tuple(items))
        if self.salience is not None:
            # `replace(document, edus=…)` brings along the scores of the former EDUs.
            is_own = len(self.salience) == len(self.edus or ())
            scores = tuple(map(float, self.salience)) if is_own else None
            object.__setattr__(self, "salience", scores)
        if self.titles is not None:
            # `replace(document, links=…)` brings along the titles of the former chains.
            titles = tuple(filter(None, _chain_titles(self))) if self.links else None
            object.__setattr__(self, "titles", titles)
        if self.signals or self.secondary_edges:
            object.__setattr__(self, "signals", _checked_signals(self))
        check_sections(self.text, self.sections or ())
        check_pages(self.text, self.pages or ())

    @cached_property
    def chains(self) -> tuple[Chain, ...] | None:
        """The topic chains, in the order of their first sentences."""
        if self.links is None:
            return None
        sentences = self.sentences or ()
        groups = linked_groups(self.links)
        keywords = chain_keywords([sentence.text for sentence in sentences], groups)
        return tuple(
            Chain(tuple(sentences[index] for index in group), words, title)
            for group, words, title in zip(groups, keywords, _chain_titles(self), strict=True)
        )

    def __repr__(self) -> str:
        sizes = [
            f", {len(layer)} {name}"
            for name in (*UNIT_LAYERS, "links")
            if (layer := getattr(self, name)) is not None
        ]
        return f"<Document {self.id!r}: {len(self.text)} characters{''.join(sizes)}>"


Documents = Document | Iterable[Document]


def each_document(documents: Documents) -> Iterator[Document]:
    """Go through an argument that is one document or several."""
    items: Iterable[object] = [documents]
    if isinstance(documents, Iterable) and not isinstance(documents, str):
        items = documents
    for item in items:
        if not isinstance(item, Document):
            raise InputError(
                f"Expected a Document or a list of them, but found a {type(item).__name__}; use "
                "rhetra.read for a file, or a parser for a text."
            )
        yield item


def check_document(document: object, function: str) -> None:
    """For an argument that is one document, though `read` always gives a list."""
    if not isinstance(document, Document):
        remedy = (
            "call it for each document in turn"
            if isinstance(document, list | tuple | Iterator)
            else "parse the text first, with rhetra.load()(text)"
        )
        raise InputError(f"{function} takes a Document, not a {type(document).__name__}; {remedy}.")


def name_of(document: Document) -> str:
    """How a message refers to a document."""
    return repr(document.text.strip()[:30] + "…" if document.id is None else document.id)


def genre_of(document: Document) -> str:
    """From an id like GUM's, `GUM_news_iodine`."""
    match = _GUM_ID.fullmatch(str(document.id))
    return match["genre"] if match else "unknown"


def linked_groups(links: Iterable[Link]) -> list[list[int]]:
    """The sentence indices of each chain."""
    # Links point forward and one leaves a sentence, so a chain is named by its last sentence.
    last: dict[int, int] = {}
    for link in sorted(links, key=lambda link: -link.source):
        last[link.source] = last.setdefault(link.target, link.target)
    groups: dict[int, list[int]] = {}
    for index in sorted(last):
        groups.setdefault(last[index], []).append(index)
    return list(groups.values())


def _check_links(links: Iterable[Link], sentence_count: int) -> None:
    previous = None
    for link in links:
        name = f"The link from sentence {link.source} to {link.target}"
        if not 0 <= link.source < link.target < sentence_count:
            raise InputError(f"{name} must point forward, within the {sentence_count} sentences.")
        if link.source == previous:
            raise InputError(f"{name} is the second from that sentence; keep one.")
        if link.confidence is not None and not 0 <= link.confidence <= 1:
            raise InputError(f"{name} has confidence {link.confidence}; it must be from 0 to 1.")
        previous = link.source


def _chain_titles(document: Document) -> list[Span | None]:
    """For each chain, the first of the document's titles that lies in one of its sentences."""
    sentences = document.sentences or ()
    starts = [sentence.start for sentence in sentences]
    by_sentence: dict[int, Span] = {}
    for title in document.titles or ():
        index = bisect_right(starts, title.start) - 1
        is_slice = title.text and title.text == document.text[title.start : title.end]
        if is_slice and index >= 0 and title.end <= sentences[index].end:
            by_sentence.setdefault(index, title)
    return [
        next((by_sentence[index] for index in group if index in by_sentence), None)
        for group in linked_groups(document.links or ())
    ]


def _checked_signals(document: Document) -> tuple[Signal, ...] | None:
    """A model's signals go with the tree that they were found for. A person's are never dropped."""
    edges, signals = document.secondary_edges or (), document.signals
    known: set[range | SecondaryEdge] = set(edges)
    if document.tree is not None:
        known.update(range(row.first, row.stop) for row in inner_rows(document.tree))
        known.update(range(index, index + 1) for index in document.tree.root.edus)
    if signals and any(s.status == PREDICTED and s.source not in known for s in signals):
        signals = tuple(signal for signal in signals if signal.status != PREDICTED) or None
    named = [signal.source for signal in signals or ()]
    for source in (*named, *(end for edge in edges for end in (edge.source, edge.target))):
        if source not in known:
            raise InputError(
                f"A signal or secondary edge names {source}, which the tree does not have; "
                "when you replace a tree, set signals and secondary_edges to None."
            )
    return signals
