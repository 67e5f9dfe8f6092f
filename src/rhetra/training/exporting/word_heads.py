"""Training the heads for signals and titles on an exported model, and adding them to its folder."""

import json
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from rhetra.errors import InputError
from rhetra.inference.loading import open_model
from rhetra.inference.model_folder import (
    CARD,
    MANIFEST,
    PARTNER,
    SHARED,
    copy_model,
    write_manifest,
)
from rhetra.inference.onnx_network import Graph
from rhetra.inference.signal_head import SignalHead
from rhetra.inference.title_head import OVERLAPS, TitleHead
from rhetra.inference.word_heads import SIGNAL_FILES, TITLE_FILES
from rhetra.inference.words import numbered
from rhetra.metrics.table import Table
from rhetra.training.core.loop import Step, train_stage
from rhetra.training.core.objectives import ParameterGroup, Task, TrainingData
from rhetra.training.data.checks import check_documents
from rhetra.training.exporting.folder import check_target, whole_folder
from rhetra.training.exporting.graphs import trace
from rhetra.training.exporting.quantisation import shrink
from rhetra.training.recipes.keys import Recipe, Stage
from rhetra.training.word_heads.calibration import calibrate_signals, fit_ranking, title_scores
from rhetra.training.word_heads.signal_objective import SignalObjective
from rhetra.training.word_heads.texts import EncodedDocument, GoldDocument
from rhetra.training.word_heads.title_objective import TitleObjective

_CARD_HEADING = "## Signals and titles"


class Schedule(NamedTuple):
    """How long to train, and whom to tell."""

    epochs: int
    seed: int
    report: Callable[[Step], None]


def add_word_heads(
    source: Path,
    target: Path,
    train: Sequence[GoldDocument],
    dev: Sequence[GoldDocument],
    schedule: Schedule,
) -> Table:
    """Write the model with the heads that the data can teach; give their dev scores."""
    check_target(target)
    model = open_model(source)
    learns_signals = bool(model.settings.labels) and _both_have(train, dev, lambda d: d.has_signals)
    learns_titles = model.settings.has_links and _both_have(train, dev, lambda d: bool(d.mentions))
    if not learns_signals and not learns_titles:
        raise InputError(
            "There is nothing to learn. Signals need a model with trees, and signals in both "
            "--train and --dev, as .rs4 has them; titles need one with links, and a clone of GUM."
        )
    both = TrainingData(*([gold.document for gold in side] for side in (train, dev)))
    check_documents(Recipe(architecture=SHARED, stages=[]), both)
    sides: list[list[EncodedDocument]] = [[], []]
    for side, documents in zip(sides, (train, dev), strict=True):
        for gold in documents:
            side.append(EncodedDocument(model, gold))
            schedule.report(Step("encoding", sum(map(len, sides)), len(train) + len(dev)))
    with whole_folder(target) as folder:
        manifest = _copy_model(source, folder)
        scores: dict[str, float] = {}
        if learns_signals:
            data = TrainingData(*([d for d in side if d.gold.signals] for side in sides))
            scores |= add_signal_head(folder, data, schedule)
        if learns_titles:
            data = TrainingData(*([d for d in side if d.mentions] for side in sides))
            scores |= add_title_head(folder, data, schedule)
        _describe(folder, manifest, scores, schedule, len(train))
    return Table(f"Dev scores of {target}", ("score", "%"), tuple(scores.items()))


def add_signal_head(folder: Path, data: TrainingData, schedule: Schedule) -> dict[str, float]:
    torch.manual_seed(schedule.seed)
    objective = SignalObjective(data.train)
    _train("signals", objective, data, schedule)
    settings, word_file, node_file = (folder / name for name in SIGNAL_FILES)
    window = _sample_window(data)
    inputs = {
        "states": objective.words(*window.values())[1].detach(),
        "positions": window["ids"],
        "levels": window["ids"].clone(),
        "places": torch.zeros(len(window["ids"]), 5, dtype=torch.long),
    }
    head = SignalHead(
        _export(objective.words, window, ["word_logits", "states"], word_file),
        _export(objective.nodes, inputs, ["place_logits"], node_file),
        numbered(objective.vocabulary),
        numbered(objective.relations),
        tuple(objective.kinds),
        marker_logit=0,
    )
    head, scores = calibrate_signals(head, data.dev)
    _write_json(
        settings,
        vocabulary=objective.vocabulary,
        relations=objective.relations,
        kinds=[kind._asdict() for kind in head.kinds],
        marker_logit=head.marker_logit,
    )
    return scores


