"""A kit: a model folder without the files that can be made from a public encoder, and a plan."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rhetra._helpers.files import write_whole

PLAN = "plan.json"
ARCHIVE = "encoder.tar.xz"
"""`FACTORS`, and graphs. The encoder's two are nearly the same, which xz sees and zip cannot."""
FACTORS = "factors.safetensors"
"""Under each product's name: its `damping`, and the fields of its `Adapter` if it has one."""
PUBLIC_WEIGHTS, PUBLIC_TOKENIZER = "model.safetensors", "tokenizer.json"


class PublicFile(NamedTuple):
    name: str
    size: int
    sha256: str


class Table(NamedTuple):
    """An embedding table: its public name, and where its int8 rows and their scales go."""

    name: str
    offset: int
    scales_offset: int


class Product(NamedTuple):
    """A layer's matrix: its public name, and where its int8 form goes."""

    name: str
    offset: int


@dataclass(frozen=True)
class Plan:
    repository: str
    revision: str
    files: list[PublicFile]
    tokenizer_changes: dict[str, Any]
    """The entries in which the model's tokenizer differs from the public one."""
    tables: list[Table]
    products: list[Product]
    size: int
    """Of the finished folder, in bytes."""
    partner: str = ""
    """The bundled model that is copied into the folder, if any."""


def read_plan(kit: Path) -> Plan:
    table = json.loads((kit / PLAN).read_bytes())
    for key, kind in (("files", PublicFile), ("tables", Table), ("products", Product)):
        table[key] = [kind(*row) for row in table[key]]
    return Plan(**table)


def write_plan(kit: Path, plan: Plan) -> None:
    write_whole(kit / PLAN, (json.dumps(asdict(plan), indent=1) + "\n").encode())
