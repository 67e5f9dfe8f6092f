"""Noticing text that is plainly not English."""

import re
from functools import cache
from typing import Any

_WORD = re.compile(r"[^\W\d_]+")
_CODE = re.compile(r"```.*?(?:```|$)|https?://\S+", re.DOTALL)
_SAMPLE_REACH = 10_000
"""The characters that are read on each side of the text's middle."""

# The three limits were checked on GUM dev's sentences and EDUs, and on sentences of German, Dutch,
# Portuguese, Russian, Persian and Chinese treebanks. Shorter texts are mostly names.
_LEAST_BYTES = 30
_LEAST_COMMON_SHARE = 0.1
_MOST_ENGLISH_PROB = 0.01

_COMMON_LIST = """
the of and that it you with this are have has not but they she his their from which were been would
can there what when who if our your its than then how because some out up about into them these
those should could after before more very one yeah
"""
_COMMON_ENGLISH = frozenset(_COMMON_LIST.split())
_NO_LANGUAGE = "zxx"  # py3langid's class for numbers and markup


def is_plainly_not_english(text: str) -> bool:
    """Errs towards silence: a very short text, or English with a quotation, gives no warning."""
    middle = len(text) // 2
    sample = _CODE.sub(" ", text[max(0, middle - _SAMPLE_REACH) : middle + _SAMPLE_REACH])
    words = _WORD.findall(sample.lower())
    if len("".join(set(words)).encode()) < _LEAST_BYTES:
        return False
    # The guesser takes a second and 70 MB to load, which ordinary English is spared.
    if sum(word in _COMMON_ENGLISH for word in words) >= _LEAST_COMMON_SHARE * len(words):
        return False
    ranked: list[tuple[str, float]] = _guesser().rank(sample)
    language, prob = ranked[0]
    return language != _NO_LANGUAGE and prob > 0.5 and dict(ranked)["en"] < _MOST_ENGLISH_PROB


@cache
def _guesser() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
