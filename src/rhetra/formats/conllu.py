"""Reading words with EDU starts: CoNLL-U as GUM and DISRPT write it, and DISRPT's .tok."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rhetra.document import Document
from rhetra.formats.source import Source
from rhetra.span import spans_from_starts

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id)?\s*(?:=\s*(.*))?$")
_NEW_PARAGRAPH = re.compile(r"#\s*newpar(?:\s|$)")
_EDU_START = re.compile(r"(?:^|\|)(?:Discourse=|Seg=B-seg|BeginSeg=Yes)", re.IGNORECASE)
_WORD_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")


@dataclass
class _Builder:
    """One document's raw text, rebuilt word by word."""

    id: str | None
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    starts: dict[str, list[int]] = field(default_factory=dict)
    pending: set[str] = field(default_factory=set)
    gap: str = ""

    def add(self, form: str, space_after: bool) -> None:
        if self.pieces and "paragraphs" in self.pending:
            self.gap = "\n\n"
        for layer in self.pending:
            self.starts.setdefault(layer, []).append(self.length + len(self.gap))
        self.pending.clear()
        self.pieces += [self.gap, form]
        self.length += len(self.gap) + len(form)
        self.gap = " " if space_after else ""

    def build(self, has_sentences: bool) -> Document:
        text = "".join(self.pieces)
        if has_sentences:
            self.starts.setdefault("sentences", [])
        else:
            self.starts.pop("sentences", None)
        layers = {
            layer: spans_from_starts(text, sorted({0, *starts}))
            for layer, starts in self.starts.items()
        }
        return Document(
            id=self.id,
            text=text,
            paragraphs=layers.get("paragraphs"),
            sentences=layers.get("sentences"),
            edus=layers.get("edus"),
        )


def read_tok(source: Source) -> Iterator[Document]:
    return read_conllu(source, has_sentences=False)


def read_conllu(source: Source, has_sentences: bool = True) -> Iterator[Document]:
    """Documents with raw text: `SpaceAfter=No` is honoured, and `# newpar` is a blank line."""
    builder = _Builder(source.stem)
    last_part, space_after_parts = 0, True
    ends_in_comment = False
    for number, line in source.lines():
        ends_in_comment = line.startswith("#") if line.strip() else ends_in_comment
        if new_document := _NEW_DOCUMENT.match(line.strip()):
            if builder.pieces:
                yield builder.build(has_sentences)
            builder, last_part = _Builder(new_document.group(1) or source.stem), 0
        elif _NEW_PARAGRAPH.match(line):
            builder.pending.add("paragraphs")
        elif not line.strip():
            builder.pending.add("sentences")
            last_part = 0
        elif not line.startswith("#"):
            columns = line.split("\t")
            word_id = _WORD_ID.fullmatch(columns[0].strip())
            if len(columns) < 10 or word_id is None or not columns[1].strip():
                raise source.error(
                    f"line {number}",
                    "expected a word's number, its form and eight more columns, with tabs "
                    f"between them, but found {line[:40]!r}.",
                )
            space_after = "SpaceAfter=No" not in columns[9]
            if word_id.group(2) == "-":  # a multi-word token: its parts follow
                last_part, space_after_parts = int(word_id.group(3)), space_after
            elif word_id.group(2) is None:
                if _EDU_START.search(columns[9]):
                    builder.pending.add("edus")
                if int(word_id.group(1)) <= last_part:
                    space_after = space_after_parts and int(word_id.group(1)) == last_part
                builder.add(columns[1].strip(), space_after)
    if not builder.pieces or ends_in_comment:
        raise source.error(
            source.line_at(len(source.text)), "words should follow here; is the file cut short?"
        )
    yield builder.build(has_sentences)
