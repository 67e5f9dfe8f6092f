"""Opening a graph whose weight files are links, as in the hub's cache or a DVC store.

A large graph names the files beside it that hold its weights, and ONNX Runtime refuses a name that
leads out of the graph's folder. It can take the files' bytes instead, but then copies them, which
nearly doubles the peak memory. So we change the names, in memory, to where the files really lie.
"""

import os
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from rhetra.errors import ModelError


class RelocatedGraph(NamedTuple):
    """An ONNX file's bytes, in which weight files are named by their real paths within `root`."""

    content: bytes
    root: Path


def relocate_weights(path: Path) -> RelocatedGraph:
    """Read the graph at `path`, and follow the links to its weights."""
    model = _model_message().FromString(path.read_bytes())
    entries = [entry for tensor in model.graph.initializer for entry in tensor.external_data]
    locations = [entry for entry in entries if entry.key == "location"]
    real_paths = {name: _real_path(path, name) for name in {entry.value for entry in locations}}
    root = Path(os.path.commonpath([real.parent for real in real_paths.values()] or [path.parent]))
    for entry in locations:
        entry.value = real_paths[entry.value].relative_to(root).as_posix()
    return RelocatedGraph(model.SerializeToString(), root)


def _real_path(graph: Path, name: str) -> Path:
    if Path(name).name != name:
        raise ModelError(f"it names weights outside its folder ({name!r}); export it again.")
    return (graph.parent / name).resolve(strict=True)


@cache
def _model_message() -> Any:
    """The few fields of onnx.proto that lead to the names. Protobuf keeps the others as read."""
    from google.protobuf import descriptor_pb2, message_factory  # type: ignore[import-untyped]

    schema = descriptor_pb2.FileDescriptorProto(name="weights.proto")
    entry = schema.message_type.add(name="Entry")
    entry.field.add(name="key", number=1, type="TYPE_STRING")
    entry.field.add(name="value", number=2, type="TYPE_STRING")
    for message, field, number, label, holds in (
        ("Tensor", "external_data", 13, "LABEL_REPEATED", "Entry"),
        ("Graph", "initializer", 5, "LABEL_REPEATED", "Tensor"),
        ("Model", "graph", 7, "LABEL_OPTIONAL", "Graph"),
    ):
        schema.message_type.add(name=message).field.add(
            name=field, number=number, label=label, type="TYPE_MESSAGE", type_name=holds
        )
    return message_factory.GetMessages([schema])["Model"]
