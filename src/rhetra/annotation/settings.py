"""What holds for a whole project."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rhetra.annotation.trees.inventory import Inventory
from rhetra.formats.json_format import dump_json

if TYPE_CHECKING:
    from sqlite3 import Connection


@dataclass(frozen=True)
class Settings:
    """Each field is a row of the project's table."""

    inventory: Inventory | None = None
    """`None` stands for GUM's."""
    model: str | None = None
    """The model that proposes trees; `None` stands for the default one."""
    proposes: bool = True


def lasting_name(model: str) -> str:
    """A model's name that holds in whichever folder the project is served from."""
    return str(Path(model).absolute()) if Path(model).is_dir() else model


def read_settings(connection: "Connection") -> Settings:
    stored = {
        name: json.loads(value) for name, value in connection.execute("SELECT * FROM settings")
    }
    inventory = stored.pop("inventory", None)
    return Settings(inventory and Inventory.from_dict(inventory), **stored)


def write_settings(connection: "Connection", settings: Settings) -> None:
    rows = [(name, dump_json(value)) for name, value in asdict(settings).items()]
    connection.executemany("REPLACE INTO settings VALUES (?, ?)", rows)
