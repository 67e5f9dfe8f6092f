"""Where a file becomes documents: a treebank file's, a table's rows, or one text."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from rhetra._helpers.files import unpacked_name
from rhetra.document import Document
from rhetra.errors import FormatError, InputError, RhetraWarning
from rhetra.formats.corpora.gum import read_gum_documents
from rhetra.formats.corpora.rst_dt import read_rst_dt_document
from rhetra.formats.json_format import from_dict
from rhetra.formats.reading import read_file
from rhetra.formats.registry import FORMATS, format_of
from rhetra.formats.writing import safe_name
from rhetra.inputs.contents import read_contents
from rhetra.inputs.files import InputFile
from rhetra.inputs.options import InputOptions
from rhetra.inputs.request import Request
from rhetra.inputs.tables.kinds import read_records, table_kind
from rhetra.inputs.tables.records import Fields, Record, id_of, text_of


class Item(NamedTuple):
    """One document of a corpus, with where it came from."""

    request: Request
    source: str
    """What a message calls it."""
    place: Path
    """Its path in an output folder, without a suffix."""
    size: float
    """How many of its file's bytes it stands for."""
    other_ids: tuple[str, ...] = ()
    """Where its id is its file's, that file's `other_ids`."""
    is_numbered: bool = False
    """Whether its id was made from its place in a table."""
    split: str | None = None

    @property
    def document(self) -> Document:
        """With whatever layers its file has."""
        stored = self.request.stored
        return Document(text=self.request.text, id=self.request.id) if stored is None else stored


def read_items(file: InputFile, options: InputOptions) -> Iterator[Item | FormatError | InputError]:
    """Each of a file's documents, or what is wrong with it."""
    try:
        if file.layout is not None or options.wanted == "treebank":
            yield from _treebank_items(file, options)
        elif table_kind(file.path, options.fields, options.format):
            yield from _table_items(file, options)
        elif _treebank_format(file, options):
            yield from _treebank_items(file, options)
        else:
            yield _text_item(file, options)
    except (FormatError, InputError) as error:
        yield error


def _text_item(file: InputFile, options: InputOptions) -> Item:
    id = None if file.path is None else file.id
    request = _request(replace(read_contents(file, options), id=id), options)
    place = file.folder / file.stem
    return Item(request, file.name, place, file.size, file.other_ids, split=file.split)


def _treebank_format(file: InputFile, options: InputOptions) -> str | None:
    if options.format is not None:
        return options.format if options.format in FORMATS else None
    format = None if file.path is None else format_of(unpacked_name(file.path))
    return None if format is None else format.name


def _treebank_items(file: InputFile, options: InputOptions) -> Iterator[Item]:
    documents = _read_treebank_file(file, options)
    if _treebank_format(file, options) == "edus":  # they are all that such a file holds
        options = replace(options, keep_units=True)
    for document in documents:
        # A file's only document is named after the file, and one of several after its id.
        is_alone = len(documents) == 1 or document.id is None
        yield Item(
            _request(document, options),
            file.name,
            file.folder / (file.stem if is_alone else safe_name(str(document.id))),
            file.size / len(documents),
            file.other_ids if document.id == file.id else (),
            split=file.split,
        )


def _read_treebank_file(file: InputFile, options: InputOptions) -> list[Document]:
    if file.path is not None and file.layout == "gum":
        return read_gum_documents(file.path, options.encoding)
    if file.path is not None and file.layout == "rst-dt":
        return [read_rst_dt_document(file.path, options.encoding)]
    try:
        return read_file(file.path, options.format, options.encoding, file.id)
    except FormatError as error:
        may_be_table = options.wanted != "treebank" and table_kind(file.path, Fields("text"))
        if may_be_table and f"{file.name}, line 1:" in str(error):
            raise FormatError(f"{error} For a table of texts, give --text-field.") from None
        raise


def _request(stored: Document, options: InputOptions) -> Request:
    request = Request(stored.text, stored.id, options.paragraphs, stored=stored)
    source_format = None if stored.extras is None else stored.extras.format
    if source_format in ("tok", "conllu") and options.paragraphs == "auto":
        # Their text is tokens, among which "#" and "-" are no Markdown.
        request = request._replace(paragraphs=stored.paragraphs or "none")
    if source_format == "conllu":  # its heads are numbered within its sentences
        request = request._replace(sentences=stored.sentences)
    if options.keep_units:
        return request._replace(sentences=stored.sentences, edus=stored.edus)
    return request


def _table_items(file: InputFile, options: InputOptions) -> Iterator[Item | InputError]:
    size, done = file.size, 0.0
    is_empty, has_warned = True, False
    for record in read_records(
        file.path, options.fields, options.format, options.encoding, options.max_length
    ):
        is_empty = False
        if isinstance(record, InputError):
            yield record
            continue
        try:
            item = _row_item(record, file, options, (record.fraction - done) * size)
        except (FormatError, InputError) as error:
            yield InputError(f"{record.place}: {error}")
            continue
        if item.is_numbered and options.fields.id is not None and not has_warned:
            has_warned = True
            _warn(
                f"{record.place}: there is no {options.fields.id!r}, so this text's id is "
                f"{item.request.id!r}; others without one are named likewise."
            )
        done = record.fraction
        yield item
    if is_empty and not file.is_in_folder:  # among others, it is a shard that got no rows
        _warn(f"{file.name}: the table has no rows.")


def _row_item(record: Record, file: InputFile, options: InputOptions, size: float) -> Item:
    id, is_numbered, other_ids = id_of(record.id), False, list[str]()
    if record.text is record.whole.get("text") and _is_a_document(record.whole, options):
        request = _request(replace(from_dict(dict(record.whole)), id=id), options)
    else:
        if is_numbered := id is None:
            id = f"{file.id}:{record.number}"
            other_ids = [f"{other}:{record.number}" for other in file.other_ids]
        request = Request(text_of(record.text), id, options.paragraphs)
    name = safe_name(id) if id and not is_numbered else f"{file.stem}-{record.number}"
    place = file.folder / name
    return Item(request, record.place, place, size, tuple(other_ids), is_numbered, file.split)


def _is_a_document(row: Mapping[str, Any], options: InputOptions) -> bool:
    """A line of our JSON. One that a program wrote may lack "format", and has units as offsets."""
    if row.get("format") == "rhetra":
        return True
    sentences = row.get("sentences")
    has_offsets = isinstance(sentences, list) and any(
        isinstance(unit, dict) and {"start", "end"} <= unit.keys() for unit in sentences[:1]
    )
    return options.keep_units and ("edus" in row or has_offsets)


def _warn(message: str) -> None:
    warnings.warn(message, RhetraWarning, stacklevel=2)
