"""An annotator's work on one document, and the edits that change it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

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
    """All of a sentence's topics, as its page showed them before the edit and after it."""

    sentence: int
    before: tuple[Topic, ...]
    after: tuple[Topic, ...]


@dataclass(frozen=True)
class Mend:
    """A sentence break that is put in, or taken out, before this offset into the document."""

    at: int
    splits: bool


@dataclass(frozen=True)
class Edit:
    """One step of undo. The page makes up `id`, so that an edit that is sent twice counts once."""

    id: str
    links: tuple[LinkChange, ...] = ()
    topics: tuple[TopicChange, ...] = ()
    undoes: str | None = None
    redoes: str | None = None
    settles: tuple[int, ...] = ()
    """The numbers of the conflicts in which this edit is the annotator's choice."""
    mend: Mend | None = None
    """An edit that has one changes nothing else."""
    layout: str | None = None
    """The latest mend that its page knew of, which says what its sentences' numbers mean."""

    @property
    def tab(self) -> str:
        """The page ends each id in a name for its tab."""
        return self.id.rpartition("-")[2]

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Edit":
        """The reverse of `dataclasses.asdict`, for an edit that was stored as JSON."""
        links = tuple(LinkChange(**change) for change in fields["links"])
        topics = tuple(
            TopicChange(change["sentence"], topics_of(change["before"]), topics_of(change["after"]))
            for change in fields["topics"]
        )
        settles = tuple(fields.get("settles", ()))
        mend = Mend(**fields["mend"]) if fields.get("mend") else None
        return cls(fields["id"], links, topics, fields["undoes"], fields["redoes"], settles, mend)


@dataclass(frozen=True)
class Work:
    """A document with its proposals, and one annotator's decisions and topics by sentence."""

    proposed: Document
    targets: Mapping[int, int | None]
    topics: Mapping[int, tuple[Topic, ...]]

    @property
    def is_finished(self) -> bool:
        """Whether each sentence is decided."""
        decided = sum(target is not None for target in self.targets.values())
        return decided == len(self.proposed.sentences or ())

    @property
    def is_begun(self) -> bool:
        """Whether any sentence is decided, or has a topic."""
        return any(t is not None for t in self.targets.values()) or any(self.topics.values())

    def document(self) -> Document:
        """With the annotator's links. A proposal that is not decided yet stands, but no title."""
        targets = {link.source: link.target for link in self.proposed.links or ()}
        targets |= {source: t for source, t in self.targets.items() if t is not None}
        links = tuple(Link(source, t) for source, t in targets.items() if t != NO_LINK)
        return replace(self.proposed, links=links, titles=None)

    def after(self, edit: Edit) -> "Work":
        """The work with the edit's new values, whatever it had before."""
        targets = {**self.targets, **{change.sentence: change.after for change in edit.links}}
        topics = {**self.topics, **{change.sentence: change.after for change in edit.topics}}
        return Work(self.proposed, targets, topics)

    def check_possible(self, edit: Edit) -> None:
        """Raises if the edit does not fit the document."""
        if not f"{edit.id}{edit.undoes}".isprintable():
            raise InputError("An edit's id must be printable.")
        if edit.mend is not None:
            _check_mend(edit, edit.mend.at, self.proposed.text)
        sentences = self.proposed.sentences or ()
        changes: list[LinkChange | TopicChange] = [*edit.links, *edit.topics]
        for change in changes:
            if not 0 <= change.sentence < len(sentences):
                raise InputError(f"The document has no sentence {change.sentence + 1}.")
            if isinstance(change, LinkChange):
                _check_target(change, len(sentences))
            else:
                _check_topics(change.after, sentences[change.sentence].text)

    def check_seen(self, edit: Edit) -> None:
        """Raises if the edit was made on another state than this."""
        for link in edit.links:
            _check_seen(link, self.targets.get(link.sentence))
        for change in edit.topics:
            _check_seen(change, self.topics.get(change.sentence, ()))


def topics_of(stored: Iterable[Mapping[str, Any]]) -> tuple[Topic, ...]:
    """Topics that were stored as JSON."""
    return tuple(Topic(**fields) for fields in stored)


def _check_seen(change: LinkChange | TopicChange, current: object) -> None:
    if current not in (change.before, change.after):
        raise ConflictError(
            f"Sentence {change.sentence + 1} was changed in another tab, and that change stands. "
            "Look at it, and edit again if you still want to."
        )


def _check_mend(edit: Edit, at: int, text: str) -> None:
    if edit.links or edit.topics or not edit.id:
        raise InputError("A mend is an edit of its own, with an id, and no links or topics.")
    if at <= 0 or not text[at : at + 1].strip() or not text[:at].strip():
        raise InputError("A sentence break must lie before a word, and not before the first.")


def _check_target(change: LinkChange, size: int) -> None:
    if change.after not in (None, NO_LINK) and change.after not in range(change.sentence + 1, size):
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
