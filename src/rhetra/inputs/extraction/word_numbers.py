"""The numbers of headings and clauses, which Word works out as it draws and mammoth leaves out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from lxml import etree

from rhetra.inputs.extraction.word_styles import ParagraphStyles, attribute

_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def write_numbers(parts: Sequence[etree._Element], styles: ParagraphStyles) -> set[str]:
    """Put each paragraph's number before its text, and give the numbers that were written."""
    written = set()
    for paragraph, label in _labels(parts, styles):
        first_text = paragraph.find(".//{*}t")
        if first_text is not None and label:
            first_text.text = f"{label} {first_text.text or ''}"
            written.add(label)
    return written


def _labels(
    parts: Sequence[etree._Element], styles: ParagraphStyles
) -> Iterator[tuple[etree._Element, str]]:
    lists = {attribute(e, "numId"): e for part in parts for e in part.findall("{*}num")}
    definitions = {
        attribute(definition, "abstractNumId"): {
            _integer(attribute(level, "ilvl")): level for level in definition.findall("{*}lvl")
        }
        for part in parts
        for definition in part.findall("{*}abstractNum")
    }
    # Lists with one definition count on from each other, unless one sets a start of its own.
    counters: defaultdict[str, dict[int, int]] = defaultdict(dict)
    begun = set()
    for paragraph in (p for part in parts for p in part.iterfind("{*}body//{*}p")):
        list_id, depth = _list_of(paragraph, styles)
        if list_id not in lists or paragraph.find("{*}pPr/{*}rPr/{*}del") is not None:
            continue
        definition_id = attribute(lists[list_id].find("{*}abstractNumId"))
        levels, counts = definitions.get(definition_id, {}), counters[definition_id]
        if list_id not in begun:
            begun.add(list_id)
            for start in lists[list_id].iterfind("{*}lvlOverride/{*}startOverride"):
                restarted = _integer(attribute(start.getparent(), "ilvl"))
                counts[restarted] = _integer(attribute(start)) - 1
        if depth in levels:
            counts[depth] = counts.get(depth, _start(levels[depth]) - 1) + 1
            for deeper in [other for other in counts if other > depth]:
                del counts[deeper]
            yield paragraph, _label(levels, depth, counts)


def _list_of(paragraph: etree._Element, styles: ParagraphStyles) -> tuple[str, int]:
    """The paragraph's list and its depth in it, from the paragraph itself or from its style."""
    owners = [paragraph, *styles.lineage(attribute(paragraph.find("{*}pPr/{*}pStyle")))]
    list_id, depth = (
        next(filter(None, (attribute(owner.find(path)) for owner in owners)), "")
        for path in ("{*}pPr/{*}numPr/{*}numId", "{*}pPr/{*}numPr/{*}ilvl")
    )
    return list_id, _integer(depth)


def _label(levels: dict[int, etree._Element], depth: int, counts: dict[int, int]) -> str:
    """The level's pattern, such as "%1.%2", filled in; nothing for a bullet."""
    if attribute(levels[depth].find("{*}numFmt")) == "bullet":
        return ""
    is_all_decimal = levels[depth].find("{*}isLgl") is not None

    def number(placeholder: re.Match[str]) -> str:
        index = int(placeholder.group(1)) - 1
        if index not in levels:
            return ""
        style = "decimal" if is_all_decimal else attribute(levels[index].find("{*}numFmt"))
        return _spelled(counts.get(index, _start(levels[index])), style)

    return re.sub(r"%([1-9])", number, attribute(levels[depth].find("{*}lvlText"))[:100]).strip()


def _spelled(number: int, style: str) -> str:
    if style.endswith("Letter") and 0 < number <= 52:
        spelled = ascii_lowercase[(number - 1) % 26] * (1 + (number - 1) // 26)
    elif style.endswith("Roman") and 0 < number < 40:
        spelled = "x" * (number // 10) + _ROMAN_UNITS[number % 10]
    else:
        spelled = "" if style == "none" else str(number)
    return spelled.upper() if style.startswith("upper") else spelled


def _start(level: etree._Element) -> int:
    return _integer(attribute(level.find("{*}start")) or "1")


def _integer(text: str) -> int:
    return int(text[:9]) if text.isdecimal() else 0
