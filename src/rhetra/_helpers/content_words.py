"""A text's content words, in any script, with no dictionary and no tagger."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from rhetra._helpers.function_words import CHINESE, LATIN_SCRIPT, OTHER_SCRIPTS, latin_language
from rhetra._helpers.scripts import HAN, HIRAGANA, KATAKANA, MARKS, unwrapped
from rhetra._helpers.stems import folded, stem_of

_WORD = re.compile(rf"(?:[^\W\d]\.){{2,}}|\w[\w{MARKS}]*(?:['’&\u200c-]\w[\w{MARKS}]*)*")
_NOT_PROSE = re.compile(r"https?://\S+|www\.\S+|[\u00ad\u200b\ufeff]")
_SPACE_AFTER_HYPHEN = re.compile(r"-(?<=\w-)\s+")
_CLITIC = re.compile(r"['’](?:s|re|ve|ll|d|m)$", re.IGNORECASE)
_ELIDED = re.compile(r"^(?:[cdjlmnst]|qu|un|[adn][ae]?ll)['’]", re.IGNORECASE)
_PERSIAN_VERB = ("می\u200c", "نمی\u200c")
_OTHER_FUNCTION_WORDS = frozenset(map(folded, OTHER_SCRIPTS))
# Japanese writes its endings and particles in hiragana, which so part its words.
_UNSPACED_RUN = re.compile(f"[{HAN}]+|[{KATAKANA}]+|([{HIRAGANA}]+)")
_CHINESE_FUNCTION_WORD = re.compile("|".join(CHINESE))
_HAN = re.compile(f"[{HAN}]")
_SAMPLE = 2000
"""The words that a text's language is told from."""


class ContentWord(NamedTuple):
    """One use of a content word. Uses with the same stem count as the same word.

    In Chinese characters, each pair of neighbours stands for a word.
    """

    stem: str
    spelling: str
    is_name: bool
    is_noun: bool = False
    """Whether its capital shows that it is one, as in German."""
    run: str = ""
    """For Chinese characters, all those between the function words and marks around them."""


def content_words(sentence: str) -> list[ContentWord]:
    """An English sentence's words, without function words and numbers."""
    return _without_function_words(_all_words(sentence), "English")


def content_words_of_each(units: Sequence[str]) -> list[list[ContentWord]]:
    """For the sentences or EDUs of one text, which together show its language."""
    words = [_all_words(unit) for unit in units]
    language = latin_language(map(str.lower, islice(chain.from_iterable(words), _SAMPLE)))
    return [_without_function_words(own, language) for own in words]


def _all_words(sentence: str) -> list[str]:
    prose = _NOT_PROSE.sub("", unicodedata.normalize("NFKC", unwrapped(sentence)))
    prose = _SPACE_AFTER_HYPHEN.sub("-", prose).replace("_", " ")
    if not prose.isascii():
        prose = _UNSPACED_RUN.sub(lambda run: " " if run[1] else f" {run[0]} ", prose)
        prose = _CHINESE_FUNCTION_WORD.sub(" ", prose)
    return _WORD.findall(prose)


def _without_function_words(words: Sequence[str], language: str) -> list[ContentWord]:
    found: list[ContentWord] = []
    for position, word in enumerate(words):
        if not word.isascii() and _HAN.match(word):
            found += _character_pairs(word)
        elif content := _content_word(word, position == 0, language):
            found.append(content)
    return found


def _character_pairs(run: str) -> Iterator[ContentWord]:
    for start in range(max(1, len(run) - 1)):
        pair = run[start : start + 2]
        yield ContentWord(pair, pair, is_name=False, run=run)


def _is_other_function_word(word: str) -> bool:
    without_and = word.removeprefix("و")  # Arabic joins it to the next word
    return bool(_OTHER_FUNCTION_WORDS & {word, without_and}) or word.startswith(_PERSIAN_VERB)


@lru_cache(maxsize=4096)
def _content_word(word: str, is_first: bool, language: str) -> ContentWord | None:
    spelling = (_ELIDED if language in ("French", "Italian") else _CLITIC).sub("", word)
    plain = folded(spelling)
    if plain in LATIN_SCRIPT[language] or plain.endswith(("n't", "n’t")):
        return None
    if not plain.isascii() and _is_other_function_word(plain):
        return None
    if len(plain) < 2 or not any(map(str.isalpha, plain)):
        return None
    stem, has_capital = stem_of(plain, language), not is_first and spelling[0].isupper()
    if language == "German":
        return ContentWord(stem, spelling, is_name=False, is_noun=has_capital)
    return ContentWord(stem, spelling, is_name=has_capital)
