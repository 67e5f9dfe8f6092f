"""A text with its units, its tree and its topic links."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from rhetra._helpers.keywords import chain_keywords
from rhetra.errors import InputError
from rhetra.signals import SecondaryEdge, Signal
from rhetra.span import Section, Span, check_cover, check_pages, check_sections
from rhetra.tree import Tree, is_over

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
        if self.signals or self.secondary_edges:
            _check_sources(self)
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
            Chain(tuple(sentences[index] for index in group), words)
            for group, words in zip(groups, keywords, strict=True)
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


def _check_sources(document: Document) -> None:
    nodes = {node.edus for node in document.tree.walk()} if document.tree else set()
    edges = document.secondary_edges or ()
    known: set[range | SecondaryEdge] = {*nodes, *edges}
    named = [signal.source for signal in document.signals or ()]
    for source in (*named, *(end for edge in edges for end in (edge.source, edge.target))):
        if source not in known:
            raise InputError(
                f"A signal or secondary edge names {source}, which the tree does not have; "
                "when you replace a tree, set signals and secondary_edges to None."
            )
