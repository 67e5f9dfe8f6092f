"""The entities that GUM marks in its CoNLL-U files, in the `Entity=` notation of CorefUD."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rhetra.formats.conllu import TokenizedText, WordLine, tokenized_texts
from rhetra.formats.source import Source
from rhetra.text.encoding import read_text

_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]+)")
# "(3-person-…" opens a mention of entity 3, "3)" closes it, and "(3-person-…)" does both.
_BRACKET = re.compile(r"\((?P<opens>[^-()]+)[^()]*(?P<alone>\))?|(?P<closes>[^()]+)\)")


class Mention(NamedTuple):
    """A phrase that refers to an entity, by its offsets in the raw text."""

    entity: str
    start: int
    end: int
    head_start: int
    head_end: int
    """The head is a word, or all the words of a name."""
    tag: str
    """The head's part of speech."""


class _Word(NamedTuple):
    start: int
    end: int
    line: WordLine


def read_mentions(path: Path) -> list[Mention]:
    """Those of the file's first document, in the order in which they end."""
    source = Source(read_text(path), str(path))
    mentions = []
    for words in _sentences(next(tokenized_texts(source))):
        opened: dict[str, list[int]] = defaultdict(list)
        for index, word in enumerate(words):
            for bracket in _BRACKET.finditer("".join(_ENTITY.findall(word.line.misc))):
                entity = bracket["opens"] or bracket["closes"]
                if bracket["opens"]:
                    opened[entity].append(index)
                # A mention that began in an earlier sentence is no phrase, and is left out.
                if (bracket["closes"] or bracket["alone"]) and opened[entity]:
                    mentions.append(_mention(entity, words[opened[entity].pop() : index + 1]))
    return mentions


def _sentences(text: TokenizedText) -> Iterator[list[_Word]]:
    words: list[_Word] = []
    for token in text.tokens:
        if token.opens_sentence and words:
            yield words
            words = []
        starts = token.word_starts()
        words += map(_Word, starts, [*starts[1:], token.end], token.words)
    yield words


def _mention(entity: str, words: Sequence[_Word]) -> Mention:
    ids = {word.line.id for word in words}
    roots = (w for w in words if w.line.head not in ids and w.line.upos != "PUNCT")
    head = next(roots, words[-1])
    name = (w for w in words if w.line.head == head.line.id and w.line.deprel.startswith("flat"))
    head_end = max(word.end for word in (head, *name))
    return Mention(entity, words[0].start, words[-1].end, head.start, head_end, head.line.upos)
