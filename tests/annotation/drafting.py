"""Trees for the tests to edit, in which each EDU is one word, and a tab that edits them."""

from dataclasses import replace
from itertools import count

from support import make

from rhetra.annotation.project import Project
from rhetra.annotation.trees.actions import Action, TreeEdit
from rhetra.annotation.trees.draft import Branch
from rhetra.annotation.trees.store import TreeStore
from rhetra.span import spans_from_starts

CAUSE, RESULT, LIST = "causal-cause", "causal-result", "joint-list"
WIDTH = 8
"""EDU number n starts at n * WIDTH, and has a second word 4 further on."""


def treebank(size, rows=None, id="made", **layers):
    """Each EDU is a sentence."""
    document = make([f"w{number:02} end" for number in range(size)], rows, id, **layers)
    return replace(
        document, sentences=spans_from_starts(document.text, range(0, size * WIDTH, WIDTH))
    )


def project_of(path, *documents):
    """One that proposes nothing, and so needs no model."""
    project = Project(path, create=True)
    for document in documents:
        project.add(document, "none")
    return project


def outline(draft):
    """Each branch, with its edges as EDU numbers."""
    return [
        (*map(draft.bounds.index, branch.edges), branch.nuclearity, branch.relation)
        for branch in draft.branches
    ]


class Tab:
    """It acts on the draft that it last saw."""

    _numbers = count()

    def __init__(self, project, name="first"):
        self.store = TreeStore(project, project.enrol(name).name)
        self._name = next(self._numbers)
        self.look()

    def look(self):
        self.snapshot = self.store.snapshot(1)
        self.draft = self.snapshot.step.draft
        return self.draft

    def act(self, kind, *ends, proposes=True, **fields):
        """Each end is a range of EDUs: (first, stop)."""
        extents = [tuple(self.draft.bounds[number] for number in end) for end in ends]
        edit = TreeEdit(Action(kind, *extents, **fields), self.snapshot.step.number, proposes)
        self.store.save(1, [(f"{next(self._numbers)}-{self._name}", edit)])
        return self.look()

    def fix(self, *nodes):
        """Each as `outline` gives it."""
        bounds = self.draft.bounds
        branches = [Branch(tuple(bounds[n] for n in node[:-2]), *node[-2:]) for node in nodes]
        return self.act("fix", branches=tuple(branches))
