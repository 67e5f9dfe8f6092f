"""CoNLL-U's tags and dependencies, as training data for the syntax recipe."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rhetra.errors import InputError
from rhetra.formats.conllu import read_sentences
from rhetra.formats.corpora.gum import gum_words_file, is_gum
from rhetra.formats.source import Source
from rhetra.inputs.corpus import Corpus, CorpusReader
from rhetra.text.encoding import read_text
from rhetra.text.positions import is_masked
from rhetra.training.core.objectives import TrainingData
from rhetra.training.data.sides import files_for
from rhetra.training.data.words import plain_text
from rhetra.training.recipes.keys import Recipe


class TaggedSentence(NamedTuple):
    """A sentence's words, with the tag, head and relation of each."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    heads: tuple[int, ...]
    """Counted from 1; the root's is 0."""
    relations: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.words)


def gather(path: Path, split: str | None, encoding: str | None = None) -> list[TaggedSentence]:
    """From CoNLL-U files, or from a GUM clone without its masked documents."""
    format = None if is_gum(path) else "conllu"
    reader = CorpusReader(Corpus(path, format=format), wanted="treebank")
    sentences = []
    for listed in files_for(split, path, reader):
        assert listed.path is not None
        file = listed.path if format else gum_words_file(listed.path)
        found = list(_read(Source(read_text(file, encoding), str(file))))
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


def prepare(recipe: Recipe, data: TrainingData) -> TrainingData:
    """Refuse a dev set of which more than one sentence in twenty is also in train."""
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


def describe(sentences: Sequence[TaggedSentence]) -> dict[str, int]:
    """The counts that go into a model's card."""
    return {"sentences": len(sentences), "words": sum(len(s.words) for s in sentences)}


def to_json(sentence: TaggedSentence) -> Any:
    """As a run stores it: its four columns."""
    return sentence


def from_json(columns: Any) -> TaggedSentence:
    """The inverse of `to_json`."""
    return TaggedSentence(*map(tuple, columns))


def _read(source: Source) -> Iterator[TaggedSentence]:
    for words in read_sentences(source):
        for place, word in enumerate(words, start=1):
            has_head = word.head.isdecimal() and int(word.head[:9]) <= len(words)
            if not has_head or word.id != str(place):
                raise source.error(
                    f"line {word.line}",
                    f"expected word {place} of a sentence, with its tag in column 4 and its head "
                    "in column 7; the syntax recipe needs CoNLL-U with dependencies.",
                )
        yield TaggedSentence(
            words=tuple(plain_text(word.form) for word in words),
            tags=tuple(word.upos for word in words),
            heads=tuple(int(word.head) for word in words),
            relations=tuple(word.deprel for word in words),
        )
