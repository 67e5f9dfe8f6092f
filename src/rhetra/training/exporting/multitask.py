"""Exporting a multitask network as int8 graphs for ONNX Runtime."""

import shutil
from dataclasses import replace
from pathlib import Path

from rhetra._helpers.threads import thread_pool, usable_cores
from rhetra.inference.loading import open_model
from rhetra.inference.model_folder import (
    PARTNER,
    SHARED,
    TOKENIZER,
    copy_model,
    settings_table,
    write_manifest,
)
from rhetra.inference.network import RememberingNetwork
from rhetra.inference.word_heads import SIGNAL_FILES, TITLE_FILES
from rhetra.training.exporting.calibration import calibrate, dev_scores
from rhetra.training.exporting.graphs import encoder_graph, head_graphs
from rhetra.training.exporting.quantisation import save_encoder, shrink
from rhetra.training.exporting.result import ExportResult
from rhetra.training.multitask.learner import MultitaskLearner
from rhetra.training.multitask.partner import find_partner
from rhetra.training.multitask.starting_model import ExportedEncoder


def export_multitask_model(learner: MultitaskLearner, folder: Path) -> ExportResult:
    """Write the graphs into an empty folder, then calibrate and score what was written."""
    _write_graphs(learner, folder)
    exported, dev = open_model(folder), learner.data.dev
    model = replace(exported, network=RememberingNetwork(exported.network))
    with thread_pool(usable_cores()) as pool:
        uncalibrated = dev_scores(model, dev, pool.map)
        model = replace(model, settings=calibrate(model, dev, pool.map))
        scores = dev_scores(model, dev, pool.map)
    partner = f" The model in `{PARTNER}/` votes with it." if learner.recipe.partner else ""
    summary = (
        f"Its encoder is {learner.network.encoder.summary}, in int8.{partner} Trees are scored "
        "from raw text, by original Parseval, and links given the corpus's sentences."
    )
    # A partner's salience head stays in the partner's own manifest.
    settings = replace(model.settings, salience_weights=learner.model.settings.salience_weights)
    return ExportResult(settings_table(settings), scores, uncalibrated, summary)


def _write_graphs(learner: MultitaskLearner, folder: Path) -> None:
    """All that is needed to parse, with decoding's settings not yet calibrated."""
    network, settings = learner.network.cpu().eval(), learner.model.settings
    if isinstance(network.encoder, ExportedEncoder):
        network.encoder.save(network.units, folder)
        _keep_word_heads(network.encoder, settings.language, folder)
    else:
        network.encoder.finish()
        save_encoder(encoder_graph(network), learner.sample_windows()[::2], folder)
    for name, graph in head_graphs(network):
        (folder / name).write_bytes(shrink(graph).SerializeToString())
    learner.model.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    labels = settings.labels if network.tree_heads() else ()
    settings = replace(settings, labels=labels, has_links=bool(network.link_heads()))
    if learner.recipe.partner:
        copy_model(find_partner(learner.recipe.partner, learner.model), folder / PARTNER)
        settings = replace(settings, partner_from=network.encoder.width)
    write_manifest(folder, SHARED, settings_table(settings))


def _keep_word_heads(encoder: ExportedEncoder, language: str, folder: Path) -> None:
    """The heads for signals and titles read the encoder's vectors, which have not changed."""
    heads = encoder.model.word_heads
    if language == encoder.model.settings.language:
        for head, files in ((heads.signals, SIGNAL_FILES), (heads.titles, TITLE_FILES)):
            for name in files if head else ():
                shutil.copyfile(encoder.folder / name, folder / name)
