"""The words that say what a chain is about."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

# These are judgements, with no fit to data on record.
_MOST_KEYWORDS = 4
_LEAST_KEYWORDS = 3
_NAME_WEIGHT = 1.3
_WEAK_WEIGHT = 0.5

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


class ContentWord(NamedTuple):
    """One use of a content word. Uses with the same stem count as the same word."""

    stem: str
    spelling: str
    is_name: bool


def content_words(sentence: str) -> list[ContentWord]:
    """The sentence's words, without function words and numbers."""
    prose = _NOT_PROSE.sub("", unicodedata.normalize("NFKC", sentence))
    found = _WORD.findall(_SPACE_AFTER_HYPHEN.sub("-", prose))
    words = (_content_word(word, position == 0) for position, word in enumerate(found))
    return [word for word in words if word is not None]


@lru_cache(maxsize=4096)
def _content_word(word: str, is_first: bool) -> ContentWord | None:
    spelling = _CLITIC.sub("", word)
    lower = spelling.lower()
    if lower in _STOP_WORDS or lower.endswith(("n't", "n’t")):
        return None
    if len(lower) < 2 or not any(map(str.isalpha, lower)):
        return None
    return ContentWord(_stem(lower), spelling, not is_first and spelling[0].isupper())


def chain_keywords(
    sentences: Sequence[str], chains: Sequence[Sequence[int]]
) -> list[tuple[str, ...]]:
    """For each chain, the words that run through it and are rare in the rest of the text."""
    words = [content_words(sentence) for sentence in sentences]
    in_text = _sentence_counts(words)
    return [_best_words([words[index] for index in chain], in_text) for chain in chains]


def _sentence_counts(sentences: Sequence[Sequence[ContentWord]]) -> Counter[str]:
    """For each stem, the number of sentences that have it."""
    return Counter(stem for sentence in sentences for stem in {word.stem for word in sentence})


def _best_words(chain: Sequence[Sequence[ContentWord]], in_text: Counter[str]) -> tuple[str, ...]:
    """Words that several of the chain's sentences share; others only to make up the number."""
    in_chain = _sentence_counts(chain)
    uses: dict[str, list[ContentWord]] = {}
    for sentence in chain:
        for word in sentence:
            uses.setdefault(word.stem, []).append(word)

    def weight(stem: str) -> float:
        share_in_chain = in_chain[stem] / in_text[stem]
        return _topic_weight(uses[stem]) * in_chain[stem] * math.sqrt(share_in_chain)

    def spelling(stem: str) -> str:
        """The shortest, and in lower case if it is ever written so."""
        spellings = (word.spelling for word in uses[stem])
        return min(spellings, key=lambda written: (written[0].isupper(), len(written)))

    ranked = sorted(uses, key=weight, reverse=True)
    shared = [stem for stem in ranked if in_chain[stem] > 1][:_MOST_KEYWORDS]
    others = [stem for stem in ranked if in_chain[stem] == 1]
    missing = max(0, _LEAST_KEYWORDS - len(shared))
    return tuple(spelling(stem) for stem in shared + others[:missing])


def _topic_weight(uses: Sequence[ContentWord]) -> float:
    """How fit a word of this kind is to name a topic."""
    if any(word.is_name for word in uses):
        return _NAME_WEIGHT
    # With no tagger, endings are the sign of a verb or an adverb, and topics are nouns.
    is_verb = all(word.spelling.endswith(("ed", "ing", "ly")) for word in uses)
    if is_verb or uses[0].stem in _WEAK_STEMS:
        return _WEAK_WEIGHT
    return 1.0


def _stem(word: str) -> str:
    """Enough stemming to match a noun's plural and a verb's regular forms."""
    for ending, replacement in (("ies", "y"), ("ing", ""), ("ed", ""), ("ss", "ss"), ("s", "")):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending) + replacement
            break
    return word.removesuffix("e") if len(word) > 3 else word


_WEAK_STEMS = frozenset(map(_stem, _WEAK_LIST.split()))
