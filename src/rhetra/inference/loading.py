"""Opening a model."""

import os
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from tokenizers import Tokenizer

from rhetra._helpers.threads import thread_pool, usable_cores
from rhetra.errors import ModelError, RhetraWarning, WrongCallError
from rhetra.inference import model_folder
from rhetra.inference.ensembles import PartneredNetwork, with_partner
from rhetra.inference.locating import is_model_name, locate
from rhetra.inference.model_folder import fingerprint
from rhetra.inference.network import Model, Network, StructureModel
from rhetra.inference.parser import LoadedModels, Parser
from rhetra.inference.word_heads import open_word_heads
from rhetra.inputs.request import MAX_LENGTH as MAX_LENGTH

RUNTIMES: dict[str, Callable[[Path, str, int | None], StructureModel]] = {}
"""How to open a model that does not run on ONNX Runtime. `_wiring.py` fills it in."""


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    threads: int | None = None,
    device: str = "cpu",
    max_length: int = MAX_LENGTH,
    revision: str | None = None,
) -> Parser:
    """Open a model: "default", "fast", "large", "multilingual", a folder, or a hub id.

    The first three are English. "large" and "multilingual" are downloaded on their first use.
    `threads` defaults to all cores. `device` is "cpu", "cuda" or "cuda:N". `max_length` is the
    most characters that a text may have. `revision` picks a hub model's branch, tag or commit.
    """
    for name, value in (("threads", 1 if threads is None else threads), ("max_length", max_length)):
        if not isinstance(value, int) or value < 1:
            raise WrongCallError(
                f"{name}={value!r} is not possible; give a whole number, 1 or more."
            )
    folder = _locate(model, revision)
    reload = partial(_load_on_arrival, portable_name(model), threads, device, revision)
    return Parser(_open_models(folder, threads, device), max_length, reload)


def portable_name(model: str | os.PathLike[str] | None) -> str:
    """What finds the same model from another working folder, or another machine."""
    if model is None or is_model_name(model):
        return os.fspath(model or "default")
    path = os.path.expanduser(model)
    return os.path.abspath(path) if os.path.isdir(path) else os.fspath(model)


def _load_on_arrival(model: str, threads: int | None, device: str, revision: str | None) -> Parser:
    """Pickles name this function, so it stays where it is."""
    folder = _locate(model, revision)
    models = _open_models_once(folder, threads, device, fingerprint(folder), os.getpid())
    return Parser(models, MAX_LENGTH, partial(_load_on_arrival, model, threads, device, revision))


@lru_cache(maxsize=2)
def _open_models_once(
    folder: Path, threads: int | None, device: str, fingerprint: str, process: int
) -> LoadedModels:
    """A pool sends its parser with every task. A fork cannot use its parent's, for the threads."""
    return _open_models(folder, threads, device)


def _locate(model: str | os.PathLike[str] | None, revision: str | None) -> Path:
    name = "default" if model is None else model
    return locate(name if isinstance(name, str) else Path(name), revision).absolute()


def _open_models(folder: Path, threads: int | None, device: str) -> LoadedModels:
    structure_model = None
    if model_folder.read_manifest(folder).architecture != model_folder.SHARED:
        structure_model = _open_on_torch(folder, device, threads)
        folder, device = model_folder.BUNDLED["default"], "cpu"  # for its segmenter
    model = for_short_texts = open_model(folder, device)
    threads = threads or usable_cores()
    if threads > 1 and device == "cpu":
        for_short_texts = replace(model, network=_with_threads(model.network, threads))
    return LoadedModels(model, for_short_texts, threads, structure_model)


def _with_threads(network: Network, threads: int) -> Network:
    from rhetra.inference.onnx_network import OnnxNetwork

    if isinstance(network, PartneredNetwork):
        own, partner = (_with_threads(each, threads) for each in (network.own, network.partner))
        return replace(network, own=own, partner=partner)
    assert isinstance(network, OnnxNetwork)
    return network.with_threads(threads)


def _open_on_torch(folder: Path, device: str, threads: int | None) -> StructureModel:
    model = RUNTIMES["torch"](folder, device, threads)
    if model.language != "en":
        warnings.warn(
            f"{folder} borrows the bundled segmenter, which knows only English; give it "
            "sentences and EDUs.",
            RhetraWarning,
            stacklevel=4,
        )
    return model


def open_model(folder: Path, device: str = "cpu") -> Model:
    model = open_without_partner(folder, device)
    if not model.settings.partner_from:
        return model
    return with_partner(model, open_without_partner(folder / model_folder.PARTNER, device))


def open_without_partner(folder: Path, device: str = "cpu") -> Model:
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
        from rhetra.inference.onnx_network import Graph, OnnxNetwork, choose_provider

        network = OnnxNetwork(folder, choose_provider(device))
        verified.result()
        opened = pool.submit(network.open_heads, manifest.checksums)
        tokenizer = _open_tokenizer(folder / model_folder.TOKENIZER)
        opened.result()
    if device != "cpu":
        network.encoder.open()  # a GPU that cannot be used is reported now
    with model_folder.reading(folder):
        word_heads = open_word_heads(folder, manifest.checksums, Graph)
    return Model(tokenizer, network, settings, word_heads)


def _open_tokenizer(path: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises nothing narrower
        raise ModelError(f"{path} cannot be opened: {error}") from error
    tokenizer.encode_special_tokens = True  # "<s>" in a user's text is text
    return tokenizer
