"""A run: a recipe's network, trained stage by stage, with each stage's weights in a folder."""

import json
from collections.abc import Callable
from pathlib import Path

import safetensors.torch
import torch
from torch import nn

from rhetra.errors import InputError
from rhetra.files import write_whole
from rhetra.inference.arrays import Ints
from rhetra.inference.network import Label, Model, Settings
from rhetra.inference.tokens import tokenize
from rhetra.inference.windows import plan_windows
from rhetra.text.layout import find_blocks
from rhetra.training.link_objective import LinkObjective
from rhetra.training.loop import Data, Group, Step, train_stage
from rhetra.training.network import TorchNetwork, load_tokenizer
from rhetra.training.objectives import Objective
from rhetra.training.oracle import Oracle
from rhetra.training.recipe import Recipe, Stage
from rhetra.training.structure_objective import StructureObjective

_SAMPLES = 24


class Run:
    """Opening a run builds its network, with the weights of the stages that are finished."""

    def __init__(self, folder: Path, recipe: Recipe, data: Data) -> None:
        self.folder, self.recipe, self.data = folder, recipe, data
        labels = _labels(data)
        has_links = any(document.links for document in data.train)
        torch.manual_seed(recipe.seed)
        self.network = TorchNetwork(recipe, len(labels), has_links, folder / "cache").eval()
        self.network.untrained = {*self.network.trees, *self.network.links}
        tokenizer, special_tokens = load_tokenizer(recipe.encoder)
        settings = Settings(
            language=recipe.language,
            labels=labels,
            special_tokens=special_tokens,
            window=recipe.window,
            has_links=has_links,
        )
        self.model = Model(tokenizer, self.network, settings)
        self.stages = [stage for stage in recipe.stages if self._parts(stage)]
        finished = [stage for stage in self.stages if self.is_finished(stage)]
        if not finished:
            self.network.encoder.standardise(
                [*map(self.network.lower_states, self.sample_windows())]
            )
        for stage in finished:
            weights = safetensors.torch.load_file(self._weights_file(stage))
            self.network.load_state_dict(weights, strict=False)
            self.network.untrained -= set(self._parts(stage))

    def is_finished(self, stage: Stage) -> bool:
        return self._weights_file(stage).exists()

    def train(self, stage: Stage, report: Callable[[Step], None]) -> None:
        parts = self._parts(stage)
        self.network.untrained -= set(parts)
        self.network.tune_encoder(self.network.encoder in parts)
        objective = self._objective(stage, parts)
        data = Data(*([d for d in documents if objective.accepts(d)] for documents in self.data))
        checkpoint = self.folder / f"{stage.name}.checkpoint"
        history = train_stage(
            stage,
            objective,
            self._groups(stage, parts),
            data,
            seed=self.recipe.seed,
            checkpoint=checkpoint,
            report=report,
        )
        self._save(stage, parts, history)
        checkpoint.unlink()

    def sample_windows(self) -> list[Ints]:
        """The first window of each of about two dozen training documents."""
        settings = self.model.settings
        documents = [document for document in self.data.train if document.edus]
        samples = []
        for document in documents[:: max(1, len(documents) // _SAMPLES)]:
            blocks = find_blocks(document.text)
            unknown = settings.special_tokens.unknown
            tokens = tokenize(self.model.tokenizer, document.text, blocks, unknown)
            samples.append(next(plan_windows(tokens, settings.window, settings.special_tokens)).ids)
        return samples

    def _weights_file(self, stage: Stage) -> Path:
        return self.folder / f"{stage.name}.safetensors"

    def _parts(self, stage: Stage) -> list[nn.Module]:
        """An ensemble that the data has nothing to teach is empty, and so are its parts."""
        network = self.network
        known: dict[str, list[nn.Module]] = {"encoder": [network.encoder], "units": [network.units]}
        sizes = {"trees": self.recipe.tree_heads, "links": self.recipe.link_heads}
        for name, members in (("trees", list(network.trees)), ("links", list(network.links))):
            known[name] = members
            known |= {f"{name}.{index}": members[index : index + 1] for index in range(sizes[name])}
        if unknown := [name for name in stage.parts if name not in known]:
            raise InputError(
                f"Stage {stage.name!r} trains {unknown[0]!r}, but the parts are {', '.join(known)}."
            )
        kinds = {name.partition(".")[0] for name in stage.parts}
        if kinds == {"encoder"} or ("links" in kinds and len(kinds) > 1):
            raise InputError(
                f"Stage {stage.name!r} must train links alone, or else units or trees with or "
                "without the encoder."
            )
        return [part for name in stage.parts for part in known[name]]

    def _objective(self, stage: Stage, parts: list[nn.Module]) -> Objective:
        if linkers := [head for head in self.network.link_heads() if head in parts]:
            return LinkObjective(self.model, self.network, linkers)
        heads = [head for head in self.network.tree_heads() if head in parts]
        return StructureObjective(
            self.model, self.network, stage, self.network.units in parts, heads
        )

    def _groups(self, stage: Stage, parts: list[nn.Module]) -> list[Group]:
        encoder = self.network.encoder
        groups = [Group(part, stage.head_rate) for part in parts if part is not encoder]
        if encoder in parts:
            groups += [
                Group(layer, stage.encoder_rate * stage.layer_decay**depth)
                for depth, layer in enumerate(reversed(encoder.tuned))
            ]
        return groups

    def _save(self, stage: Stage, parts: list[nn.Module], history: list[dict[str, float]]) -> None:
        encoder = self.network.encoder
        saved = [encoder.tuned if part is encoder else part for part in parts]
        prefixes = [f"{name}." for name, module in self.network.named_modules() if module in saved]
        weights = {
            name: tensor.contiguous()
            for name, tensor in self.network.state_dict().items()
            if name.startswith((*prefixes, "encoder.mean", "encoder.deviation"))
        }
        write_whole(self.folder / f"{stage.name}.history.json", json.dumps(history).encode())
        write_whole(self._weights_file(stage), safetensors.torch.save(weights))


def _labels(data: Data) -> tuple[Label, ...]:
    trees = [document.tree for document in data.train if document.tree is not None]
    return tuple(sorted({label for tree in trees for label in Oracle(tree).labels.values()}))
