"""Which parts of the network each stage trains, and the network's export."""

from dataclasses import replace
from pathlib import Path

from torch import Tensor, nn

from rhetra._helpers.threads import thread_pool, usable_cores
from rhetra.errors import InputError
from rhetra.inference.arrays import Ints
from rhetra.inference.loading import open_model
from rhetra.inference.model_folder import SHARED, TOKENIZER, settings_table, write_manifest
from rhetra.inference.network import Model, RememberingNetwork, Settings
from rhetra.inference.tokens import tokenize
from rhetra.inference.windows import plan_windows
from rhetra.text.layout import find_blocks
from rhetra.training.documents import labels_of
from rhetra.training.learner import Exported
from rhetra.training.multitask.calibration import calibrate, dev_scores
from rhetra.training.multitask.encoder import Encoder
from rhetra.training.multitask.graphs import encoder_graph, head_graphs
from rhetra.training.multitask.link_objective import LinkObjective
from rhetra.training.multitask.network import TorchNetwork
from rhetra.training.multitask.quantisation import save_encoder, shrink
from rhetra.training.multitask.starting_model import ExportedEncoder
from rhetra.training.multitask.structure_objective import StructureObjective
from rhetra.training.multitask.teacher import Panel, Teacher
from rhetra.training.objectives import Data, Group, Lesson, Objective
from rhetra.training.recipe import SharedRecipe, Stage

_SAMPLES = 24


