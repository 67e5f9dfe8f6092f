"""From a model that was tuned through adapters to its kit, which is small enough for the wheel."""

import hashlib
import io
import json
import shutil
import tarfile
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import safetensors.numpy
from onnx import numpy_helper
from safetensors import safe_open
from torch import Tensor, nn

from rhetra._helpers.files import write_whole
from rhetra.errors import ModelError
from rhetra.inference.arrays import Floats
from rhetra.inference.assembly import kit as kits
from rhetra.inference.assembly.building import build, changed_tokenizer, public_rows
from rhetra.inference.assembly.weights import Adapter
from rhetra.inference.model_folder import (
    BUNDLED,
    CARD,
    MANIFEST,
    PARTNER,
    TOKENIZER,
    WEIGHT_FILES,
    checksum,
    fingerprint,
    read_manifest,
    verify,
)
from rhetra.inference.onnx_network import ENCODER
from rhetra.training.multitask.adapters import AdaptedLinear
from rhetra.training.multitask.encoder import Encoder

_TABLES = ("word_embeddings", "position_embeddings")


class PublicEncoder(NamedTuple):
    """Where users will fetch the encoder, and the folder here that has the same files."""

    repository: str
    revision: str
    folder: Path


def pack(encoder: Encoder, model: Path, public: PublicEncoder, kit: Path) -> None:
    """Write the kit of a model folder, given its run's encoder, and check that it builds."""
    files = {name: public.folder / name for name in (kits.PUBLIC_TOKENIZER, kits.PUBLIC_WEIGHTS)}
    names = _PublicNames(files[kits.PUBLIC_WEIGHTS])
    graph = onnx.load(model / ENCODER, load_external_data=False).graph
    factors: dict[str, Any] = {}
    products = []
    for (name, adapter), (offset, damping) in zip(
        _matrices(encoder, names), _products(graph), strict=True
    ):
        products.append(kits.Product(name, offset))
        parts = {"damping": damping, **(adapter._asdict() if adapter else {})}
        factors |= {f"{name}.{part}": array for part, array in parts.items()}
    contents = [
        name for name in (*read_manifest(model).checksums, MANIFEST, CARD) if "/" not in name
    ]
    partners_files = list(model.glob(f"{PARTNER}/*"))
    plan = kits.Plan(
        public.repository,
        public.revision,
        [
            kits.PublicFile(name, path.stat().st_size, checksum(path))
            for name, path in files.items()
        ],
        _tokenizer_changes(files[kits.PUBLIC_TOKENIZER], model / TOKENIZER),
        list(_tables(encoder, graph, names)),
        products,
        size=sum(path.stat().st_size for path in [*map(model.joinpath, contents), *partners_files]),
        partner=_bundled_name(model / PARTNER) if partners_files else "",
    )
    kit.mkdir(parents=True)
    kits.write_plan(kit, plan)
    archived = {name: (model / name).read_bytes() for name in contents if name.endswith(".onnx")}
    _write_archive(kit, archived | {kits.FACTORS: safetensors.numpy.save(factors)})
    for name in set(contents) - {*archived, *WEIGHT_FILES, TOKENIZER}:
        shutil.copyfile(model / name, kit / name)
    _note_tokenizer(kit, changed_tokenizer(files[kits.PUBLIC_TOKENIZER], plan.tokenizer_changes))
    with tempfile.TemporaryDirectory() as scratch:
        build(kit, files, Path(scratch))
        verify(Path(scratch), read_manifest(kit))


def _bundled_name(partner: Path) -> str:
    for name, folder in BUNDLED.items():
        if fingerprint(folder) == fingerprint(partner):
            return name
    raise ModelError(f"{partner} is none of the bundled models, which alone a kit can name.")


class _PublicNames:
    """Finds a weight's name in the public file by its values, since loading renames weights."""

    def __init__(self, weights: Path) -> None:
        with safe_open(weights, framework="numpy") as file:
            names = [name for name in file.keys() if len(file.get_slice(name).get_shape()) == 2]  # noqa: SIM118
        self._names: dict[bytes, str] = {
            _digest(public_rows(weights, name)): name for name in names
        }

    def of(self, weight: Tensor) -> str:
        if (name := self._names.get(_digest(weight.detach().numpy()))) is None:
            raise ModelError("The encoder's matrices have changed; train it with an adapter_rank.")
        return name


def _digest(matrix: Floats) -> bytes:
    return hashlib.sha256(np.ascontiguousarray(matrix).data).digest()


def _matrices(encoder: Encoder, names: _PublicNames) -> Iterator[tuple[str, Adapter | None]]:
    """In the order in which they run."""
    for part in (*encoder.frozen.modules(), *encoder.tuned.modules()):
        if isinstance(part, AdaptedLinear):
            yield names.of(part.weight), part.adapter()
        elif isinstance(part, nn.Linear):
            yield names.of(part.weight), None


def _products(graph: onnx.GraphProto) -> Iterator[tuple[int, Floats]]:
    """The place of each int8 matrix in its file, and the damping of its input."""
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    makers = {node.output[0]: node for node in graph.node}
    for node in graph.node:
        if node.op_type == "DynamicQuantizeMatMul":
            damping = tensors[makers[node.input[0]].input[1]]
            yield _offset(tensors[node.input[1]]), numpy_helper.to_array(damping)


def _tables(encoder: Encoder, graph: onnx.GraphProto, names: _PublicNames) -> Iterator[kits.Table]:
    def offset(ending: str) -> int:
        return _offset(next(t for t in graph.initializer if t.name.endswith(ending)))

    for table in _TABLES:
        name = names.of(encoder.embeddings.get_parameter(f"{table}.weight"))
        yield kits.Table(name, offset(f"{table}.weight.int8"), offset(f"{table}.weight.scales"))


def _offset(tensor: onnx.TensorProto) -> int:
    return next(int(entry.value) for entry in tensor.external_data if entry.key == "offset")


def _tokenizer_changes(public: Path, ours: Path) -> dict[str, Any]:
    """The vocabulary stays the public one: loading only spells it another way."""
    theirs, description = (json.loads(path.read_bytes()) for path in (public, ours))
    del description["model"]
    return {key: value for key, value in description.items() if value != theirs.get(key)}


def _note_tokenizer(kit: Path, tokenizer: bytes) -> None:
    manifest = json.loads((kit / MANIFEST).read_bytes())
    manifest["checksums"][TOKENIZER] = hashlib.sha256(tokenizer).hexdigest()
    write_whole(kit / MANIFEST, (json.dumps(manifest, indent=1) + "\n").encode())


def _write_archive(kit: Path, contents: Mapping[str, bytes]) -> None:
    with tarfile.open(kit / kits.ARCHIVE, "w:xz") as archive:
        for name, content in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
