"""A .rels file's pairs, placed in the texts of the .conllu or .tok that lies beside it."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rhetra._helpers.files import unpacked_name
from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.formats.conllu_writer import tokens_of
from rhetra.formats.reading import read_file, read_source
from rhetra.formats.rels_table import GivenPair, RelsTable, WordRuns, read_rels_table
from rhetra.formats.source import Source
from rhetra.span import Span, trimmed_span
from rhetra.text.positions import is_masked

# CoNLL-U comes first, for it has the sentences.
_TEXT_SUFFIXES = (".conllu", ".conllu.gz", ".tok", ".tok.gz")


class Pair(NamedTuple):
    """Two related units. A discontinuous one has several spans."""

    dependent: tuple[Span, ...]
    head: tuple[Span, ...]


class PairedText(NamedTuple):
    """A document, and its pairs by their lines in the .rels file."""

    document: Document
    pairs: dict[int, Pair]


class _Word(NamedTuple):
    form: str
    start: int
    end: int
    token_start: int


def is_rels(path: str | os.PathLike[str]) -> bool:
    return Path(path).name.lower().removesuffix(".gz").endswith(".rels")


def read_table(path: Path, encoding: str | None = None) -> RelsTable:
    return read_rels_table(read_source(path, encoding))


def text_files(path: Path) -> list[Path]:
    """The files that may hold a .rels file's texts, the best first."""
    return [unpacked_name(path).with_suffix(suffix) for suffix in _TEXT_SUFFIXES]


def read_texts(path: Path, table: RelsTable, encoding: str | None = None) -> list[PairedText]:
    """The documents that have pairs."""
    by_document = defaultdict(list)
    for pair in table.pairs():
        by_document[pair.document].append(pair)
    text_file = next(filter(Path.is_file, text_files(path)), None)
    if text_file is None:
        stem = unpacked_name(path).stem
        raise InputError(
            f"{path}: its pairs point into a text; put {stem}.conllu or {stem}.tok beside it."
        )
    documents = defaultdict(list)
    for document in read_file(text_file, encoding=encoding):
        documents[document.id].append(document)
    texts = []
    for name, pairs in by_document.items():
        if len(documents[name]) != 1:
            raise table.source.error(
                f"line {pairs[0].line}",
                f"{text_file} has {len(documents[name])} documents named {name!r}; give it one, "
                "under a line `# newdoc id = ` with that name.",
            )
        texts.append(_place(documents[name][0], pairs, table.source, text_file))
    return texts


def _place(
    document: Document, pairs: Sequence[GivenPair], source: Source, text_file: Path
) -> PairedText:
    words = _words(document)
    for pair in pairs:
        if (last := max(run.stop for unit in pair.units for run in unit)) > len(words):
            raise source.error(
                f"line {pair.line}",
                f"there is no word {last} in {pair.document!r}, which has {len(words)} in "
                f"{text_file}; give the text that the pairs were numbered in.",
            )
    if differing := [pair for pair in pairs if not _is_spelled_alike(pair, words)]:
        source.warn(
            f"line {differing[0].line}",
            f"the words of {len(differing)} of the pairs of {document.id!r} are not those that "
            f"{text_file} has at their numbers; the numbers are followed.",
        )
    if is_masked(document.text):
        source.warn(
            f"line {pairs[0].line}",
            f"{document.id!r} has underscores in place of its words, so its labels are guesses; "
            "restore its text.",
        )
    placed = {}
    for pair in pairs:
        first, second = (_spans(document.text, words, unit) for unit in pair.units)
        placed[pair.line] = Pair(first, second) if pair.first_depends else Pair(second, first)
    return PairedText(document, placed)


def _words(document: Document) -> list[_Word]:
    words = []
    for token in tokens_of(document):
        starts = token.word_starts()
        for word, start, end in zip(token.words, starts, [*starts[1:], token.end], strict=True):
            words.append(_Word(word.form, start, end, token.start))
    return words


def _spans(text: str, words: Sequence[_Word], unit: WordRuns) -> tuple[Span, ...]:
    spans = []
    for run in unit:
        first, last = words[run[0]], words[run[-1]]
        # The "a" of Portuguese "da" has no letters of its own.
        start = first.start if first.start < last.end else first.token_start
        spans.append(trimmed_span(text, start, last.end))
    return tuple(spans)


def _is_spelled_alike(pair: GivenPair, words: Sequence[_Word]) -> bool:
    """Only letters and digits are compared, since spreadsheets change quotation marks."""
    for unit, stated in zip(pair.units, pair.texts, strict=True):
        found = "".join(words[index].form for run in unit for index in run)
        if stated and list(filter(str.isalnum, stated)) != list(filter(str.isalnum, found)):
            return False
    return True
