"""The words that say what a chain is about."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_MOST_KEYWORDS = 4
_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|[^\W_]+(?:['’&-][^\W_]+)*")
_NOT_PROSE = re.compile(r"https?://\S+|www\.\S+|[\u00ad\u200b\ufeff]")
_SPACE_AFTER_HYPHEN = re.compile(r"-(?<=\w-)\s+")
_CLITIC = re.compile(r"['’](?:s|re|ve|ll|d|m)$", re.IGNORECASE)

_STOP_LIST = """
a about above according across actually after again against ago all almost along already also
although always am among an and another any anyone anything are around as at away back be became
because become been before began being below between both but by came can cannot co come comes corp
could did do does doing done down dr during each earlier either else enough even ever every
everyone everything far few first for from further gave get gets getting give given go goes going
gone gonna got had has have having he her here hers herself him himself his how however i if in inc
including indeed instead into is it its itself just keep kept kind know last later least less let
like likely little lot ltd made make makes making many may maybe me mean might more most mr mrs ms
much must my myself near nearly need neither never new next no nobody none nor not nothing now of
off often oh okay on once one ones only onto or other others our ours out over own per perhaps put
quite rather really right said same say saying says second see seem seemed seems several shall she
should since so some someone something sometimes soon still such take taken takes than that the
their theirs them themselves then there therefore these they thing things think third this those
though three through thus to together told too took toward towards two uh um under unless until up
upon us use used uses using very via want was way we well went were what whatever when where whether
which while who whom whose why will with within without would yeah yes yet you your yours yourself
four five six seven eight nine ten
"""
_STOP_WORDS = frozenset(_STOP_LIST.split())
# These do tie sentences together, which links make use of, but they seldom name a topic.
_WEAK_LIST = """
afterward bad best better big despite furthermore good great hence high large long low meanwhile
moreover nevertheless nonetheless old otherwise short small today tomorrow tonight whereas yesterday
"""


class Word(NamedTuple):
    stem: str
    spelling: str
    is_name: bool


def content_words(sentence: str) -> list[Word]:
    """The sentence's words, without function words and numbers."""
    prose = _NOT_PROSE.sub("", unicodedata.normalize("NFKC", sentence))
    found = _WORD.findall(_SPACE_AFTER_HYPHEN.sub("-", prose))
    words = (_content_word(word, position == 0) for position, word in enumerate(found))
    return [word for word in words if word is not None]


@lru_cache(maxsize=4096)
def _content_word(word: str, is_first: bool) -> Word | None:
    spelling = _CLITIC.sub("", word)
    lower = spelling.lower()
    if lower in _STOP_WORDS or lower.endswith(("n't", "n’t")):
        return None
    if len(lower) < 2 or not any(map(str.isalpha, lower)):
        return None
    return Word(_stem(lower), spelling, not is_first and spelling[0].isupper())


def chain_keywords(
    sentences: Sequence[str], chains: Sequence[Sequence[int]]
) -> list[tuple[str, ...]]:
    """For each chain, the words that run through it and are rare in the rest of the text."""
    words = [content_words(sentence) for sentence in sentences]
    spread = Counter(stem for sentence in words for stem in {word.stem for word in sentence})
    return [_best_words([words[index] for index in chain], spread) for chain in chains]


def _best_words(chain: Sequence[Sequence[Word]], spread: Counter[str]) -> tuple[str, ...]:
    inside = Counter(stem for sentence in chain for stem in {word.stem for word in sentence})
    uses: dict[str, list[Word]] = {}
    for sentence in chain:
        for word in sentence:
            uses.setdefault(word.stem, []).append(word)

    def weight(stem: str) -> float:
        # With no tagger, endings are the sign of a verb or an adverb, and topics are nouns.
        is_name = any(word.is_name for word in uses[stem])
        is_verb = all(word.spelling.endswith(("ed", "ing", "ly")) for word in uses[stem])
        kind = 1.3 if is_name else 0.5 if is_verb or stem in _WEAK_STEMS else 1.0
        return kind * inside[stem] * math.sqrt(inside[stem] / spread[stem])

    def spelling(stem: str) -> str:
        return min((word.spelling for word in uses[stem]), key=lambda s: (s[0].isupper(), len(s)))

    ranked = sorted(uses, key=weight, reverse=True)
    shared = [stem for stem in ranked if inside[stem] > 1][:_MOST_KEYWORDS]
    others = [stem for stem in ranked if inside[stem] == 1]
    return tuple(map(spelling, shared + others[: max(0, _MOST_KEYWORDS - 1 - len(shared))]))


def _stem(word: str) -> str:
    """Enough stemming to match a noun's plural and a verb's regular forms."""
    for ending, replacement in (("ies", "y"), ("ing", ""), ("ed", ""), ("ss", "ss"), ("s", "")):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending) + replacement
            break
    return word.removesuffix("e") if len(word) > 3 else word


_WEAK_STEMS = frozenset(map(_stem, _WEAK_LIST.split()))
