"""Writing the DISRPT shared task's formats: .tok, .conllu and .rels."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

from rhetra.analysis.transforms import clauses, dependencies
from rhetra.document import UNIT_LAYERS, Document
from rhetra.formats.assembly import one_line, paragraph_starts
from rhetra.span import Span

RELS_HEADER = (
    "doc\tunit1_toks\tunit2_toks\tunit1_txt\tunit2_txt\tu1_raw\tu2_raw\ts1_toks\ts2_toks\t"
    "unit1_sent\tunit2_sent\tdir\trel_type\torig_label\tlabel\n"
)
_WORD = re.compile(r"\S+")


def words_of(document: Document) -> list[Span]:
    """The text cut at white space and at the start of each unit; Rhetra has no word tokeniser."""
    starts = sorted(
        {span.start for layer in UNIT_LAYERS for span in getattr(document, layer) or ()}
    )
    return [
        Span(*match.span(), match.group())
        for start, end in zip(starts, [*starts[1:], len(document.text)], strict=False)
        for match in _WORD.finditer(document.text, start, end)
    ]


def write_tok(document: Document) -> str:
    return _write_words(document, (), "BeginSeg=Yes")


def write_conllu(document: Document) -> str:
    return _write_words(document, document.sentences or (), "Seg=B-seg")


def _write_words(document: Document, sentences: Sequence[Span], edu_mark: str) -> str:
    sentence_starts = [sentence.start for sentence in sentences]
    edu_starts = {edu.start for edu in document.edus or ()}
    new_paragraphs = (
        {p.start for p in document.paragraphs or ()} if paragraph_starts(document) else set()
    )
    name = one_line(str(document.id)).strip()
    lines = [f"# newdoc id = {name}"]
    for count, group in groupby(
        words_of(document), lambda w: bisect_right(sentence_starts, w.start)
    ):
        words = list(group)
        if sentences:
            lines += ["# newpar"] * (words[0].start in new_paragraphs)
            text = " ".join(sentences[count - 1].text.split())
            lines += [f"# sent_id = {name}-{count}", f"# text = {text}"]
        for number, word in enumerate(words, start=1):
            notes = [edu_mark] * (word.start in edu_starts)
            if sentences and document.text[word.end : word.end + 1].strip():
                notes.append("SpaceAfter=No")
            lines.append("\t".join([str(number), word.text, *"_" * 7, "|".join(notes) or "_"]))
        lines.append("")
    return "\n".join(lines) + "\n"


def write_rels(document: Document) -> str:
    """A line for each dependency. The parts of a `same-unit` are one unit, with <*> between."""
    assert document.tree is not None
    edus, sentences = document.edus or (), document.sentences or ()
    words = words_of(document)
    word_starts = [word.start for word in words]
    sentence_starts = [sentence.start for sentence in sentences]

    def columns(spans: Sequence[Span]) -> tuple[str, str]:
        """The spans' word numbers, and their words."""
        numbers = [
            number
            for span in spans
            for number in range(
                bisect_left(word_starts, span.start), bisect_left(word_starts, span.end)
            )
        ]
        runs = [
            [n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])
        ]
        return (
            ",".join(f"{r[0] + 1}-{r[-1] + 1}" if len(r) > 1 else str(r[0] + 1) for r in runs),
            " <*> ".join(" ".join(words[number].text for number in run) for run in runs),
        )

    def describe(unit: Sequence[int]) -> tuple[str, ...]:
        parts = [edus[index] for index in unit]
        first = bisect_right(sentence_starts, parts[0].start) - 1
        numbers, text = columns(parts)
        return (
            numbers,
            text,
            text,
            *columns(sentences[first : bisect_left(sentence_starts, parts[-1].end)]),
        )

    lines = []
    for dependent, head, relation in _related_units(document):
        earlier, later = (describe(unit) for unit in sorted((dependent, head)))
        pairs = [cell for pair in zip(earlier, later, strict=True) for cell in pair]
        cells = [
            str(document.id),
            *pairs,
            "1>2" if dependent < head else "1<2",
            "_",
            relation,
            relation,
        ]
        lines.append("\t".join(map(one_line, cells)) + "\n")
    return "".join(lines)


def _related_units(document: Document) -> Iterator[tuple[list[int], list[int], str]]:
    assert document.tree is not None
    units = clauses(document.tree)
    for index, link in enumerate(dependencies(document.tree)):
        if link.head is not None and units[index][0] == index:
            yield units[index], units[link.head], link.relation or ""
