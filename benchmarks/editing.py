"""How many edits a simulated annotator needs to reach GUM dev's trees, and how fast each answers.

The annotator knows the gold tree, and uses the page's own actions. It mends the EDUs first, and
then takes the gold nodes in the order in which Enter visits them, children before parents. A node
that is there already costs a confirmation. Any other costs one edit, or more for a list.
"""

import argparse
import statistics
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from targets import Targets

import rhetra
from rhetra.annotation.project import Project
from rhetra.annotation.proposals import Proposer
from rhetra.annotation.store import WorkStore
from rhetra.annotation.trees.actions import Action, TreeEdit
from rhetra.annotation.trees.advice import Adviser, Advisers
from rhetra.annotation.trees.conversion import draft_of
from rhetra.annotation.trees.draft import Branch, Draft
from rhetra.annotation.trees.inventory import GUM
from rhetra.annotation.trees.store import TreeStore
from rhetra.formats.json_format import dump_json
from rhetra.web.tree_data import snapshot_data

TIMED_EDUS = 150
TIMED_EDITS = 30


class Annotator:
    """With an adviser, the rest is proposed again after each action, as on the page."""

    def __init__(self, draft: Draft, adviser: Adviser | None) -> None:
        self.draft, self._adviser = draft, adviser
        self.counts: Counter[str] = Counter()

    def reach(self, gold: Draft) -> Counter[str]:
        own, wanted = set(self.draft.bounds), set(gold.bounds)
        differing = sorted(own ^ wanted)
        for at in differing:
            action = Action("split" if at in wanted else "merge", at=at)
            # Nothing is fixed yet, so only the last of these proposals would be looked at.
            self._act(action, "segmentation", proposes=at == differing[-1])
        for branch in sorted(gold.branches, key=lambda b: (b.edges[-1], -b.edges[0])):
            self._build(branch)
        assert (self.draft.bounds, self.draft.branches) == (gold.bounds, gold.branches)
        return self.counts

    def _build(self, gold: Branch) -> None:
        shown = self.draft.by_extent.get(gold.extent)
        if shown is not None and shown.edges == gold.edges:
            kind = "confirmation" if shown.fixed() == gold else "label"
            self._act(Action("fix", branches=(gold,)), kind)
            return
        edges = self._free_run(gold) or self._join(gold)
        while edges != gold.edges:
            place = gold.edges.index(edges[0])
            member = gold.children[place - 1 if place else len(edges) - 1]
            self._act(Action("enlist", source=member, target=(edges[0], edges[-1])), "structure")
            edges = tuple(sorted({*edges, *member}))
        if (made := self.draft.by_extent[gold.extent]) != gold:
            kind = "confirmation" if made.fixed() == gold else "label"
            self._act(Action("fix", branches=(gold,)), kind)

    def _join(self, gold: Branch) -> tuple[int, ...]:
        """Attach the satellite to its nucleus, or a list's second member to its first."""
        target, source = gold.children[:2][:: -1 if gold.nuclearity == "SN" else 1]
        action = Action(
            "attach", source, target, nuclearity=gold.nuclearity, relation=gold.relation
        )
        self._act(action, "structure")
        return gold.edges[:3]

    def _free_run(self, gold: Branch) -> tuple[int, ...] | None:
        """The edges of members that a proposed list has too, if it pays to cut those loose."""
        best, saving = None, 0
        for shown in self.draft.branches:
            run = tuple(edge for edge in shown.edges if gold.edges[0] <= edge <= gold.edges[-1])
            if gold.nuclearity != "NN" or shown.nuclearity != "NN" or shown.is_fixed or not run:
                continue
            if run == tuple(edge for edge in gold.edges if run[0] <= edge <= run[-1]):
                others = [c for c in shown.children if c[1] == run[0] or c[0] == run[-1]]
                saved = len(run) - 2 - len(others) - (shown.relation != gold.relation)
                if saved > saving:
                    best, saving = (run, others), saved
        for member in best[1] if best else ():
            self._act(Action("detach", source=member), "structure")
        return best[0] if best else None

    def _act(self, action: Action, kind: str, proposes: bool = True) -> None:
        self.counts[kind] += 1
        self.draft = action.applied(self.draft)
        if self._adviser is not None and proposes and action.invites_proposals:
            self.draft = self._adviser.propose(self.draft, GUM)


