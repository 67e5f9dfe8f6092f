"""Writing annotated documents, with the topic objects and events that people marked in them."""

import csv
import io
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rhetra._helpers.files import open_whole, write_whole
from rhetra.annotation.results import Mark
from rhetra.document import Document, TopicMark
from rhetra.errors import RhetraWarning
from rhetra.formats.assembly import one_line
from rhetra.formats.edu_table import FORMULA_STARTS
from rhetra.formats.json_format import write_jsonl
from rhetra.formats.losses import encodable
from rhetra.formats.registry import choose_format
from rhetra.formats.writing import Writer, is_folder, write_file, write_folder

SUFFIXES = (".jsonl", ".json", ".tsv")
TREE_FORMATS = ("rs3", "rs4", "dis", "rsd")
_COLUMNS = ("document", "annotator", "sentence", "kind", "text", "start", "end")


def topics_file(path: Path) -> Path:
    """Where the topics go, beside an export that cannot hold them."""
    return path.with_suffix(".topics.csv")


def export(
    documents: Sequence[Document], marks: Mapping[str | None, Sequence[Mark]], path: Path
) -> None:
    """Our JSON holds the topics itself. Beside a .tsv, which cannot, they go in a table."""
    format = choose_format(path, None)
    marked = [_with_marks(document, marks.get(document.id)) for document in documents]
    if format.holds_everything:
        with open_whole(path) as stream:
            for document in marked:
                stream.write(write_jsonl(document).encode())
        return
    writer = Writer(format)
    write_file((replace(document, topics=None) for document in marked), path, writer)
    writer.report_losses()
    has_topics = any(document.topics for document in marked)
    # An earlier export's table must not be left to pass for this one's.
    if has_topics or topics_file(path).exists():
        write_whole(topics_file(path), _topic_table(marked))
    if has_topics:
        warnings.warn(
            f".{format.name} cannot hold topic objects and events, "
            f"so they are in {topics_file(path)}.",
            RhetraWarning,
            stacklevel=2,
        )


def export_trees(documents: Sequence[Document], path: Path, format: str) -> None:
    """A file, or a folder with one for each document."""
    writer = Writer(choose_format(None, format))
    # No treebank format holds these, and a warning about them would hide those that matter.
    trees = (replace(d, sentences=None, sections=None, pages=None, topics=None) for d in documents)
    (write_folder if is_folder(path) else write_file)(trees, path, writer)
    writer.report_losses()


def _with_marks(document: Document, marks: Sequence[Mark] | None) -> Document:
    """The document with these marks, after any topics that it came with."""
    if marks is None:
        return document
    topics = [*(document.topics or ()), *(_topic(document, mark) for mark in marks)]
    return replace(document, topics=tuple(dict.fromkeys(topics)))


def _topic(document: Document, mark: Mark) -> TopicMark:
    """Offsets are into the document's text, as they are everywhere in our JSON."""
    sentence, topic = (document.sentences or ())[mark.sentence], mark.topic
    start, end = (None if at is None else sentence.start + at for at in (topic.start, topic.end))
    text = topic.implied or document.text[start:end]
    return TopicMark(mark.annotator, mark.sentence, topic.kind, text, start, end)


def _topic_table(documents: Sequence[Document]) -> bytes:
    """Offsets are into the sentence, as its line in the .tsv has it."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(_COLUMNS)
    for document in documents:
        for topic in document.topics or ():
            sentence = (document.sentences or ())[topic.sentence]
            offsets = [
                None if at is None else len(one_line(document.text[sentence.start : at]))
                for at in (topic.start, topic.end)
            ]
            row = [document.id, topic.annotator, topic.sentence, topic.kind, one_line(topic.text)]
            writer.writerow(map(_cell, [*row, *offsets]))
    return output.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith(FORMULA_STARTS):  # a spreadsheet would run it
        value = f"'{value}"
    return encodable(value)