class SharedLearner:
    def __init__(self, recipe: SharedRecipe, data: Data, folder: Path, device: str) -> None:
        self._recipe, self._data = recipe, data
        encoder = ExportedEncoder(recipe.start_from) if recipe.start_from else Encoder(recipe)
        labels = labels_of(data.train)
        has_links = any(document.links for document in data.train)
        self._teachable = {"encoder", "units"} if any(d.edus for d in data.train) else set()
        self._teachable |= {name for name, has in (("trees", labels), ("links", has_links)) if has}
        if isinstance(encoder, ExportedEncoder):
            self._teachable -= {"encoder"}
            tokenizer, settings = encoder.model.tokenizer, encoder.model.settings
            if not set(labels) <= set(settings.labels):
                settings = replace(settings, labels=labels)
            settings = replace(settings, has_links=has_links or settings.has_links)
        else:
            tokenizer = encoder.tokenizer
            settings = Settings(
                language=recipe.language,
                labels=labels,
                special_tokens=encoder.special_tokens,
                window=encoder.window,
                has_links=has_links,
                has_paragraphs=any(len(find_blocks(d.text)) > 1 for d in data.train if d.tree),
            )
        self.network = network = TorchNetwork(
            recipe, encoder, len(settings.labels), settings.has_links, folder / "cache"
        )
        self._panel = _open_panel(recipe, settings, folder / "cache")
        if self._panel is not None:
            network.imitator = nn.Linear(encoder.width, self._panel.width)
        if isinstance(encoder, ExportedEncoder):
            encoder.load_heads(network.units, network.trees, network.links, settings.labels)
        network.to(device).eval()
        self.model = Model(tokenizer, network, replace(settings, language=recipe.language))
        self.stages = [stage for stage in recipe.stages if self._parts(stage)]
        network.untrained = {*network.trees, *network.links}
        if isinstance(encoder, ExportedEncoder):
            network.untrained &= {part for stage in self.stages for part in self._parts(stage)}
            network.untrained |= encoder.repeats(network.trees, network.links)

    def begin(self) -> None:
        self.network.encoder.standardise([*map(self.network.lower_states, self._sample_windows())])

    def lesson(self, stage: Stage) -> Lesson:
        network, parts = self.network, self._parts(stage)
        network.untrained -= set(parts)
        network.tune_encoder(network.encoder in parts)
        rate = stage.head_rate * (self._recipe.adaptation_rate if self._recipe.start_from else 1)
        groups = [Group(part, rate) for part in parts if part is not network.encoder]
        if network.encoder in parts:
            groups += [
                Group(layer, stage.encoder_rate * stage.layer_decay**depth)
                for depth, layer in enumerate(reversed(network.encoder.tuned))
            ]
        return Lesson(self._objective(stage, parts), groups)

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
        self.network.load_state_dict(weights, strict=False)
        self.network.untrained -= set(self._parts(stage))

    def export(self, folder: Path) -> Exported:
        self._write_graphs(folder)
        exported, dev = open_model(folder), self._data.dev
        model = replace(exported, network=RememberingNetwork(exported.network))
        with thread_pool(usable_cores()) as pool:
            comparable = dev_scores(model, dev, pool.map)
            model = replace(model, settings=calibrate(model, dev, pool.map))
            scores = dev_scores(model, dev, pool.map)
        summary = (
            f"Its encoder is {self.network.encoder.summary}, in int8. Trees are scored from raw "
            "text, by original Parseval, and links given the corpus's sentences."
        )
        return Exported(settings_table(model.settings), scores, comparable, summary)

    def _write_graphs(self, folder: Path) -> None:
        """All that is needed to parse, with decoding's settings not yet calibrated."""
        network = self.network.cpu().eval()
        if isinstance(network.encoder, ExportedEncoder):
            network.encoder.save(network.units, folder)
        else:
            save_encoder(encoder_graph(network), self._sample_windows()[::2], folder)
        for name, graph in head_graphs(network):
            (folder / name).write_bytes(shrink(graph).SerializeToString())
        self.model.tokenizer.save(str(folder / TOKENIZER), pretty=False)
        settings = replace(
            self.model.settings,
            labels=self.model.settings.labels if network.tree_heads() else (),
            has_links=bool(network.link_heads()),
        )
        write_manifest(folder, SHARED, settings_table(settings))

    def _sample_windows(self) -> list[Ints]:
        """The first window of each of about two dozen training documents."""
        tokenizer, special = self.model.tokenizer, self.model.settings.special_tokens
        documents = [document for document in self._data.train if document.edus]
        samples = []
        for document in documents[:: max(1, len(documents) // _SAMPLES)]:
            tokens = tokenize(tokenizer, document.text, find_blocks(document.text), special.unknown)
            samples.append(next(plan_windows(tokens, self.model.settings.window, special)).ids)
        return samples

    def _parts(self, stage: Stage) -> list[nn.Module]:
        """Without those that the data has nothing to teach."""
        network = self.network
        known: dict[str, list[nn.Module]] = {"encoder": [network.encoder], "units": [network.units]}
        known["encoder"] += [network.imitator] if stage.imitation else []
        sizes = {"trees": self._recipe.tree_heads, "links": self._recipe.link_heads}
        for name, members in (("trees", list(network.trees)), ("links", list(network.links))):
            known[name] = members
            known |= {f"{name}.{index}": members[index : index + 1] for index in range(sizes[name])}
        if unknown := [name for name in stage.parts if name not in known]:
            raise InputError(
                f"Stage {stage.name!r} trains {unknown[0]!r}, but the parts are {', '.join(known)}."
            )
        kinds = {name.partition(".")[0] for name in stage.parts}
        if kinds <= {"encoder"} or ("links" in kinds and len(kinds) > 1):
            raise InputError(
                f"The parts of stage {stage.name!r} must be links alone, or else units or trees "
                "with or without the encoder."
            )
        names = [name for name in stage.parts if name.partition(".")[0] in self._teachable]
        return [] if names == ["encoder"] else [part for name in names for part in known[name]]

    def _objective(self, stage: Stage, parts: list[nn.Module]) -> Objective:
        if linkers := [head for head in self.network.link_heads() if head in parts]:
            return LinkObjective(self.model, self.network, linkers)
        heads = [head for head in self.network.tree_heads() if head in parts]
        return StructureObjective(
            self.model, self.network, stage, self.network.units in parts, heads, self._panel
        )


def _open_panel(recipe: SharedRecipe, student: Settings, cache: Path) -> Panel | None:
    if not any(stage.teacher_labels or stage.imitation for stage in recipe.stages):
        return None
    if not recipe.teacher:
        raise InputError("teacher_labels and imitation need a model; give --set teacher=MODEL.")
    is_labelling = any(stage.teacher_labels for stage in recipe.stages)
    teachers = []
    for key, name in (("teacher", recipe.teacher), ("second_teacher", recipe.second_teacher)):
        if not name:
            continue
        teachers.append(Teacher(name, cache))
        if is_labelling and student.labels != teachers[-1].model.settings.labels:
            raise InputError(
                f"The teacher {name!r} has other labels than the training data; train "
                f"`default` on this data first, and give that model with --set {key}=MODEL."
            )
    return Panel(teachers)
