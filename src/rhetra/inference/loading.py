"""Opening a model."""

import os
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tokenizers import Tokenizer

from rhetra._helpers.threads import thread_pool, usable_cores
from rhetra.errors import InputError, ModelError, RhetraWarning
from rhetra.inference import model_folder
from rhetra.inference.network import Annotator, Model
from rhetra.inference.parser import Parser

MAX_LENGTH = 1_000_000

RUNTIMES: dict[str, Callable[[Path, str, int | None], Annotator]] = {}
"""How to open a model that does not run on ONNX Runtime. `_wiring.py` fills it in."""


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    threads: int | None = None,
    device: str = "cpu",
    max_length: int = MAX_LENGTH,
    revision: str | None = None,
) -> Parser:
    """Open a bundled English model ("default" or "fast"), a folder, or a Hugging Face Hub id.

    `threads` defaults to all cores. `device` is "cpu", "cuda" or "cuda:N". `max_length` is the
    most characters that a text may have. `revision` picks a hub model's branch, tag or commit.
    """
    asked_threads, threads = threads, usable_cores() if threads is None else threads
    for name, value in (("threads", threads), ("max_length", max_length)):
        if not isinstance(value, int) or value < 1:
            raise InputError(f"{name}={value!r} is not possible; give a whole number, 1 or more.")
    if model is None:
        model = "default"
    name_or_path = model if isinstance(model, str) else Path(model)
    folder = model_folder.locate(name_or_path, revision).absolute()
    annotator = None
    if model_folder.read_manifest(folder).architecture != model_folder.SHARED:
        annotator = _open_on_torch(folder, device, asked_threads)
        folder, device = model_folder.BUNDLED["default"], "cpu"  # for its segmenter
    network_model = open_model(folder, device)
    for_short_texts = network_model
    if threads > 1 and device == "cpu":
        from rhetra.inference.onnx_network import OnnxNetwork

        assert isinstance(network_model.network, OnnxNetwork)
        for_short_texts = replace(
            network_model, network=network_model.network.with_threads(threads)
        )
    return Parser(network_model, for_short_texts, threads, max_length, annotator)


def _open_on_torch(folder: Path, device: str, threads: int | None) -> Annotator:
    model = RUNTIMES["torch"](folder, device, threads)
    if model.language != "en":
        warnings.warn(
            f"{folder} borrows the bundled segmenter, which knows only English; give it "
            "sentences and EDUs.",
            RhetraWarning,
            stacklevel=3,
        )
    return model


def open_model(folder: Path, device: str = "cpu") -> Model:
    manifest = model_folder.read_manifest(folder)
    if manifest.architecture != model_folder.SHARED:
        raise ModelError(
            f"{folder} is a {manifest.architecture} model; give one of the `default` recipe."
        )
    with model_folder.reading(folder / model_folder.MANIFEST):
        settings = model_folder.settings_from(manifest.settings)
    # Slow steps go two at a time: hashing beside the import, and the heads beside the tokenizer.
    with thread_pool(1) as pool:
        verified = pool.submit(model_folder.verify, folder, manifest)
        from rhetra.inference.onnx_network import OnnxNetwork, choose_provider

        network = OnnxNetwork(folder, choose_provider(device))
        verified.result()
        opened = pool.submit(network.open_heads, manifest.checksums)
        tokenizer = _open_tokenizer(folder / model_folder.TOKENIZER)
        opened.result()
    if device != "cpu":
        network.encoder.open()  # a GPU that cannot be used is reported now
    return Model(tokenizer, network, settings)


def _open_tokenizer(path: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises nothing narrower
        raise ModelError(f"{path} cannot be opened: {error}") from error
    tokenizer.encode_special_tokens = True  # "<s>" in a user's text is text
    return tokenizer
