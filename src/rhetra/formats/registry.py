"""The formats, by name. A format's name is also its suffix.

To add one, write its reader and its writer in a new file, and give it a line in `FORMATS`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from rhetra.document import Document
from rhetra.errors import FormatError
from rhetra.formats.assembly import unconnected_trees
from rhetra.formats.conllu import read_conllu, read_tok
from rhetra.formats.conllu_writer import token_losses, write_conllu, write_tok
from rhetra.formats.dis import dis_losses, read_dis, write_dis
from rhetra.formats.edtc import read_edtc, write_edtc
from rhetra.formats.edu_table import CSV_HEADER, csv_losses, write_csv
from rhetra.formats.edus import read_edus, write_edus
from rhetra.formats.json_format import read_json, read_jsonl, write_json, write_jsonl
from rhetra.formats.rels import RELS_HEADER, rels_losses, write_rels
from rhetra.formats.rs3_reader import read_rs3
from rhetra.formats.rs3_writer import write_rs3, write_rs4
from rhetra.formats.rsd import read_rsd, write_rsd
from rhetra.formats.source import Source


def _no_losses(document: Document) -> Iterable[str]:
    return ()


@dataclass(frozen=True)
class Format:
    """How to read and write one kind of file, and what it can hold."""

    name: str
    read: Callable[[Source], Iterable[Document]] | None
    write: Callable[[Document], str]
    needs: tuple[str, ...] = ()
    """The layers that a document must have to be written."""
    holds_many: bool = False
    """Whether one file can have several documents."""
    header: str = ""
    """What a file starts with, before its first document."""
    holds_blank: bool = False
    """Whether it can have a document with no text."""
    holds_everything: bool = False
    """Whether every document comes back as it was, even one with no id."""
    own_losses: Callable[[Document], Iterable[str]] = _no_losses
    """Names what it loses that reading the file back would not show, or not explain."""


FORMATS = {
    format.name: format
    for format in (
        Format("json", read_json, write_json, holds_everything=True),
        Format("jsonl", read_jsonl, write_jsonl, holds_many=True, holds_everything=True),
        Format("rs3", read_rs3, write_rs3, ("edus",), holds_blank=True),
        Format("rs4", read_rs3, write_rs4, ("edus",), holds_blank=True),
        Format("dis", read_dis, write_dis, ("tree",), own_losses=dis_losses),
        Format("rsd", read_rsd, write_rsd, ("tree",), own_losses=unconnected_trees),
        Format("tsv", read_edtc, write_edtc, ("links",), holds_many=True),
        Format("tok", read_tok, write_tok, ("edus",), holds_many=True, own_losses=token_losses),
        Format(
            "conllu",
            read_conllu,
            write_conllu,
            ("sentences",),
            holds_many=True,
            own_losses=token_losses,
        ),
        Format("edus", read_edus, write_edus, ("edus",)),
        Format(
            "rels",
            None,
            write_rels,
            ("tree", "sentences"),
            holds_many=True,
            header=RELS_HEADER,
            own_losses=rels_losses,
        ),
        Format(
            "csv",
            None,
            write_csv,
            ("edus",),
            holds_many=True,
            header=CSV_HEADER,
            own_losses=csv_losses,
        ),
    )
}

PLAIN_TEXTS = (".txt", ".md")
PARSE_FIRST = " Raw text needs `rhetra parse` first."
_FIGURES = (".html", ".svg", ".png", ".pdf")


def format_of(path: Path) -> Format | None:
    """The format that the path's suffix names, if any."""
    return FORMATS.get(path.suffix.lower().removeprefix("."))


def choose_format(path: Path | None, name: str | None, *, reading: bool = False) -> Format:
    """The named format, or else the one that the path's suffix says."""
    hint = ""
    if name is not None:
        found = FORMATS.get(str(name).lower().removeprefix("."))
        problem = f"The format {name!r} is unknown"
    else:
        found = format_of(path) if path else None
        problem = f"{path}: its name does not say a format"
        if path and path.suffix.lower() in _FIGURES and not reading:
            hint = " For a page or a figure, use `rhetra view`, or rhetra.draw."
        elif path and path.suffix.lower() in PLAIN_TEXTS and reading:
            hint = PARSE_FIRST
    if found is None:
        raise FormatError(
            f"{problem}; use one of {', '.join(FORMATS)}, as the suffix or the format.{hint}"
        )
    return found
