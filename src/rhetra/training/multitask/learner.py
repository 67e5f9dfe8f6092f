"""Building the multitask network for a run, and setting each stage its task."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from torch import Tensor, nn

from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.inference.arrays import Ints
from rhetra.inference.encoder_input import text_to_windows
from rhetra.inference.network import Model, Settings
from rhetra.text.layout import find_blocks
from rhetra.training.core.objectives import (
    Objective,
    ParameterGroup,
    Task,
    TrainingData,
    layer_groups,
)
from rhetra.training.data.layers import labels_of
from rhetra.training.multitask.encoder import Encoder
from rhetra.training.multitask.link_objective import LinkObjective
from rhetra.training.multitask.network import TorchNetwork
from rhetra.training.multitask.partner import find_partner
from rhetra.training.multitask.parts import parts_of, teachable_kinds
from rhetra.training.multitask.starting_model import ExportedEncoder
from rhetra.training.multitask.structure_objective import StructureObjective
from rhetra.training.multitask.teacher import open_teachers
from rhetra.training.recipes.keys import MultitaskRecipe, Stage

_SAMPLES = 24  # windows; some thousands of tokens are enough for a mean and a deviation


class MultitaskLearner:
    """The `Learner` of the recipes that run on ONNX Runtime."""

    def __init__(
        self, recipe: MultitaskRecipe, data: TrainingData, folder: Path, device: str
    ) -> None:
        if recipe.int8 and device != "cpu":
            raise InputError(f"int8 is for a CPU; on {device}, give --set int8=false.")
        self.recipe, self.data = recipe, data
        encoder = ExportedEncoder(recipe.start_from) if recipe.start_from else Encoder(recipe)
        settings = _settings(encoder, recipe.language, data.train)
        self.network = network = TorchNetwork(
            recipe, encoder, len(settings.labels), settings.has_links, folder / "cache"
        )
        self._teachers = open_teachers(recipe, settings.labels, folder / "cache")
        if self._teachers is not None:
            network.imitator = nn.Linear(encoder.width, self._teachers.width)
        self._teachable = teachable_kinds(recipe, data.train)
        self.stages = [stage for stage in recipe.stages if self._parts(stage)]
        network.untrained = {*network.trees, *network.links}
        if isinstance(encoder, ExportedEncoder):
            encoder.load_heads(network.units, network.trees, network.links, settings.labels)
            network.untrained &= {part for stage in self.stages for part in self._parts(stage)}
            network.untrained |= encoder.repeats(network.trees, network.links)
        self.model = Model(encoder.tokenizer, network.to(device).eval(), settings)

    def begin(self) -> None:
        if self.recipe.partner:  # one that does not fit should not wait for the export
            find_partner(self.recipe.partner, self.model)
        self.network.encoder.standardise([*map(self.network.lower_states, self.sample_windows())])

    def task(self, stage: Stage) -> Task:
        self._shape_for(stage)
        network, parts = self.network, self._parts(stage)
        network.untrained -= set(parts)
        network.tune_encoder(network.encoder in parts)
        rate = stage.head_rate
        if self.recipe.start_from:
            rate *= self.recipe.adaptation_rate
        groups = [ParameterGroup(part, rate) for part in parts if part is not network.encoder]
        if network.encoder in parts:
            groups += layer_groups(list(network.encoder.tuned), stage)
        return Task(self._objective(stage, parts), groups)

    def weights(self, stage: Stage) -> dict[str, Tensor]:
        encoder = self.network.encoder
        saved = [encoder.tuned if part is encoder else part for part in self._parts(stage)]
        prefixes = [f"{name}." for name, module in self.network.named_modules() if module in saved]
        return {
            name: tensor
            for name, tensor in self.network.state_dict().items()
            if name.startswith((*prefixes, "encoder.mean", "encoder.deviation"))
        }

    def restore(self, stage: Stage, weights: dict[str, Tensor]) -> None:
        self._shape_for(stage)
        self.network.load_state_dict(weights, strict=False)
        self.network.untrained -= set(self._parts(stage))

    def sample_windows(self) -> list[Ints]:
        """The first window of each of about two dozen training documents."""
        documents = [document for document in self.data.train if document.edus]
        sample = documents[:: max(1, len(documents) // _SAMPLES)]
        return [text_to_windows(self.model, document.text).windows[0].ids for document in sample]

    def _shape_for(self, stage: Stage) -> None:
        """After the stage that prunes, the encoder is the smaller one."""
        earlier = self.stages[: self.stages.index(stage)]
        if isinstance(self.network.encoder, Encoder) and any(each.pruned_by for each in earlier):
            self.network.encoder.cut_pruned()

    def _parts(self, stage: Stage) -> list[nn.Module]:
        return parts_of(stage, self.recipe, self.network, self._teachable)

    def _objective(self, stage: Stage, parts: list[nn.Module]) -> Objective:
        link_heads = [head for head in self.network.link_heads() if head in parts]
        if set(link_heads) == set(parts):
            return LinkObjective(self.model, self.network, link_heads)
        heads = [head for head in self.network.tree_heads() if head in parts]
        learns_units = self.network.units in parts
        return StructureObjective(
            self.model, self.network, stage, learns_units, heads, self._teachers, link_heads
        )


def _settings(
    encoder: Encoder | ExportedEncoder, language: str, train: Sequence[Document]
) -> Settings:
    """An adapted model keeps its settings, and its labels too if they cover the treebank's."""
    labels, has_links = labels_of(train), any(document.links for document in train)
    if isinstance(encoder, ExportedEncoder):
        former = encoder.model.settings
        if set(labels) <= set(former.labels):
            labels = former.labels
        has_links = has_links or former.has_links
        return replace(former, language=language, labels=labels, has_links=has_links)
    return Settings(
        language=language,
        labels=labels,
        special_tokens=encoder.special_tokens,
        window=encoder.window,
        has_links=has_links,
        has_paragraphs=any(len(find_blocks(d.text)) > 1 for d in train if d.tree),
    )
