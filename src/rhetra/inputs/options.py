"""How the files of a corpus are found and read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from rhetra.errors import WrongCallError
from rhetra.formats.registry import FORMATS
from rhetra.inputs.extraction.kinds import KINDS
from rhetra.inputs.request import MAX_LENGTH
from rhetra.inputs.tables.records import USUAL_FIELDS, Fields
from rhetra.text.encoding import checked_encoding

Wanted = Literal["texts", "treebank", "either"]
"""What the caller needs of a folder that holds both raw texts and treebank files."""

PLAIN_FORMATS = ("text", "txt", "md", "rst")
TEXT_FORMATS = (
    "text",
    *KINDS,
    "csv",
    "parquet",
    *(name for name, format in FORMATS.items() if format.read),
)


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    """The options of `Corpus`, and those that the work at hand adds."""

    wanted: Wanted = "texts"
    format: str | None = None
    encoding: str | None = None
    split: str | None = None
    fields: Fields = USUAL_FIELDS
    paragraphs: str = "auto"
    keep_units: bool = False
    max_length: int = MAX_LENGTH
    resumed: Path | None = None
    """An output that is being added to, which may lie among the inputs."""

    def __post_init__(self) -> None:
        if self.encoding is not None:
            checked_encoding(self.encoding)
        if self.format is not None:
            object.__setattr__(self, "format", str(self.format).lower().removeprefix("."))
        if self.wanted != "treebank" and self.format not in (None, *PLAIN_FORMATS, *TEXT_FORMATS):
            raise WrongCallError(
                f"The format {self.format!r} is unknown; use one of {', '.join(TEXT_FORMATS)}."
            )
