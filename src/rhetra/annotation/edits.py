"""An annotator's work on one document, and the edits that change it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from rhetra.document import Document, Link
from rhetra.errors import Error, InputError

NO_LINK = -1
_LONGEST_IMPLIED = 500


class ConflictError(Error):
    """An edit would overwrite what its page had not seen."""


@dataclass(frozen=True)
class Topic:
    """Words of a sentence, by code points from its start; or, if only implied, typed text."""

    kind: Literal["object", "event"]
    start: int | None = None
    end: int | None = None
    implied: str | None = None


@dataclass(frozen=True)
class LinkChange:
    """A target is a later sentence, `NO_LINK`, or `None` while the proposal is not decided."""

    sentence: int
    before: int | None
    after: int | None


@dataclass(frozen=True)
class TopicChange:
    sentence: int
    before: tuple[Topic, ...]
    after: tuple[Topic, ...]


@dataclass(frozen=True)
class Edit:
    """One step of undo. The page makes up `id`, so that an edit that is sent twice counts once."""

    id: str
    links: tuple[LinkChange, ...] = ()
    topics: tuple[TopicChange, ...] = ()
    undoes: str | None = None
    redoes: str | None = None


@dataclass(frozen=True)
class Work:
    proposed: Document
    targets: Mapping[int, int | None]
    topics: Mapping[int, tuple[Topic, ...]]

    @property
    def is_finished(self) -> bool:
        decided = sum(target is not None for target in self.targets.values())
        return decided == len(self.proposed.sentences or ())

    @property
    def is_begun(self) -> bool:
        return any(t is not None for t in self.targets.values()) or any(self.topics.values())

    def document(self) -> Document:
        """With the annotator's links. A proposal that is not decided yet stands."""
        targets = {link.source: link.target for link in self.proposed.links or ()}
        targets |= {source: t for source, t in self.targets.items() if t is not None}
        links = tuple(Link(source, t) for source, t in targets.items() if t != NO_LINK)
        return replace(self.proposed, links=links)

    def after(self, edit: Edit) -> "Work":
        """Raises if the edit is not possible, or was made on another state than this."""
        sentences = self.proposed.sentences or ()
        targets, topics = dict(self.targets), dict(self.topics)
        changes: list[LinkChange | TopicChange] = [*edit.links, *edit.topics]
        for change in changes:
            if not 0 <= change.sentence < len(sentences):
                raise InputError(f"The document has no sentence {change.sentence + 1}.")
            if isinstance(change, LinkChange):
                _check_target(change, len(sentences))
                _check_seen(change, targets.get(change.sentence))
                targets[change.sentence] = change.after
            else:
                _check_topics(change.after, sentences[change.sentence].text)
                _check_seen(change, topics.get(change.sentence, ()))
                topics[change.sentence] = change.after
        return Work(self.proposed, targets, topics)


def _check_seen(change: LinkChange | TopicChange, current: object) -> None:
    if current not in (change.before, change.after):
        raise ConflictError(
            f"Sentence {change.sentence + 1} was changed in another tab, and that change stands. "
            "Look at it, and edit again if you still want to."
        )


def _check_target(change: LinkChange, size: int) -> None:
    if change.after not in (None, NO_LINK, *range(change.sentence + 1, size)):
        raise InputError(f"Sentence {change.sentence + 1} can link only to a later sentence.")


def _check_topics(topics: tuple[Topic, ...], sentence: str) -> None:
    if sum(topic.kind == "event" for topic in topics) > 1:
        raise InputError("A sentence has one topic event at most.")
    for topic in topics:
        if topic.start is not None and topic.end is not None and topic.implied is None:
            if not 0 <= topic.start < topic.end <= len(sentence):
                raise InputError("A marked topic must lie within its sentence.")
        elif (topic.start, topic.end) != (None, None) or not (topic.implied or "").strip():
            raise InputError("A topic has either a start and an end, or a text that is implied.")
        elif len(topic.implied or "") > _LONGEST_IMPLIED:
            raise InputError(f"An implied topic has {_LONGEST_IMPLIED} characters at most.")
