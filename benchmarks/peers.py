"""Dipo, as it is timed here: with random weights, which take the same steps as trained ones."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
import transformers
from dipo.rst.data.reader import read_rst_file
from dipo.rst.parsers.dmrst.configuration_dmrst import DMRSTConfig
from dipo.rst.parsers.dmrst.modeling_dmrst import DMRSTParser

import rhetra
from rhetra.relations import GUM_GLOSSES, GUM_MULTINUCLEAR

ROBERTA = "FacebookAI/roberta-base"
# The shapes of the Ettin encoders, which are ModernBERTs: layers, width, heads, feed-forward.
SHAPES = {"Dipo, 150M": (22, 768, 12, 1152), "Dipo, 400M": (28, 1024, 16, 2624)}
# Gessler and Zeldes 2026, on GUM test: segmentation, Full from raw text, Full with gold EDUs.
PUBLISHED = {"Dipo, 150M": (93.7, 40.3, 46.8), "Dipo, 400M": (94.7, 46.5, 51.3)}


def load_dipo(name: str, gum: Path) -> Callable[[rhetra.Document], Callable[[], object]]:
    """For a document, the call that parses its gold EDUs. Other names get roberta-base."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    relations = [[name, "multinuc" if name in GUM_MULTINUCLEAR else "rst"] for name in GUM_GLOSSES]
    with tempfile.TemporaryDirectory() as folder:
        encoder = save_random_encoder(SHAPES[name], folder) if name in SHAPES else ROBERTA
        settings = {"train_dir": "", "dev_dir": "", "model_name": encoder}
        parser = DMRSTParser(DMRSTConfig.from_dict({**settings, "relation_types": relations}))
    predict = torch.inference_mode()(parser.eval().predict)

    def prepare(document: rhetra.Document) -> Callable[[], object]:
        tree = read_rst_file(str(gum / "rst" / "rstweb" / f"{document.id}.rs4"))
        return lambda: predict(tree)

    return prepare


def save_random_encoder(shape: tuple[int, ...], folder: str) -> str:
    layers, width, heads, feed_forward = shape
    config = transformers.ModernBertConfig(
        num_hidden_layers=layers,
        hidden_size=width,
        num_attention_heads=heads,
        intermediate_size=feed_forward,
    )
    transformers.ModernBertModel(config).save_pretrained(folder)
    longest = config.max_position_embeddings
    transformers.AutoTokenizer.from_pretrained(ROBERTA, model_max_length=longest).save_pretrained(
        folder
    )
    return folder
