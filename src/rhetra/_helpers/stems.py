"""Enough stemming to match a noun's cases and plural, and an English verb's regular forms."""

import re

_VARIANTS = str.maketrans("ёάέήίόύώϊϋΐΰيىكأإآةँ", "еαεηιουωιυιυییکاااهं")
_VOWEL_POINTS = re.compile("[\u0301\u0591-\u05c7\u0640\u064b-\u065f\u0670]")
_AFFIXES = re.compile(
    r"(?<=[а-я]{3})(?:[аяыи]ми|[ое]го|[ое]му|[аяоеыи][мх]|[ое]в|[аеиоуыэюяйь]{1,3})$"
    r"|(?<=[α-ω]{3})(?:ων|[αεηιουω]{1,2}ς?)$"
    r"|^(?:[وبفک]?ال|لل)(?=..)|\u200c(?:ها|های|هایی|ای|ی)$|(?<=[\u0620-\u06ff]{3})(?:های?|ات|ی)$"
    r"|(?<=[\u0900-\u097f]{2})(?:ियों|ियां|ाओं|ाएं|ों|ें|[ािीे])$"
)
_LONGEST_INFLECTED_STEM = 6
"""Russian and Greek words are cut here too, since most of their suffixes are not listed."""
_GERMAN_ENDING = re.compile(r"(?<=\w{3})(?:e[mnrs]?|ern|s)$")


def folded(word: str) -> str:
    """In lower case, and without the marks and letter forms that writers use as they please."""
    lower = word.lower()
    return lower if lower.isascii() else _VOWEL_POINTS.sub("", lower).translate(_VARIANTS)


def stem_of(word: str, language: str = "English") -> str:
    """For a folded word. `language` is asked only of words in Latin letters."""
    if word[0] >= "\u0370":
        stem = _AFFIXES.sub("", word).replace("\u200c", "")
        return stem[:_LONGEST_INFLECTED_STEM] if word[0] < "\u0530" else stem
    if language == "German":
        return _GERMAN_ENDING.sub("", word)
    for ending, replacement in (("ies", "y"), ("ing", ""), ("ed", ""), ("ss", "ss"), ("s", "")):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending) + replacement
            break
    return word.removesuffix("e") if len(word) > 3 else word
