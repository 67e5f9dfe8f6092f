"""What several layers must know of writing systems: their stops, spaces and widths."""

import math
import re

# These are the insides of a pattern's square brackets.
HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HIRAGANA = "\u3041-\u309f"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
CJK = HAN + "\u3001-\u33ff\uff01-\uff9f"
"""Chinese and Japanese with their punctuation. They have no spaces, and wrap anywhere."""
SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
"""Thai, Lao, Burmese and Khmer, which have spaces between phrases but not between words."""
MARKS = (
    "\u0301\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670\u0900-\u0963\u0981-\u0dff"
    "\u0e31-\u0e3a\u0e47-\u0e4e"
)
"""Vowel signs and the like, which are parts of words though Python's `\\w` leaves them out."""

SURE_STOPS = "。؟۔।॥։።။។"
"""Marks that end sentences and, unlike the full stop, have no other use."""
CLOSING_BRACKETS = "」』】》〉〕〗"
OPENING_BRACKETS = "「『【《〈〔〖"

UNBROKEN = re.compile(rf"\S(?:[^\s{HAN}（{OPENING_BRACKETS}]+|(?<=[(（“‘{OPENING_BRACKETS}])\S)*")
"""What is best not cut: a word, or a Chinese character with the endings and marks around it."""

# A word of the Chinese treebank GCDT has 1.7 characters. The second figure is a judgement.
_CJK_LETTERS_A_WORD = 2
_SOUTHEAST_ASIAN_LETTERS_A_WORD = 5
_CJK_LETTER = re.compile(f"[{HAN}{HIRAGANA}{KATAKANA}]")
_SOUTHEAST_ASIAN_LETTER = re.compile(f"[{SOUTHEAST_ASIAN}]")
_SPACED_WORD = re.compile(rf"[^\W{CJK}{SOUTHEAST_ASIAN}][^\s{CJK}{SOUTHEAST_ASIAN}]*")
_WRAPPED = re.compile(
    rf"(?<=[{CJK}“”…])[ \t]*[\r\n]\s*(?=[{CJK}])|(?<=[{CJK}])[ \t]*[\r\n]\s*(?=[“”…])"
)
_UNSPACED = re.compile(f"[{CJK}{SOUTHEAST_ASIAN}]")
_WIDE = re.compile(f"[{HAN}\u3001-\u33ff\uac00-\ud7a3\uff01-\uff60]")


def has_unspaced_script(text: str) -> bool:
    """Whether any of the text is in a script that has no spaces between its words."""
    return not text.isascii() and _UNSPACED.search(text) is not None


def count_words(text: str) -> int:
    """The runs between spaces. In a script with no spaces, a few letters count as a word."""
    if not has_unspaced_script(text):
        return len(text.split())
    spaced = sum(
        len(_SPACED_WORD.findall(run)) if has_unspaced_script(run) else 1 for run in text.split()
    )
    unspaced = (
        len(_CJK_LETTER.findall(text)) / _CJK_LETTERS_A_WORD
        + len(_SOUTHEAST_ASIAN_LETTER.findall(text)) / _SOUTHEAST_ASIAN_LETTERS_A_WORD
    )
    return max(1, spaced + math.ceil(unspaced))


def unwrapped(text: str) -> str:
    """Without the line breaks inside Chinese and Japanese, which stand for no space."""
    return text if text.isascii() else _WRAPPED.sub("", text)


def columns(text: str) -> int:
    """The text's length, with each Chinese, Japanese or Korean character counted twice."""
    return len(text) if text.isascii() else len(text) + len(_WIDE.findall(text))
