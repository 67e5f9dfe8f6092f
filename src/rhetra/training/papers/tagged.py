"""CoNLL-U's tags and dependencies, as training data for the syntax recipe."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from rhetra.errors import InputError
from rhetra.formats.corpora.gum import is_gum
from rhetra.formats.source import Source
from rhetra.inputs.corpora import find_entries, splits_of
from rhetra.text.encoding import decode, read_bytes
from rhetra.text.positions import is_masked
from rhetra.training.objectives import Data
from rhetra.training.papers.words import plain_text
from rhetra.training.recipe import Recipe


class Sentence(NamedTuple):
    words: tuple[str, ...]
    tags: tuple[str, ...]
    heads: tuple[int, ...]
    """Counted from 1; the root's is 0."""
    relations: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.words)


def gather(path: Path, split: str | None) -> list[Sentence]:
    """From CoNLL-U files, or from a GUM clone without its masked documents."""
    format = None if is_gum(path) else "conllu"
    has_splits = path.is_dir() and splits_of(find_entries(path, None, format))
    sentences = []
    for entry in find_entries(path, split if has_splits else None, format):
        file = entry.path if format else path / "dep" / f"{entry.path.stem}.conllu"
        found = list(_read(Source(decode(read_bytes(file), str(file)), str(file))))
        if not is_masked(" ".join(sentence.text for sentence in found)):
            sentences += found
        elif format:
            raise InputError(
                f"{file} has underscores in place of its words, so nothing can be learned from "
                "it; restore its text with its corpus's script."
            )
    if not sentences:
        raise InputError(f"{path} has no sentences; give CoNLL-U with tags and heads.")
    return sentences


def prepare(recipe: Recipe, data: Data) -> Data:
    # Short sentences recur by chance.
    seen = {sentence.words for sentence in data.train}
    long = [sentence for sentence in data.dev if len(sentence.words) > 4]
    shared = [sentence for sentence in long if sentence.words in seen]
    if 20 * len(shared) > len(long):
        raise InputError(
            f"{len(shared)} sentences, such as {shared[0].text[:60]!r}, are in both train and dev, "
            "which would make dev scores too good; take them out of one."
        )
    return data


def describe(sentences: Sequence[Sentence]) -> dict[str, int]:
    return {"sentences": len(sentences), "words": sum(len(s.words) for s in sentences)}


def to_json(sentence: Sentence) -> Any:
    return sentence


def from_json(columns: Any) -> Sentence:
    return Sentence(*map(tuple, columns))


def _read(source: Source) -> Iterator[Sentence]:
    for is_sentence, lines in groupby(source.lines(), key=lambda line: bool(line[1].strip())):
        rows = [(n, line.split("\t")) for n, line in lines if is_sentence and line[0] != "#"]
        # Multi-word tokens (1-2) and empty nodes (1.1) have no head.
        rows = [(n, row) for n, row in rows if not (len(row) > 7 and {"-", "."} & set(row[0]))]
        for place, (number, row) in enumerate(rows, start=1):
            has_head = len(row) > 7 and row[6].isdecimal() and int(row[6][:9]) <= len(rows)
            if not has_head or row[0].strip() != str(place) or not row[1].strip():
                raise source.error(
                    f"line {number}",
                    f"expected word {place} of a sentence, with its tag in column 4 and its head "
                    "in column 7; the syntax recipe needs CoNLL-U with dependencies.",
                )
        if rows:
            _, words, _, tags, _, _, heads, relations = zip(*(r[:8] for _, r in rows), strict=True)
            yield Sentence(tuple(map(plain_text, words)), tags, tuple(map(int, heads)), relations)
