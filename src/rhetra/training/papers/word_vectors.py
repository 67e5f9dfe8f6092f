"""A vocabulary of whole words, and their vectors."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from rhetra.errors import FormatError, InputError
from rhetra.training.recipes.keys import WordSettings

_DIGIT = re.compile(r"\d")


def _key(word: str) -> str:
    return _DIGIT.sub("0", word.lower())


class Vocabulary(NamedTuple):
    """The words that have vectors of their own; `vectors` holds those read from a file."""

    words: list[str]
    width: int
    vectors: Tensor | None = None


def build_vocabulary(settings: WordSettings, words: Iterable[str]) -> Vocabulary:
    """The words seen twice; or, of a file of vectors, its first ones and those seen at all."""
    counts = Counter(map(_key, words))
    if not settings.vectors:
        return Vocabulary(
            sorted(w for w, count in counts.items() if count > 1), settings.word_width
        )
    found = _read_vectors(Path(settings.vectors), settings.vector_words, counts.keys())
    vectors = torch.from_numpy(np.stack(list(found.values())))
    return Vocabulary(list(found), vectors.size(1), vectors / vectors.std().clamp(min=1e-6))


def _read_vectors(path: Path, first: int, wanted: Iterable[str]) -> dict[str, np.ndarray]:
    """GloVe's text format; word2vec's and fastText's differ only by a heading."""
    if not path.is_file():
        raise InputError(f"{path}: no such file; give word vectors in GloVe's text format.")
    found: dict[str, np.ndarray] = {}
    wanted, width = set(wanted), 0
    with path.open("rb") as lines:
        for number, raw in enumerate(lines, start=1):
            line = raw.decode("utf-8-sig", "replace").rstrip().replace("\t", " ")
            if not line or (number == 1 and re.fullmatch(r"\d+ \d+", line)):
                continue
            width = width or line.count(" ")
            key = _key(line.partition(" ")[0])
            if key in found or (len(found) >= first and key not in wanted):
                continue
            word, *values = line.rsplit(" ", width)  # a few of GloVe's "words" hold spaces
            try:
                vector = np.array(values, dtype=np.float32)
                if not 0 < len(vector) == width or not np.isfinite(vector).all():
                    raise ValueError
            except ValueError:
                raise FormatError(
                    f"{path}, line {number}: expected a word and {width or 'its'} numbers, but "
                    f"found {line[:40]!r}; give word vectors in GloVe's text format, in UTF-8."
                ) from None
            found.setdefault(_key(word), vector)
    if wanted.isdisjoint(found):
        raise InputError(f"{path} has no word of the training data; give vectors of its language.")
    return found


class WordEmbedding(nn.Module):
    """Row 0 stands for every unknown word. Vectors from a file stay as they are."""

    def __init__(self, settings: WordSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.width = vocabulary.width
        self._rows = {word: row for row, word in enumerate(vocabulary.words, start=1)}
        self.table = nn.Embedding(len(self._rows) + 1, self.width)
        if vocabulary.vectors is not None:
            self.table.weight.data = nn.functional.pad(vocabulary.vectors, (0, 0, 1, 0))
        self.table.requires_grad_(not settings.vectors)

    def forward(self, words: Sequence[str]) -> Tensor:
        rows = [self._rows.get(_key(word), 0) for word in words]
        vectors: Tensor = self.table(torch.tensor(rows, device=self.table.weight.device))
        return vectors
