"""Noticing text that is plainly not English."""

import re

_WORD = re.compile(r"(?<![\w./@-])[^\W\d_]+(?![\w/@-])")
_CODE = re.compile(r"```.*?(?:```|$)|https?://\S+", re.DOTALL)
_SAMPLE = 20_000

_ENGLISH_LIST = """
the of and to that it you with this are be have has had not but they we he she his her their from
by at or which were been would will can there what when who if our your its my than then is for on
how because all some out up about into them these those should could after before more very one
"""
# Common in French, German, Spanish, Italian, Portuguese, Dutch, Swedish, Polish, Turkish or
# Indonesian, and no English words.
_FOREIGN_LIST = """
le les la de des du un une et est nous vous il elle ils dans pour qui que pas sur avec au aux ce
der die das und ist nicht ein eine einen mit zu den dem von sich auf wir ich sie es im für weil auch
el los las y en una por para con del se su pero como más porque fue muy lo
di che è non gli della sono perché e os não uma um com em da ao foi
het een van niet ik zijn dat op voor te och att det som på är och ikke og jeg
się nie że jest w z na ve bir bu için yang dan tidak dengan ini itu untuk
"""
_ENGLISH, _FOREIGN = frozenset(_ENGLISH_LIST.split()), frozenset(_FOREIGN_LIST.split())


def is_plainly_not_english(text: str) -> bool:
    """Errs towards silence: a short text, a list of names or a quotation gives no warning."""
    middle = len(text) // 2
    sample = _CODE.sub(" ", text[max(0, middle - _SAMPLE) : middle + _SAMPLE])
    letters = [character for character in sample if character.isalpha()]
    non_latin = sum("\u036f" < c < "\u1e00" or "\u2e7f" < c < "\ufb00" for c in letters)
    if non_latin >= 8 and 2 * non_latin > len(letters):
        return True
    words = _WORD.findall(sample)
    english = sum(word.lower() in _ENGLISH for word in words)
    foreign = sum(word in _FOREIGN for word in words)
    if foreign >= 3 and foreign > 2 * english and foreign > len(words) / 10:
        return True
    common = [word for word in words if word.islower()]
    accented = sum(not word.isascii() for word in common)
    is_prose = len(common) >= 40 and sample.count(". ") >= 2
    return english < 0.04 * len(common) and (is_prose or accented >= max(3, len(common) / 6))
