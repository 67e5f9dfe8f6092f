"""What several layers must know of writing systems: their stops, spaces and widths."""

import re

# These are the insides of a pattern's square brackets.
HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HIRAGANA = "\u3041-\u309f"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
CJK = HAN + "\u3001-\u33ff\uff01-\uff9f"
"""Chinese and Japanese with their punctuation. They have no spaces, and wrap anywhere."""
SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
"""Thai, Lao, Burmese and Khmer, which have spaces between phrases but not between words."""

SURE_STOPS = "。؟۔।॥։።။។"
"""Marks that end sentences and, unlike the full stop, have no other use."""
CLOSING_BRACKETS = "」』】》〉〕〗"
OPENING_BRACKETS = "「『【《〈〔〖"

_UNSPACED = re.compile(f"[{CJK}{SOUTHEAST_ASIAN}]")
_WIDE = re.compile(f"[{HAN}\u3001-\u33ff\uac00-\ud7a3\uff01-\uff60]")


def has_unspaced_script(text: str) -> bool:
    """Whether any of the text is in a script that has no spaces between its words."""
    return _UNSPACED.search(text) is not None


def columns(text: str) -> int:
    """The text's length, with each Chinese, Japanese or Korean character counted twice."""
    return len(text) if text.isascii() else len(text) + len(_WIDE.findall(text))
