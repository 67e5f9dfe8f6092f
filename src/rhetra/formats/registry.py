"""The formats, by name. A format's name is also its suffix."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from rhetra.document import Document
from rhetra.errors import FormatError
from rhetra.formats import conllu, dis, disrpt, edtc, edu_table, edus, json_format, rs3_writer, rsd
from rhetra.formats.rs3_reader import read_rs3
from rhetra.formats.source import Source


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Source], Iterable[Document]] | None
    write: Callable[[Document], str]
    needs: tuple[str, ...] = ()
    """The layers that a document must have to be written."""
    holds_many: bool = False
    header: str = ""


FORMATS = {
    format.name: format
    for format in (
        Format("json", json_format.read_json, json_format.write_json),
        Format("jsonl", json_format.read_jsonl, json_format.write_jsonl, holds_many=True),
        Format("rs3", read_rs3, rs3_writer.write_rs3, ("edus",)),
        Format("rs4", read_rs3, rs3_writer.write_rs4, ("edus",)),
        Format("dis", dis.read_dis, dis.write_dis, ("tree",)),
        Format("rsd", rsd.read_rsd, rsd.write_rsd, ("tree",)),
        Format("tsv", edtc.read_edtc, edtc.write_edtc, ("links",), holds_many=True),
        Format("tok", conllu.read_tok, disrpt.write_tok, ("edus",), holds_many=True),
        Format("conllu", conllu.read_conllu, disrpt.write_conllu, ("sentences",), holds_many=True),
        Format("edus", edus.read_edus, edus.write_edus, ("edus",)),
        Format("rels", None, disrpt.write_rels, ("tree", "sentences"), True, disrpt.RELS_HEADER),
        Format("csv", None, edu_table.write_csv, ("edus",), True, edu_table.CSV_HEADER),
    )
}

PLAIN_TEXTS = (".txt", ".md")
PARSE_FIRST = " Raw text needs `rhetra parse` first."
_FIGURES = (".html", ".svg", ".png", ".pdf")


def format_of(path: Path) -> Format | None:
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
