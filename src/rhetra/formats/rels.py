"""Writing DISRPT's .rels: a line for each pair of related units."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rhetra.analysis.transforms import clauses, dependencies
from rhetra.document import Document
from rhetra.formats.assembly import number_runs, one_line, run_label
from rhetra.formats.conllu_writer import first_words, token_losses, tokens_of
from rhetra.span import Span

RELS_HEADER = (
    "doc\tunit1_toks\tunit2_toks\tunit1_txt\tunit2_txt\tu1_raw\tu2_raw\ts1_toks\ts2_toks\t"
    "unit1_sent\tunit2_sent\tdir\trel_type\torig_label\tlabel\n"
)


def write_rels(document: Document) -> str:
    """A line for each dependency. The parts of a `same-unit` are one unit, with <*> between.

    Words are counted from 1 over the document, as its .tok has them.
    """
    tokens = tokens_of(document)
    forms = [word.form for token in tokens for word in token.words]

    def words_in(units: Sequence[Span]) -> list[range]:
        firsts = first_words(tokens, document.text, units)
        return [range(first + 1, stop + 1) for first, stop in pairwise([*firsts, len(forms)])]

    edus, sentences = words_in(document.edus or ()), words_in(document.sentences or ())
    sentence_starts = [sentence.start for sentence in sentences]

    def columns(parts: Sequence[range]) -> tuple[str, str]:
        """The parts' word numbers, and their words."""
        runs = number_runs(number for part in parts for number in part)
        texts = (" ".join(forms[number - 1] for number in run) for run in runs)
        return ",".join(map(run_label, runs)), " <*> ".join(texts)

    def describe(unit: Sequence[int]) -> tuple[str, ...]:
        parts = [edus[index] for index in unit]
        first = bisect_right(sentence_starts, parts[0].start) - 1
        stop = bisect_left(sentence_starts, parts[-1].stop)
        numbers, text = columns(parts)
        return numbers, text, text, *columns(sentences[first:stop])

    lines = []
    for dependent, head, relation in _related_units(document):
        if not all(any(edus[index] for index in unit) for unit in (dependent, head)):
            continue  # a unit that lies inside one word has no numbers; `rels_losses` says so
        earlier, later = (describe(unit) for unit in sorted((dependent, head)))
        pairs = [cell for pair in zip(earlier, later, strict=True) for cell in pair]
        direction = "1>2" if dependent < head else "1<2"
        cells = [str(document.id), *pairs, direction, "_", relation, relation]
        lines.append("\t".join(map(one_line, cells)) + "\n")
    return "".join(lines)


def rels_losses(document: Document) -> Iterator[str]:
    """What a table of pairs leaves out of the tree."""
    if document.tree is not None and any(n.confidence is not None for n in document.tree.walk()):
        yield "confidences"
    yield from token_losses(document)


def _related_units(document: Document) -> Iterator[tuple[list[int], list[int], str]]:
    """Each dependent, its head and their relation. A unit is the indices of its EDUs."""
    assert document.tree is not None
    units = clauses(document.tree)
    for index, link in enumerate(dependencies(document.tree)):
        if link.head is not None and units[index][0] == index:
            yield units[index], units[link.head], link.relation or ""
