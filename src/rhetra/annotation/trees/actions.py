"""An operation as the page sends it, and as a project stores it."""

from dataclasses import dataclass
from functools import reduce
from typing import Literal, TypeVar

from rhetra.annotation.trees import operations, satellites
from rhetra.annotation.trees.draft import Branch, Draft, DraftEdge, DraftSignal, Extent
from rhetra.annotation.trees.inventory import Inventory
from rhetra.errors import InputError
from rhetra.tree import Nuclearity

_Field = TypeVar("_Field")
_LONGEST_NAME = 200

_ON_A_NODE = {
    "detach": operations.detach,
    "dissolve": operations.dissolve,
    "release": operations.release,
    "flatten": satellites.flatten,
    "nest": satellites.nest,
}
_AT_AN_OFFSET = {
    "split": operations.split,
    "merge": operations.merge,
    "split_sentence": operations.split_sentence,
    "join_sentences": operations.join_sentences,
}


@dataclass(frozen=True)
class Action:
    """`kind` names a function of `operations` or `satellites`; the rest are its arguments.

    The last five kinds are the store's: they change nothing by themselves.
    """

    kind: Literal[
        "fix", "attach", "enlist", "detach", "dissolve", "release", "flatten", "nest",
        "split", "merge", "split_sentence", "join_sentences",
        "mark", "unmark", "connect", "disconnect",
        "propose", "undo", "redo", "keep_saved", "use_late",
    ]  # fmt: skip
    source: Extent | None = None
    target: Extent | None = None
    at: int | None = None
    nuclearity: Nuclearity | None = None
    relation: str | None = None
    branches: tuple[Branch, ...] = ()
    signals: tuple[DraftSignal, ...] = ()
    """Those to mark or unmark, or those that come with the branches to fix."""
    conflict: int | None = None
    """The step whose conflict `keep_saved` or `use_late` settles."""

    @property
    def invites_proposals(self) -> bool:
        """The parser would at once put back what a person has just taken apart."""
        return self.kind not in ("detach", "dissolve", "undo", "redo", "keep_saved")

    @property
    def summary(self) -> str:
        """In a few words, for a choice between it and what was saved first."""
        relations = {self.relation, *(branch.relation for branch in self.branches)}
        verb = {"fix": "set", "enlist": "add to a list"}.get(self.kind, self.kind)
        return f"{verb.replace('_', ' ')} {', '.join(sorted(filter(None, relations))[:3])}".strip()

    def applied(self, draft: Draft) -> Draft:
        if self.kind in _ON_A_NODE:
            return _ON_A_NODE[self.kind](draft, self._given(self.source))
        if self.kind in _AT_AN_OFFSET:
            return _AT_AN_OFFSET[self.kind](draft, self._given(self.at))
        match self.kind:
            case "fix":
                return reduce(operations.mark, self.signals, operations.fix(draft, self.branches))
            case "attach":
                nuclearity = self._given(self.nuclearity)
                return operations.attach(draft, *self._ends(), nuclearity, self.relation)
            case "enlist":
                return operations.enlist(draft, *self._ends())
            case "mark":
                return reduce(operations.mark, self.signals, draft)
            case "unmark":
                return reduce(operations.unmark, self.signals, draft)
            case "connect":
                return operations.connect(draft, self._edge())
            case "disconnect":
                return operations.disconnect(draft, self._edge())
        return draft

    def check(self, draft: Draft, text: str, inventory: Inventory) -> None:
        """Raises unless it fits the text, and brings in only the project's relations."""
        known = inventory.including(draft.branches)
        labels = [(branch.nuclearity, branch.relation) for branch in self.branches]
        if self.nuclearity is not None:
            labels.append((self.nuclearity, self.relation))
        for nuclearity, relation in labels:
            if relation is not None and not known.allows(nuclearity, relation):
                kind = "multinuclear relation" if nuclearity == "NN" else "satellite relation"
                raise InputError(f"The project has no {kind} {relation!r:.80}; choose another.")
        if self.kind == "connect" and self.relation not in dict(known.relations):
            raise InputError(f"The project has no relation {self.relation!r:.80}; choose another.")
        starts_unit = self.kind in ("split", "split_sentence") and self.at is not None
        if starts_unit and not text[self.at :][:1].strip():
            raise InputError("A unit must start at a word, and not at white space.")
        for signal in self.signals if self.kind != "unmark" else ():
            if signal not in draft.signals:
                _check_signal(signal, text)

    def _ends(self) -> tuple[Extent, Extent]:
        return self._given(self.source), self._given(self.target)

    def _edge(self) -> DraftEdge:
        return DraftEdge(*self._ends(), self._given(self.relation))

    def _given(self, field: _Field | None) -> _Field:
        if field is None:
            raise InputError(f"The action {self.kind!r} lacks one of its fields.")
        return field


@dataclass(frozen=True)
class TreeEdit:
    """An action, and the step whose draft its page was showing."""

    action: Action
    base: int
    proposes: bool = True
    """Whether the rest of the tree is to be proposed again."""


def _check_signal(signal: DraftSignal, text: str) -> None:
    for name in (signal.type, signal.subtype):
        if not name.isprintable() or len(name) > _LONGEST_NAME or not signal.type:
            raise InputError("A signal's type and subtype must be short, printable names.")
    for start, end in signal.tokens:
        if not 0 <= start < end <= len(text) or text[start:end] != text[start:end].strip():
            raise InputError("A signal's words must lie within the text, without spaces around.")
