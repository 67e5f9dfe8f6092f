"""EDTC's .tsv: a line with a document's name, then `i <TAB> j <TAB> text` for each sentence."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rhetra.document import Document, Link
from rhetra.formats.assembly import Unit, join_units, one_line
from rhetra.formats.source import Source

_SEPARATOR = r"(?: *<TAB> *| *\t *)"
_SENTENCE = re.compile(rf"\s*(\d{{1,9}}){_SEPARATOR}(-1|\d{{1,9}}){_SEPARATOR}\s*(\S.*)", re.DOTALL)
_BROKEN_SENTENCE = re.compile(r"<TAB>|\S\s*\t\s*\S")
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


class _SentenceLine(NamedTuple):
    """A sentence's line in the file. `target` is -1 where it has no link."""

    line: int
    target: int
    text: str


def read_edtc(source: Source) -> Iterator[Document]:
    """Documents with sentences and topic links."""
    name: str | None = None
    sentences: list[_SentenceLine] = []
    name_line = 0
    for number, saved_line in source.lines():
        line = _unquoted(saved_line)
        if match := _SENTENCE.fullmatch(line):
            if int(match.group(1)) != len(sentences):
                raise source.error(
                    f"line {number}",
                    f"this is sentence {match.group(1)}, but {len(sentences)} comes next; number "
                    "each document's sentences from 0, under a line with its name.",
                )
            sentences.append(_SentenceLine(number, int(match.group(2)), match.group(3).strip()))
        elif _BROKEN_SENTENCE.search(line):
            raise source.error(
                f"line {number}",
                f"expected `i <TAB> j <TAB> text` (j is a sentence or -1), not {line[:40]!r}.",
            )
        elif line.strip():
            if name_line or sentences:
                yield _document(source, name, name_line, sentences)
            name, name_line, sentences = line.strip(), number, []
    yield _document(source, name, name_line, sentences)


def _unquoted(line: str) -> str:
    """A spreadsheet quotes every cell, or those with quotation marks, which it then doubles."""
    cells = []
    for cell in line.split("\t"):
        quoted = _QUOTED_CELL.fullmatch(cell)
        is_wrapped = quoted and (line.startswith('"') or '""' in quoted.group(1))
        cells.append(cell[1:-1].replace('""', '"') if is_wrapped else cell)
    return "\t".join(cells)


def _document(
    source: Source, name: str | None, name_line: int, sentences: Sequence[_SentenceLine]
) -> Document:
    if not sentences:
        raise source.error(
            f"line {name_line or 1}",
            "expected a document's name with `i <TAB> j <TAB> text` lines under it; the file may "
            "be cut short, or in another format than its name says.",
        )
    links = []
    for index, (line, target, _) in enumerate(sentences):
        if target >= len(sentences):
            raise source.error(
                f"line {line}",
                f"it links to sentence {target}, but the last is {len(sentences) - 1}; correct it, "
                "or see whether the file is cut short.",
            )
        if target > index:
            links.append(Link(index, target))
        elif target != -1:
            source.warn(f"line {line}", f"the link to sentence {target} is not forward; dropped.")
    text, spans, _ = join_units([Unit(sentence.text) for sentence in sentences])
    return Document(id=name or source.stem, text=text, sentences=spans, links=tuple(links))


def write_edtc(document: Document) -> str:
    """The document's name, its sentences, and a blank line."""
    targets = {link.source: link.target for link in document.links or ()}
    lines = [one_line(str(document.id).strip()).replace("<TAB>", " ").strip() or "document"]
    for index, sentence in enumerate(document.sentences or ()):
        lines.append(f"{index} <TAB> {targets.get(index, -1)} <TAB> {one_line(sentence.text)}")
    return "\n".join(lines) + "\n\n"