def add_title_head(folder: Path, data: TrainingData, schedule: Schedule) -> dict[str, float]:
    torch.manual_seed(schedule.seed)
    objective = TitleObjective(data.train)
    _train("titles", objective, data, schedule)
    settings, word_file, pair_file = (folder / name for name in TITLE_FILES)
    window = _sample_window(data)
    keys = objective.words(*window.values())[1].detach()
    inputs = {"keys": keys, "pairs": torch.ones(5, 2).long(), "overlaps": torch.zeros(5, OVERLAPS)}
    head = TitleHead(
        _export(objective.words, window, ["phrase_logits", "openings", "closings"], word_file),
        _export(objective.pairs, inputs, ["same"], pair_file),
        numbered(objective.vocabulary),
        weights=(),
    )
    head = fit_ranking(head, data.train)
    _write_json(settings, vocabulary=objective.vocabulary, weights=head.weights)
    return title_scores(head, data.dev)


def _both_have(
    train: Sequence[GoldDocument], dev: Sequence[GoldDocument], test: Callable[[GoldDocument], bool]
) -> bool:
    return any(map(test, train)) and any(map(test, dev))


def _train(
    name: str, objective: SignalObjective | TitleObjective, data: TrainingData, schedule: Schedule
) -> None:
    stage = Stage(name=name, epochs=schedule.epochs, head_rate=3e-3, weight_decay=0.1)
    with tempfile.TemporaryDirectory() as scratch:
        train_stage(
            stage,
            Task(objective, [ParameterGroup(objective.layers, stage.head_rate)]),
            TrainingData(data.train, ()),
            seed=schedule.seed,
            checkpoint=Path(scratch, "checkpoint"),
            report=schedule.report,
        )


def _sample_window(data: TrainingData) -> dict[str, Tensor]:
    width = data.train[0].windows[0].vectors.shape[1]
    tokens, ids = torch.zeros(7, 2, dtype=torch.long), torch.zeros(7, dtype=torch.long)
    return {"vectors": torch.zeros(9, width), "tokens": tokens, "ids": ids}


def _export(layers: nn.Module, inputs: dict[str, Tensor], outputs: list[str], path: Path) -> Graph:
    graph = trace([layers], layers, inputs, outputs)
    path.write_bytes(shrink(graph, smallest=1024).SerializeToString())
    return Graph(path)


def _write_json(path: Path, **table: Any) -> None:
    path.write_text(json.dumps(table, separators=(",", ":")) + "\n", encoding="utf-8")


def _copy_model(source: Path, folder: Path) -> dict[str, Any]:
    """Copy the model's own files, and give its manifest."""
    manifest: dict[str, Any] = json.loads((source / MANIFEST).read_bytes())
    if manifest["settings"].get("partner_from"):
        copy_model(source / PARTNER, folder / PARTNER)
    for name in (*manifest["checksums"], CARD):
        if (source / name).exists():
            shutil.copyfile(source / name, folder / name)
    return manifest


def _describe(
    folder: Path, manifest: dict[str, Any], scores: dict[str, float], schedule: Schedule, size: int
) -> None:
    """Add the heads to the manifest and to the card."""
    rounded = {name: round(score, 2) for name, score in scores.items()}
    own = {"documents": size, "epochs": schedule.epochs, "seed": schedule.seed}
    written = ("format", "version", "architecture", "settings", "checksums")
    notes = {key: value for key, value in manifest.items() if key not in written}
    notes["word_heads"] = own | {"dev_scores": rounded}
    write_manifest(folder, SHARED, manifest["settings"], **notes)
    card = folder / CARD
    former = card.read_text(encoding="utf-8") if card.exists() else ""
    lines = [
        former.partition(_CARD_HEADING)[0].rstrip(),
        "",
        _CARD_HEADING,
        "",
        f"`rhetra add-heads` trained these heads on {size:,} documents, with the encoder frozen.",
        "",
        "| Dev score | % |",
        "|---|---|",
        *(f"| {name} | {score:.1f} |" for name, score in scores.items()),
    ]
    card.write_text("\n".join(lines).lstrip() + "\n", encoding="utf-8")
