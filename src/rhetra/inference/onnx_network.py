"""The exported network, on ONNX Runtime."""

import copy
import os
import threading
import weakref
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import onnxruntime

from rhetra.errors import InputError, ModelError
from rhetra.inference import stretches
from rhetra.inference.arrays import Floats, Ints
from rhetra.inference.linked_weights import relocate_weights
from rhetra.inference.word_heads import WINDOW_GRAPHS

ENCODER = "encoder.onnx"
FLOAT_ENCODER = "encoder-float.onnx"
EDUS, SPLITS, LABELS, LINKS = "edus.onnx", "splits.onnx", "labels.onnx", "links.onnx"

_CUDA, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
_GPU_REMEDY = "`pip uninstall onnxruntime`, then `pip install onnxruntime-gpu`, or use device='cpu'"
_WEIGHTS_FOLDER = "session.model_external_initializers_file_folder_path"

Provider = tuple[str, dict[str, str]]


def choose_provider(device: str) -> Provider:
    """ONNX Runtime's name and options for "cpu", "cuda" or "cuda:N"."""
    if device == "cpu":
        return _CPU, {}
    kind, _, number = str(device).partition(":")
    if kind != "cuda" or not (number or "0").isdecimal():
        raise InputError(f"device={device!r} is unknown; use 'cpu', 'cuda' or 'cuda:N'.")
    if _CUDA not in onnxruntime.get_available_providers():
        raise ModelError(f"device={device!r} needs ONNX Runtime's GPU build: {_GPU_REMEDY}.")
    return _CUDA, {"device_id": number or "0"}


class Graph:
    """One ONNX file, opened when it is first run."""

    def __init__(self, path: Path, threads: int = 1, provider: Provider = (_CPU, {})) -> None:
        self._path, self._threads, self._provider = path, threads, provider
        self._is_encoder = path.name in (ENCODER, FLOAT_ENCODER)
        self._opened: tuple[Any, list[str], list[str]] | None = None
        self._lock = threading.Lock()
        _GRAPHS.add(self)

    def __call__(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Run on those of the inputs that the graph names."""
        session, input_names, output_names = self.open()
        try:
            outputs = session.run(output_names, {name: inputs[name] for name in input_names})
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ModelError(f"{self._path} failed to run: {_one_line(error)}") from error
        return dict(zip(output_names, outputs, strict=True))

    def open(self) -> tuple[Any, list[str], list[str]]:
        with self._lock:
            if self._opened is None:
                session = self._new_session()
                inputs = [value.name for value in session.get_inputs()]
                self._opened = session, inputs, [value.name for value in session.get_outputs()]
            return self._opened

    def leave_to_parent(self) -> None:
        """A session's threads do not survive a fork, and freeing it would wait for them."""
        _PARENTS_SESSIONS.append(self._opened)
        self._opened, self._lock = None, threading.Lock()

    def _new_session(self) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # a pattern is kept for each input length
        if not self._is_encoder:
            # An arena never shrinks, and most heads' buffers grow with the text.
            options.enable_cpu_mem_arena = self._path.name in WINDOW_GRAPHS
            # The further passes double the time to open a head, and find nothing to gain.
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            session = onnxruntime.InferenceSession(self._source(options), options, [self._provider])
        except Exception as error:
            raise ModelError(f"{self._path} cannot be opened: {_one_line(error)}") from error
        if self._provider[0] not in session.get_providers():
            raise ModelError(
                "ONNX Runtime could not start CUDA; check the driver and the CUDA and cuDNN "
                "libraries that onnxruntime-gpu needs, or use device='cpu'."
            )
        return session

    def _source(self, options: Any) -> str | bytes:
        """The path, or the graph itself if its weights may lie behind links."""
        if not self._is_encoder or not any(map(Path.is_symlink, self._path.parent.iterdir())):
            return str(self._path)
        graph = relocate_weights(self._path)
        options.add_session_config_entry(_WEIGHTS_FOLDER, str(graph.root))
        return graph.content


_GRAPHS: weakref.WeakSet[Graph] = weakref.WeakSet()
_PARENTS_SESSIONS: list[object] = []


def _after_fork() -> None:
    for graph in _GRAPHS:
        graph.leave_to_parent()


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(after_in_child=_after_fork)


class OnnxNetwork:
    """A model folder's encoder and heads. The heads are small, and run on one CPU thread."""

    def __init__(self, folder: Path, provider: Provider) -> None:
        self._folder = folder
        # CUDA has no kernel for dynamic quantisation, so there the weights become floats.
        encoder = FLOAT_ENCODER if provider[0] == _CUDA else ENCODER
        self.encoder = Graph(folder / encoder, provider=provider)
        self._heads = {name: Graph(folder / name) for name in (EDUS, SPLITS, LABELS, LINKS)}

    def with_threads(self, threads: int) -> "OnnxNetwork":
        """The same heads, and an encoder in which so many CPU threads share each window."""
        other = copy.copy(self)
        other.encoder = Graph(self._folder / ENCODER, threads)
        return other

    def open_heads(self, present: Collection[str]) -> None:
        for name, head in self._heads.items():
            if name in present:
                head.open()

    def encode(self, ids: Ints) -> tuple[Floats, Floats]:
        # One window a call: quantisation takes its scale from the whole input, so in a batch
        # each text would change the others' results.
        outputs = self.encoder({"ids": ids})
        return outputs["vectors"], outputs["units"]

    def tree_scorer(self, edus: Floats, boundaries: Ints) -> "_OnnxTreeScorer":
        tables = stretches.tree_tables(self._heads[EDUS], edus, boundaries)
        return _OnnxTreeScorer(tables, self._heads[SPLITS], self._heads[LABELS])

    def link_logits(self, sentences: Floats, cohesion: Floats) -> Floats:
        return stretches.link_logits(self._heads[LINKS], sentences, cohesion)


class _OnnxTreeScorer:
    """Scores cuts by looking them up in the tables that were made once for the text."""

    def __init__(self, tables: dict[str, Any], splits: Graph, labels: Graph) -> None:
        self.priors: Floats = tables["priors"]
        self._tables, self._splits, self._labels = tables, splits, labels

    def splits(self, cuts: Ints) -> Floats:
        return self._logits(self._splits, cuts)[:, :, 0]

    def labels(self, cuts: Ints) -> Floats:
        return self._logits(self._labels, cuts)

    def _logits(self, graph: Graph, cuts: Ints) -> Floats:
        logits: Floats = graph({**self._tables, "cuts": cuts})["logits"]
        return logits


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:300]
