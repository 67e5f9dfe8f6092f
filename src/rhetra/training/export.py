"""From a finished run to a model folder."""

import tempfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.inference.analysis import Analysis
from rhetra.inference.model_folder import CARD, MANIFEST, TOKENIZER, write_manifest
from rhetra.inference.network import Model, RememberingNetwork
from rhetra.inference.reading import WindowMap
from rhetra.loading import open_model
from rhetra.metrics.report import evaluate, f1_scores
from rhetra.threads import thread_pool, usable_cores
from rhetra.training.calibration import calibrate
from rhetra.training.card import describe_data, write_card
from rhetra.training.graphs import encoder_graph, head_graphs
from rhetra.training.quantisation import save_encoder, shrink
from rhetra.training.run import Run


def export(run: Run, target: Path) -> dict[str, float]:
    """Write the model folder, whole or not at all; give the int8 model's dev scores."""
    if unfinished := [stage.name for stage in run.stages if not run.is_finished(stage)]:
        raise InputError(
            f"{run.folder} has not finished its stage {unfinished[0]!r}; run the same "
            "`rhetra train` again to resume it."
        )
    if (
        target.exists()
        and not (target / MANIFEST).exists()
        and (target.is_file() or any(target.iterdir()))
    ):
        raise InputError(f"{target} exists and is not a model folder; choose another place.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".export-") as scratch:
        folder = Path(scratch, "model")
        folder.mkdir()
        write_graphs(run, folder)
        exported = open_model(folder)
        model = replace(exported, network=RememberingNetwork(exported.network))
        with thread_pool(usable_cores()) as pool:
            model = replace(model, settings=calibrate(model, run.data.dev, pool.map))
            scores = _dev_scores(model, run.data.dev, pool.map)
        data = describe_data(run.data)
        write_manifest(
            folder, model.settings, recipe=asdict(run.recipe), data=data, dev_scores=scores
        )
        write_card(folder / CARD, run.recipe, data, scores)
        _move_files(folder, target)
    return scores


def write_graphs(run: Run, folder: Path) -> None:
    """All that is needed to parse, with decoding's settings still at their defaults."""
    network = run.network.eval()
    save_encoder(encoder_graph(network), run.sample_windows()[::2], folder)
    for name, graph in head_graphs(network):
        (folder / name).write_bytes(shrink(graph).SerializeToString())
    run.model.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    settings = replace(
        run.model.settings,
        labels=run.model.settings.labels if network.tree_heads() else (),
        has_links=bool(network.link_heads()),
    )
    write_manifest(folder, settings)


def _move_files(folder: Path, target: Path) -> None:
    if not target.exists():
        folder.rename(target)
        return
    # File by file, so that what the user keeps beside an older model stays.
    for path in sorted(folder.iterdir(), key=lambda path: path.name == MANIFEST):
        path.replace(target / path.name)


def _dev_scores(model: Model, dev: Sequence[Document], window_map: WindowMap) -> dict[str, float]:
    """Units and trees from raw text; links given the corpus's sentences."""
    scores: dict[str, float] = {}
    if gold := [document for document in dev if document.edus]:
        analyses = (Analysis(model, d.text, window_map=window_map) for d in gold)
        predicted = [replace(analysis.units(), tree=analysis.tree()) for analysis in analyses]
        scores |= f1_scores(evaluate(gold, predicted))
    if gold := [document for document in dev if document.links is not None]:
        analyses = (
            Analysis(model, d.text, sentences=d.sentences, window_map=window_map) for d in gold
        )
        predicted = [replace(analysis.units(), links=analysis.links()) for analysis in analyses]
        scores |= f1_scores(evaluate(gold, predicted), "link", "chain")
    return {name: round(score, 2) for name, score in scores.items()}
