"""Koto et al.'s top-down dynamic oracle (section 3.5, algorithm 1)."""

import random
from collections.abc import Callable, Sequence

from rhetra.inference.network import Label
from rhetra.inference.splitting import EduRange
from rhetra.tree import Tree


class Oracle:
    """Knows the best cut of any span, also of one that the gold tree does not have.

    A cut is the index of the right half's first EDU.
    """

    def __init__(self, tree: Tree) -> None:
        self.ranks = [0] * len(tree.root.edus)
        """The paper's O: when the gold tree makes each cut, from the root down."""
        self.labels: dict[int, Label] = {}
        """The paper's R. A cut between the trees of a file with several has none."""
        inner = (node for node in tree.binarize().walk() if node.nuclearity)
        for rank, node in enumerate(inner, start=1):
            cut = node.children[1].edus.start
            self.ranks[cut] = rank
            if node.nuclearity and node.relation is not None:
                self.labels[cut] = (node.nuclearity, node.relation.lower())

    def match(self, first: int, stop: int) -> int:
        """The cut inside the span that the gold tree makes first."""
        return min(range(first + 1, stop), key=self.ranks.__getitem__)

    def explore(
        self,
        span: EduRange,
        predict: Callable[[Sequence[EduRange]], Sequence[int]],
        alpha: float,
        rng: random.Random,
    ) -> list[tuple[int, int, int]]:
        """(first, best cut, stop) for each span met, following the model with chance `alpha`."""
        targets = []
        level = [span]
        while level := [(first, stop) for first, stop in level if stop - first > 1]:
            cuts = {span: self.match(*span) for span in level}
            targets += [(first, cut, stop) for (first, stop), cut in cuts.items()]
            own = [span for span in level if span[1] - span[0] > 2 and rng.random() < alpha]
            if own:
                cuts.update(zip(own, predict(own), strict=True))
            level = [half for (a, b), cut in cuts.items() for half in ((a, cut), (cut, b))]
        return targets
