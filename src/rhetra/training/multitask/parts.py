"""Which modules of the network a stage trains."""

from collections.abc import Collection, Sequence

from torch import nn

from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.training.data.layers import has_tree
from rhetra.training.multitask.network import TorchNetwork
from rhetra.training.recipes.keys import MultitaskRecipe, Stage


def teachable_kinds(recipe: MultitaskRecipe, train: Sequence[Document]) -> set[str]:
    """Those of encoder, units, trees and links that the documents have something to teach."""
    kinds = set()
    if any(document.edus for document in train):
        kinds.add("units")
        if not recipe.start_from:  # an exported encoder stays as it is
            kinds.add("encoder")
    if any(map(has_tree, train)):
        kinds.add("trees")
    if any(document.links for document in train):
        kinds.add("links")
    return kinds


def parts_of(
    stage: Stage, recipe: MultitaskRecipe, network: TorchNetwork, teachable: Collection[str]
) -> list[nn.Module]:
    """The modules that the stage's `parts` name, without those that cannot be taught."""
    known: dict[str, list[nn.Module]] = {"encoder": [network.encoder], "units": [network.units]}
    if stage.imitation:
        known["encoder"].append(network.imitator)
    sizes = {"trees": recipe.tree_heads, "links": recipe.link_heads}
    for kind, heads in (("trees", list(network.trees)), ("links", list(network.links))):
        known[kind] = heads
        known |= {f"{kind}.{index}": heads[index : index + 1] for index in range(sizes[kind])}
    _check(stage, known)
    names = [name for name in stage.parts if _kind(name) in teachable]
    if names == ["encoder"]:  # it learns only through a head
        return []
    return [part for name in names for part in known[name]]


def _kind(name: str) -> str:
    """That of `trees.0` is `trees`."""
    return name.partition(".")[0]


def _check(stage: Stage, known: Collection[str]) -> None:
    if unknown := [name for name in stage.parts if name not in known]:
        raise InputError(
            f"Stage {stage.name!r} trains {unknown[0]!r}, but the parts are {', '.join(known)}."
        )
    kinds = set(map(_kind, stage.parts))
    can_add_links = stage.teacher_labels and kinds & {"units", "trees"}
    if kinds <= {"encoder"} or ("links" in kinds and len(kinds) > 1 and not can_add_links):
        raise InputError(
            f"The parts of stage {stage.name!r} must be links alone, or else units or trees "
            "with or without the encoder; links can join those only with teacher_labels."
        )
