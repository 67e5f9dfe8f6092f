"""The one way from a network's scores to a tree, for parsing and for training."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rhetra.inference.arrays import Floats
from rhetra.inference.constraints import RequiredNodes
from rhetra.inference.network import Label, TreeScorer
from rhetra.inference.nodes import confidence_features, flatten_multinuclear, tree_rows
from rhetra.inference.splitting import LEAST_MASS, Split, decode_tree
from rhetra.span import Span
from rhetra.tree import Tree


class ChosenTree(NamedTuple):
    """A tree, and the scores behind it."""

    tree: Tree
    splits: list[Split]
    """One for each inner node, parents first."""
    confidence_features: Floats
    """[splits, 5]; training fits `confidence_weights` to them."""


def choose_tree(
    scorer: TreeScorer,
    text: str,
    edus: Sequence[Span],
    labels: Sequence[Label],
    *,
    temperature: float,
    least_mass: float = LEAST_MASS,
    required: RequiredNodes | None = None,
    confidence_weights: Sequence[float] | None = None,
    boundary_probs: Floats | None = None,
) -> ChosenTree:
    """Decode a binary tree, flatten its multinuclear nodes, and give each node its confidence.

    The tree has every `required` node, and `least_mass=math.inf` decodes the rest greedily.
    Without `confidence_weights`, nodes have no confidence.
    `boundary_probs` [EDUs + 1] says how sure each EDU's start is; by default, all are certain.
    """
    if boundary_probs is None:
        boundary_probs = np.ones(len(edus) + 1, dtype=np.float32)
    binary = decode_tree(scorer, len(edus), temperature, least_mass, required)
    splits = flatten_multinuclear(binary, labels, required or ())
    features = confidence_features(splits, boundary_probs)
    rows = tree_rows(splits, features, labels, confidence_weights)
    return ChosenTree(Tree(text, edus, rows), splits, features)
