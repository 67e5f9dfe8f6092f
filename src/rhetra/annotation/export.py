"""Writing annotated documents, with the topic objects and events that people marked in them."""

import csv
import io
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rhetra._helpers.files import open_whole, write_whole
from rhetra.annotation.results import Mark
from rhetra.document import Document
from rhetra.errors import RhetraWarning
from rhetra.formats.assembly import one_line
from rhetra.formats.edu_table import FORMULA_STARTS
from rhetra.formats.json_format import dump_json, to_dict
from rhetra.formats.losses import encodable
from rhetra.formats.registry import FORMATS, choose_format
from rhetra.formats.writing import Writer, write_file

SUFFIXES = (".jsonl", ".json", ".tsv")
_COLUMNS = ("document", "annotator", "sentence", "kind", "text", "start", "end")


def topics_file(path: Path) -> Path:
    return path.with_suffix(".topics.csv")


def export(
    documents: Sequence[Document], marks: Mapping[str | None, Sequence[Mark]], path: Path
) -> None:
    """Our JSON holds the topics itself. Beside a .tsv, which cannot, they go in a table."""
    format = choose_format(path, None)
    if format is FORMATS["tsv"]:
        writer = Writer(format)
        write_file(documents, path, writer)
        writer.report_losses()
        # An earlier export's table must not be left to pass for this one's.
        if any(marks.values()) or topics_file(path).exists():
            write_whole(topics_file(path), _topic_table(documents, marks))
        if any(marks.values()):
            warnings.warn(
                f".tsv cannot hold topic objects and events, so they are in {topics_file(path)}.",
                RhetraWarning,
                stacklevel=2,
            )
        return
    with open_whole(path) as stream:
        for document in documents:
            table = to_dict(document)
            if document.id in marks:
                table["topics"] = [_record(document, mark) for mark in marks[document.id]]
            stream.write(f"{dump_json(table)}\n".encode())


def _record(document: Document, mark: Mark) -> dict[str, Any]:
    """Offsets are into the document's text, as they are everywhere in our JSON."""
    sentence, topic = (document.sentences or ())[mark.sentence], mark.topic
    start, end = (None if at is None else sentence.start + at for at in (topic.start, topic.end))
    return {
        "annotator": mark.annotator,
        "sentence": mark.sentence,
        "kind": topic.kind,
        "text": topic.implied or document.text[start:end],
        "start": start,
        "end": end,
    }


def _topic_table(
    documents: Sequence[Document], marks: Mapping[str | None, Sequence[Mark]]
) -> bytes:
    """Offsets are into the sentence, as its line in the .tsv has it."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(_COLUMNS)
    for document in documents:
        for annotator, index, topic in marks.get(document.id, ()):
            sentence = (document.sentences or ())[index].text
            text = one_line(topic.implied or sentence[topic.start : topic.end])
            offsets = [at and len(one_line(sentence[:at])) for at in (topic.start, topic.end)]
            row = [document.id, annotator, index, topic.kind, text, *offsets]
            writer.writerow(map(_cell, row))
    return output.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(FORMULA_STARTS) + encodable(value)
