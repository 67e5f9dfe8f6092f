"""Finding whole words and phrases, however a script marks their ends and writers spell them."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from rhetra._helpers.scripts import CJK, MARKS, SOUTHEAST_ASIAN

# Korean has spaces, but joins its particles to the word.
_NO_WORD_ENDS = rf"{CJK}{SOUTHEAST_ASIAN}\uac00-\ud7a3"
_IN_WORD = rf"[^\W{_NO_WORD_ENDS}]|(?![{_NO_WORD_ENDS}])[{MARKS}]"
_CJK = re.compile(f"[{CJK}]")
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0620-\u06ff]")
_VOWEL_POINT = "[\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670]"
_TYPED_ALIKE = {
    character: f"[{group}]" for group in ("'’", "её", "يیى", "كک", "اأإآ") for character in group
}


def phrase_finder(phrases: Iterable[str]) -> Callable[[str], bool]:
    """Says whether a text holds any of the phrases, in any case."""
    pattern = re.compile("|".join(map(_pattern, phrases)), re.IGNORECASE)
    return lambda text: pattern.search(unicodedata.normalize("NFC", text)) is not None


def _pattern(phrase: str) -> str:
    phrase = re.sub(_VOWEL_POINT, "", unicodedata.normalize("NFC", phrase)) or phrase
    opens, closes = (re.match(_IN_WORD, end) is not None for end in (phrase[0], phrase[-1]))
    letters = "".join(map(_character_pattern, phrase, phrase[1:] + "."))
    return f"(?<!{_IN_WORD})" * opens + letters + f"(?!{_IN_WORD}|{_VOWEL_POINT})" * closes


def _character_pattern(character: str, following: str) -> str:
    if character == " ":
        return r"\s*" if _CJK.match(following) else r"[\s\u200c]+"
    if character == "\u200c":  # Persian's half space is also typed as a space, or not at all
        return r"[\s\u200c]*"
    pattern = _TYPED_ALIKE.get(character, re.escape(character))
    if _RIGHT_TO_LEFT.match(character):
        return pattern + _VOWEL_POINT + "*"
    if _CJK.match(character) and _CJK.match(following):  # a line may wrap anywhere
        return pattern + r"\s*"
    return pattern
