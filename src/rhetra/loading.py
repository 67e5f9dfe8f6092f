"""Opening a model."""

import os
from dataclasses import replace
from pathlib import Path

from tokenizers import Tokenizer

from rhetra.errors import InputError, ModelError
from rhetra.inference.model_folder import TOKENIZER, locate, read_manifest, verify
from rhetra.inference.network import Model
from rhetra.parser import Parser
from rhetra.threads import thread_pool, usable_cores

MAX_LENGTH = 1_000_000


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    threads: int | None = None,
    device: str = "cpu",
    max_length: int = MAX_LENGTH,
    revision: str | None = None,
) -> Parser:
    """Open the bundled English model, a model folder, or a Hugging Face Hub id.

    `threads` defaults to all cores. `device` is "cpu", "cuda" or "cuda:N". `max_length` is the
    most characters that a text may have. `revision` picks a hub model's branch, tag or commit.
    """
    threads = usable_cores() if threads is None else threads
    for name, value in (("threads", threads), ("max_length", max_length)):
        if not isinstance(value, int) or value < 1:
            raise InputError(f"{name}={value!r} is not possible; give a whole number, 1 or more.")
    if model is None:
        model = "default"
    folder = locate(model if isinstance(model, str) else Path(model), revision).absolute()
    network_model = open_model(folder, device)
    for_short_texts = network_model
    if threads > 1 and device == "cpu":
        from rhetra.inference.onnx_network import OnnxNetwork, choose_provider

        shared_window = OnnxNetwork(folder, choose_provider(device), threads)
        for_short_texts = replace(network_model, network=shared_window)
    return Parser(network_model, for_short_texts, threads, max_length)


def open_model(folder: Path, device: str = "cpu") -> Model:
    manifest = read_manifest(folder)
    with thread_pool(1) as pool:
        verified = pool.submit(verify, folder, manifest)  # hashing runs while the import does
        from rhetra.inference.onnx_network import OnnxNetwork, choose_provider

        provider = choose_provider(device)
        verified.result()
    network = OnnxNetwork(folder, provider)
    if device != "cpu":
        network.encoder.open()  # a GPU that cannot be used is reported now
    try:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception as error:  # the library raises nothing narrower
        raise ModelError(f"{folder / TOKENIZER} cannot be opened: {error}") from error
    tokenizer.encode_special_tokens = True  # "<s>" in a user's text is text
    return Model(tokenizer, network, manifest.settings)
