"""Keeping what a stored document had when its text is parsed again."""

from bisect import bisect_right
from dataclasses import replace
from typing import Any

from rhetra.document import Document, TopicMark
from rhetra.signals import PREDICTED
from rhetra.tree import inner_rows


def carried_over(stored: Document, parsed: Document) -> Document:
    """The parsed document, with whatever of the stored one still holds.

    That is its file's tokens, columns and declarations, its pages, sections and marked topics.
    Signals and secondary edges belong to a tree, so they hold only if all of that tree does; then
    a person's signals take the place of the parser's.
    Units, a tree and links are never carried, as they would pass for the parser's.
    """
    if stored.text != parsed.text:
        return parsed
    kept: dict[str, Any] = {
        "extras": stored.extras,
        "pages": stored.pages,
        "sections": stored.sections,
        "topics": _topics_on(parsed, stored),
    }
    if _keeps_tree(stored, parsed):
        if any(signal.status != PREDICTED for signal in stored.signals or ()):
            parsed = replace(parsed, signals=None)
        kept |= {"signals": stored.signals, "secondary_edges": stored.secondary_edges}
    missing = {
        name: layer
        for name, layer in kept.items()
        if layer is not None and getattr(parsed, name) is None
    }
    return replace(parsed, **missing) if missing else parsed


def _topics_on(parsed: Document, stored: Document) -> tuple[TopicMark, ...] | None:
    """The stored topics, each in the parsed sentence where its words, or its sentence, start."""
    if not stored.topics or not stored.sentences or not parsed.sentences:
        return stored.topics
    starts = [sentence.start for sentence in parsed.sentences]
    moved = []
    for topic in stored.topics:
        offset = stored.sentences[topic.sentence].start if topic.start is None else topic.start
        moved.append(replace(topic, sentence=max(bisect_right(starts, offset) - 1, 0)))
    return tuple(moved)


def _keeps_tree(stored: Document, parsed: Document) -> bool:
    if stored.tree is None or parsed.tree is None or stored.edus != parsed.edus:
        return False
    before, after = (
        {(r.first, r.stop, r.nuclearity, r.relation) for r in inner_rows(tree) if not r.is_open}
        for tree in (stored.tree, parsed.tree)
    )
    return before <= after