def simulate(gold: rhetra.Document, raw: rhetra.Document, adviser: Adviser) -> dict[str, Counter]:
    """A project has the model's sentences even with no proposals, so the page starts from those."""
    wanted, blank = draft_of(gold), draft_of(raw)
    proposed = adviser.propose(replace(blank, bounds=(*adviser.edu_starts, len(raw.text))), GUM)
    return {
        "from paragraphs": Annotator(draft_of(replace(raw, sentences=raw.paragraphs)), None).reach(
            wanted
        ),
        "from nothing": Annotator(blank, None).reach(wanted),
        "one fixed proposal": Annotator(proposed, None).reach(wanted),
        "proposed again": Annotator(proposed, adviser).reach(wanted),
    }


def edit_seconds(raw: rhetra.Document, model: str) -> tuple[int, list[float]]:
    """Processor time to save an edit, propose again, and make all that the page is sent."""
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder) / "timed.db", create=True)
        project.add(raw, "parser")
        project.configure(model=model)
        name = project.enrol("timed").name
        trees, links = TreeStore(project, name), WorkStore(project, name)
        step, seconds = trees.snapshot(1).step, []
        for number in range(TIMED_EDITS):
            branch = [b for b in step.draft.branches if not b.is_fixed][-1]
            start = time.process_time()
            trees.save(1, [(f"{number}", TreeEdit(Action("fix", branches=(branch,)), step.number))])
            snapshot = trees.snapshot(1)
            dump_json(snapshot_data(snapshot, links.snapshot(1).work))
            seconds.append(time.process_time() - start)
            step = snapshot.step
        return step.draft.size + 1, seconds


def edits_of(counts: Counter[str]) -> int:
    return counts.total() - counts["confirmation"]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("--model", default="default")
    arguments.add_argument("--documents", type=int, help="Take only the first few.")
    options = arguments.parse_args()
    golds = rhetra.read(options.gum, split="dev")[: options.documents]
    proposer, advisers, targets = (
        Proposer("none", options.model),
        Advisers(options.model),
        Targets(),
    )
    raws = [proposer(rhetra.Document(id=gold.id, text=gold.text)) for gold in golds]

    long_enough = [
        pair for pair in zip(golds, raws, strict=True) if len(pair[0].edus) >= TIMED_EDUS
    ]
    if long_enough:
        _, raw = min(long_enough, key=lambda pair: len(pair[0].edus))
        size, seconds = edit_seconds(raw, options.model)
        note = f"{size} EDUs; the slowest took {1000 * max(seconds):.0f}"
        targets.at_most(
            "An edit, in ms of processor time", 1000 * statistics.median(seconds), 300, note
        )

    totals: dict[str, Counter[str]] = {}
    for gold, raw in zip(golds, raws, strict=True):
        for way, counts in simulate(gold, raw, advisers.of(raw)).items():
            totals.setdefault(way, Counter()).update(counts)
    targets.note("EDUs", sum(len(gold.edus) for gold in golds), f"in {len(golds)} documents")
    for way, counts in totals.items():
        kinds = ("segmentation", "structure", "label", "confirmation")
        targets.note(
            f"Edits, {way}", edits_of(counts), ", ".join(f"{k} {counts[k]}" for k in kinds)
        )
    shares = {way: edits_of(c) / edits_of(totals["from nothing"]) for way, c in totals.items()}
    targets.note("Share of the edits, one fixed proposal", shares["one fixed proposal"])
    targets.at_most("Share of the edits, proposed again", shares["proposed again"], 0.5, "goal 0.3")
    unaided = edits_of(totals["proposed again"]) / edits_of(totals["from paragraphs"])
    targets.note("The same, of the edits from paragraphs", unaided)
    targets.finish()


if __name__ == "__main__":
    main()
