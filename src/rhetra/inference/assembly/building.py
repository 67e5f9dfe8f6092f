"""Making an ordinary model folder from a kit and the public encoder's files."""

import json
import shutil
import tarfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import safe_open

from rhetra.inference.arrays import Floats
from rhetra.inference.assembly import kit as kits
from rhetra.inference.assembly.weights import Adapter, quantise_product, quantise_rows
from rhetra.inference.model_folder import BUNDLED, PARTNER, TOKENIZER, WEIGHT_FILES, copy_model

_ROWS_AT_ONCE = 8192  # a large vocabulary's floats would take gigabytes


def build(kit: Path, public: Mapping[str, Path], folder: Path) -> None:
    """Fill an empty folder. `public` has the path of each of the plan's files."""
    plan, archived = kits.read_plan(kit), read_archive(kit)
    factors = safetensors.numpy.load(archived.pop(kits.FACTORS))
    for path in kit.iterdir():
        if path.name not in (kits.PLAN, kits.ARCHIVE):
            shutil.copyfile(path, folder / path.name)
    if plan.partner:
        copy_model(BUNDLED[plan.partner], folder / PARTNER)
    for name, content in archived.items():
        (folder / name).write_bytes(content)
    tokenizer = changed_tokenizer(public[kits.PUBLIC_TOKENIZER], plan.tokenizer_changes)
    (folder / TOKENIZER).write_bytes(tokenizer)
    weights = public[kits.PUBLIC_WEIGHTS]
    embeddings, layers = (folder / name for name in WEIGHT_FILES)
    with embeddings.open("wb") as stream:
        for table in plan.tables:
            _write_table(stream, table, weights)
    with layers.open("wb") as stream:
        for product in plan.products:
            _write_product(stream, product, weights, factors)


def read_archive(kit: Path) -> dict[str, bytes]:
    with tarfile.open(kit / kits.ARCHIVE) as archive:
        streams = ((member.name, archive.extractfile(member)) for member in archive)
        return {name: stream.read() for name, stream in streams if stream is not None}


def changed_tokenizer(public: Path, changes: Mapping[str, Any]) -> bytes:
    description = json.loads(public.read_bytes()) | changes
    return json.dumps(description, ensure_ascii=False, separators=(",", ":")).encode()


def public_rows(weights: Path, name: str, first: int = 0, most: int | None = None) -> Floats:
    # The file is mapped anew each time, so that the pages that were read do not add up.
    with safe_open(weights, framework="numpy") as file:
        matrix = file.get_slice(name)
        rows = matrix.get_shape()[0]
        stop = rows if most is None else min(rows, first + most)
        return np.asarray(matrix[first:stop], dtype=np.float32)


def _write_table(stream: BinaryIO, table: kits.Table, weights: Path) -> None:
    with safe_open(weights, framework="numpy") as file:
        rows, width = file.get_slice(table.name).get_shape()
    for first in range(0, rows, _ROWS_AT_ONCE):
        values, scales = quantise_rows(public_rows(weights, table.name, first, _ROWS_AT_ONCE))
        _write_at(stream, table.offset + first * width, values)
        _write_at(stream, table.scales_offset + first * scales.itemsize, scales)


def _write_product(
    stream: BinaryIO, product: kits.Product, weights: Path, factors: Mapping[str, Any]
) -> None:
    matrix = public_rows(weights, product.name).T
    keys = [f"{product.name}.{field}" for field in Adapter._fields]
    if keys[0] in factors:
        matrix = Adapter(*(factors[key] for key in keys)).added_to(matrix)
    damping = factors[f"{product.name}.damping"]
    _write_at(stream, product.offset, quantise_product(matrix, damping).values)


def _write_at(stream: BinaryIO, offset: int, array: NDArray[np.generic]) -> None:
    stream.seek(offset)
    stream.write(array.tobytes())
