"""Words a second beside Dipo with roberta-base, on every fifth document of GUM test.

Rhetra starts from raw text and also finds topic links. Dipo gets gold EDUs and has untrained
heads, which take the same steps as trained ones. The two take turns, document by document, so
that a busy machine slows both alike.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from dipo.rst.data.reader import read_rst_file
from dipo.rst.parsers.dmrst.configuration_dmrst import DMRSTConfig
from dipo.rst.parsers.dmrst.modeling_dmrst import DMRSTParser
from targets import Targets

import rhetra
from rhetra.inference.model_folder import BUNDLED
from rhetra.inference.onnx_network import ENCODER, FLOAT_ENCODER, Graph
from rhetra.relations import GUM_GLOSSES, GUM_MULTINUCLEAR


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def load_dipo() -> DMRSTParser:
    relations = [[name, "multinuc" if name in GUM_MULTINUCLEAR else "rst"] for name in GUM_GLOSSES]
    settings = {"train_dir": "", "dev_dir": "", "model_name": "FacebookAI/roberta-base"}
    return DMRSTParser(DMRSTConfig.from_dict({**settings, "relation_types": relations})).eval()


def int8_gain() -> float:
    """How much faster this processor runs the encoder in int8 than in floats."""
    window = {"ids": np.arange(1000, 1224)}
    graphs = [Graph(BUNDLED["default"] / name) for name in (ENCODER, FLOAT_ENCODER)]
    integers, floats = np.min([[seconds(graph, window) for graph in graphs] for _ in range(5)], 0)
    return floats / integers


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    gum = arguments.parse_args().gum
    warnings.simplefilter("ignore")
    documents = rhetra.read(gum, split="test")[::5]
    trees = [read_rst_file(str(gum / "rst" / "rstweb" / f"{d.id}.rs4")) for d in documents]
    ours, theirs = rhetra.load(), torch.inference_mode()(load_dipo().predict)
    pairs = [(document.text, tree) for document, tree in zip(documents, trees, strict=True)]
    turns = [(seconds(ours, text), seconds(theirs, tree)) for text, tree in [pairs[0], *pairs]]
    words = sum(len(document.text.split()) for document in documents)
    our_rate, their_rate = words / np.sum(turns[1:], axis=0)  # the first turn warms both up
    targets = Targets()
    targets.note("Rhetra, words a second", our_rate, f"ONNX Runtime {onnxruntime.__version__}")
    targets.note("Dipo, words a second", their_rate, f"torch {torch.__version__}")
    targets.at_least("Rhetra against Dipo, times", our_rate / their_rate, 5)
    targets.note("This processor's int8 against its floats, times", int8_gain())
    targets.finish()


if __name__ == "__main__":
    main()
