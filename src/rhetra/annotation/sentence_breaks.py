"""Moving links and topics from one division of a text into sentences to another."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rhetra.annotation.edits import NO_LINK, Edit, LinkChange, Topic, TopicChange, Work
from rhetra.annotation.merging import Conflict, Slot, Value
from rhetra.document import Document, Link
from rhetra.span import Span, spans_from_starts, trimmed_span

Starts = tuple[int, ...]
"""The offset at which each sentence starts."""


class Mended(NamedTuple):
    """The work over the new sentences, and what a joined sentence had no room for."""

    work: Work
    displaced: list[Conflict]


class Renumbering:
    """Each old sentence's links go to its *heir*: the new sentence that has most of it."""

    def __init__(self, document: Document, starts: Starts) -> None:
        self._document, self._starts = document, starts
        self._old, self._new = document.sentences or (), spans_from_starts(document.text, starts)
        self.heirs = [
            max(self._parts(old.start, old.end), key=lambda part: len(part[1].text))[0]
            for old in self._old
        ]

    def document(self) -> Document:
        """No paragraph starts inside a sentence, and no sentence has two links."""
        old = self._document
        if self._new == self._old:
            return old
        links = {}
        for link in old.links or ():
            source, target = self.heirs[link.source], self.heirs[link.target]
            if source != target:
                links[source] = Link(source, target, link.confidence)
        joined = {sentence.start for sentence in self._old} - set(self._starts)
        paragraphs = [p.start for p in old.paragraphs or () if p.start not in joined]
        topics = tuple(
            replace(
                mark,
                sentence=self.heirs[mark.sentence]
                if mark.start is None
                else bisect_right(self._starts, mark.start) - 1,
            )
            for mark in old.topics or ()
        )
        return replace(
            old,
            paragraphs=old.paragraphs and spans_from_starts(old.text, paragraphs),
            sentences=self._new,
            links=None if old.links is None else tuple(links.values()),
            topics=old.topics and topics,
            extras=old.extras and replace(old.extras, format=None, lines=()),
        )

    def work(self, work: Work, tab: str) -> Mended:
        """Of two links or two events in a joined sentence, the later sentence's stays."""
        displaced: list[Conflict] = []
        decisions: dict[int, list[int | None]] = defaultdict(list)
        for index, heir in enumerate(self.heirs):
            decisions[heir].append(self.target(index, work.targets.get(index)))
        targets: dict[int, int | None] = {}
        for heir, decided in decisions.items():
            linked = [target for target in decided if target not in (None, NO_LINK)]
            unlinked = None if None in decided else NO_LINK
            targets[heir] = linked[-1] if linked else unlinked
            others = (target for target in linked if target != targets[heir])
            displaced += (Conflict(Slot(heir, "link"), None, target, tab) for target in others)
        topics = self._topics(sorted(work.topics.items()))
        for index, found in topics.items():
            events = [topic for topic in found if topic.kind == "event"][:-1]
            displaced += [Conflict(Slot(index, "event"), None, event, tab) for event in events]
            topics[index] = tuple(topic for topic in found if topic not in events)
        return Mended(Work(self.document(), targets, topics), displaced)

    def edit(self, edit: Edit) -> Edit:
        """An edit that a page made before it knew of the new sentences."""
        links: dict[int, LinkChange] = {}
        for change in edit.links:
            heir = self.heirs[change.sentence]
            before, after = (self.target(change.sentence, t) for t in (change.before, change.after))
            if heir not in links or after not in (None, NO_LINK):
                links[heir] = LinkChange(heir, before, after)
        had = self._topics((change.sentence, change.before) for change in edit.topics)
        has = self._topics((change.sentence, change.after) for change in edit.topics)
        topics = (TopicChange(i, had.get(i, ()), has.get(i, ())) for i in sorted({*had, *has}))
        return replace(edit, links=tuple(links.values()), topics=tuple(topics))

    def conflict(self, conflict: Conflict) -> Conflict:
        index, part = conflict.slot
        heir = self.heirs[index]

        def moved(value: Value) -> tuple[int, Value]:
            if isinstance(value, Topic):
                return next(self._topic(index, value))
            return heir, self.target(index, value)

        place, late = moved(conflict.late)
        return Conflict(Slot(place, part), moved(conflict.base)[1], late, conflict.tab)

    def target(self, source: int, target: int | None) -> int | None:
        """A link between two sentences that became one is no link."""
        if target is None or target == NO_LINK:
            return target
        return NO_LINK if self.heirs[target] == self.heirs[source] else self.heirs[target]

    def _topics(
        self, by_sentence: Iterable[tuple[int, Sequence[Topic]]]
    ) -> dict[int, tuple[Topic, ...]]:
        moved: dict[int, dict[Topic, None]] = defaultdict(dict)
        for index, topics in by_sentence:
            for topic in topics:
                for place, part in self._topic(index, topic):
                    moved[place][part] = None
        return {place: tuple(topics) for place, topics in moved.items()}

    def _topic(self, index: int, topic: Topic) -> Iterator[tuple[int, Topic]]:
        """Words that a new break runs through become a topic on each side."""
        if topic.start is None or topic.end is None:
            yield self.heirs[index], topic
            return
        origin = self._old[index].start
        for place, words in self._parts(origin + topic.start, origin + topic.end):
            start = self._starts[place]
            yield place, replace(topic, start=words.start - start, end=words.end - start)

    def _parts(self, start: int, end: int) -> Iterator[tuple[int, Span]]:
        """The new sentences that a stretch of the text lies in, each with its share of that."""
        first, last = (bisect_right(self._starts, at) - 1 for at in (start, end - 1))
        for place in range(first, last + 1):
            sentence = self._new[place]
            edges = max(start, sentence.start), min(end, sentence.end)
            if first == last:
                yield place, Span(start, end, self._document.text[start:end])
            elif edges[0] < edges[1]:
                yield place, trimmed_span(self._document.text, *edges)


def starts_of(document: Document) -> Starts:
    return tuple(sentence.start for sentence in document.sentences or ())


def with_sentences(document: Document, starts: Starts) -> Document:
    """The document over these sentences, with its links and topics."""
    return document if starts == starts_of(document) else Renumbering(document, starts).document()


def work_over(work: Work, starts: Starts) -> Work:
    """The work over other sentences, to compare it. A part that is split off has no link."""
    if starts == starts_of(work.proposed):
        return work
    moved = Renumbering(work.proposed, starts).work(work, tab="").work
    return replace(moved, targets={i: moved.targets.get(i, NO_LINK) for i in range(len(starts))})


def shared_starts(original: Starts, versions: Sequence[Starts]) -> Starts:
    """A mend stands if half of the annotators made it. The others may just have missed it."""
    sets, had = [set(version) for version in versions], set(original)
    mended = {
        at
        for at in had.union(*sets)
        if 2 * sum((at in own) != (at in had) for own in sets) >= max(len(sets), 1)
    }
    return tuple(sorted(had ^ mended))
