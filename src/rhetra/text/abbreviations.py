"""Full stops that end no sentence: those of abbreviations, and of German ordinal numbers.

The rules are not told the language. So no entry may be a word that ends sentences in another.
"""

import re

LOOK_BACK = 24
"""Enough characters for the longest abbreviation and the marks after it."""


def _ending_in(abbreviations: str, flags: int = 0) -> re.Pattern[str]:
    """Finds one of them, its stop and a space at a text's end. A space may follow an inner stop."""
    choices = "|".join(abbreviations.split()).replace(".", r"\. ?")
    return re.compile(rf"(?<![\w.\u0900-\u0963])(?:{choices})\. $", flags)


# Each of these is about the words after it.
NEVER_LAST = re.compile(
    r"(?<![\w.])(?:Mrs?|Ms|Messrs|Dr|Prof|Rev|Hon|Sen|Rep|Gov|Gen|Lt|Col|Capt|Sgt|Mt"
    r"|[Ee]\.g|[Ii]\.e|[Cc]f|vs?|viz)\. $"
)
NUMBER_SIGN = re.compile(r"(?<![\w.])(?:Nos?|Art)\. $")
MAY_BE_LAST = re.compile(
    r"(?<![\w.])(?:(?:[a-z]{1,2}\.){2,}|[b-hj-z]\.|(?:al|etc|approx|ca|figs?|tabs?|eqs?|sec|ch"
    r"|vols?|pp|ed|eds|ibid|inc|corp|co|ltd|bros|dept|univ|jr|sr|st|ave|blvd|rd|ft|oz|lbs?"
    r"|jan|feb|apr|aug|sept?|oct|nov|dec)\.) $",
    re.IGNORECASE,
)

# German, Russian, Greek, Hindi, Arabic and Persian, in that order.
_NEVER_LAST_ELSEWHERE = _ending_in("""
    [Zz].B [Dd].h [Zz].T [Vv].a i.d.R bzw bzgl [Vv]gl [Ss]og [Gg]gf [Ee]vtl inkl zzgl ehem Hrn? Dipl
    т.е т.к т.н напр проф акад ул
    κ κα κ.κ π.χ δηλ [Ββ]λ [Κκ]αθ Δρ Αγ [Α-Ω]
    डॉ डा प्रो पं स्व ए बी सी डी ई एफ एच जे एल एम एन पी आर एस टी यू वी
    د أ أ.د
""")
_MAY_BE_LAST_ELSEWHERE = _ending_in(
    r"""
    usw u.a u.ä Mio Mrd Nr Abs Abb Bd Jh Str Tel Kap
    гг? вв? т.д т.п др руб тыс млн млрд см стр рис им
    κ.λπ κ.ά κλπ κτλ μ.Χ π.μ μ.μ σελ αρ εκατ δισ χλμ
    रु ص
    """,
    re.IGNORECASE,
)
_HALF_WRITTEN = re.compile(r"(?<![\w.])(?:[Zz]\. [BT]|[Dd]\. h|[Uuv]\. [aä]|т\. [едкнп]|π\. χ)\.")

_ORDINAL = re.compile(r"(?<![\w.,:])\d{1,3}\. $")
_GERMAN_ARTICLE = re.compile(
    r"\b(?:[Dd]e[mnrs]|[Dd]as|[Dd]ie|(?<!\bI )(?<!\bi )[Aa]m|[Ii]m|[Vv]om|[Zz]u[mr]|[Bb]eim"
    r"|(?:[Ss]ein|[Ii]hr|[Mm]ein|[Uu]nser|[Jj]ed)e[mnrs]?) (?:\d+\. (?:bis|und|oder) )?\d+\. $"
)
# The months that English spells alike count only before a year, or after a German preposition.
_GERMAN_DATE = re.compile(
    r"(?:Januar|Jänner|Februar|März|Mai|Juni|Juli|Oktober|Dezember|Jahrhunderts?)\b"
    r"|(?:April|August|September|November) \d{4}"
)
_SHARED_MONTH = re.compile(r"(?:April|August|September|November)\b")
_GERMAN_PREPOSITION = re.compile(r"\b(?:[Aa]b|[Bb]is|[Ss]eit|und|\w+tag,|Mittwoch,) \d+\. $")
_SENTENCE_OPENER = re.compile(
    r"(?:D(?:er|ie|as|ann|a|anach|och)|E(?:r|s|ine?)|Sie|Wir|Ich|Aber|Und|I[mn]|Am|The|We|I)\b"
)


def is_tied_across_stop(text: str, position: int) -> bool:
    """Whether the position, after a stop and a space, is inside "z. B." or "am 3. Mai"."""
    if position >= 3 and _HALF_WRITTEN.match(text, position - 3):
        return True
    before = text[max(0, position - LOOK_BACK) : position]
    if not _ORDINAL.search(before):
        return False
    if _GERMAN_DATE.match(text, position):
        return True
    if _GERMAN_PREPOSITION.search(before) and _SHARED_MONTH.match(text, position):
        return True
    return bool(_GERMAN_ARTICLE.search(before)) and not _SENTENCE_OPENER.match(text, position)


def goes_on_in_another_language(before: str, following: str) -> bool:
    """Whether `before` ends in an abbreviation, not English, that the next character continues."""
    if _NEVER_LAST_ELSEWHERE.search(before):
        return True
    is_small = following.islower() or following.isdigit()
    return is_small and _MAY_BE_LAST_ELSEWHERE.search(before) is not None
