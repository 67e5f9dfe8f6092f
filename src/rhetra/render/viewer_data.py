"""What the viewer's scripts are told of one text. Offsets count UTF-16 units, as theirs do."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any

from rhetra.analysis.bridge import bridge_chains, bridge_links, has_bridge
from rhetra.analysis.transforms import relations_of
from rhetra.metrics.report import evaluate, f1_scores
from rhetra.relations import gloss
from rhetra.render.chain_rows import ChainRows, Strand, chain_rows
from rhetra.render.cues import cue, kind_of, signals_by_node, words_of
from rhetra.render.figures import chain_figure
from rhetra.render.lettering import is_right_to_left
from rhetra.render.sides import Side
from rhetra.render.svg import to_svg
from rhetra.render.tree_boxes import Box, tree_boxes
from rhetra.span import Section, Span, spans_from_starts
from rhetra.tree import Node

Json = dict[str, Any]
Offsets = Callable[[Span | Node], Json]


def text_data(sides: Sequence[Side]) -> Json:
    documents = [side.document for side in sides]
    first, text = documents[0], documents[0].text
    offsets = _utf16_offsets(text)
    units = [document.edus or document.sentences or () for document in documents]
    paragraphs = next((d.paragraphs for d in documents if d.paragraphs), None)
    paragraphs = paragraphs or spans_from_starts(text, [0] if text.strip() else [])
    starts = sorted({span.start for layer in (paragraphs, *units) for span in layer})
    # Numbers in the text are those of the first tree.
    numbered = next((d.edus or () for d in documents if d.tree), units[0])
    numbers = {unit.start: number for number, unit in enumerate(numbered, start=1)}
    cuts = [{edu.start for edu in document.edus} for document in documents if document.edus]
    disputed = set.symmetric_difference(*cuts) if len(cuts) == 2 else set()
    boxes, chart = tree_boxes(sides), chain_rows(sides)
    return {
        "id": None if first.id is None else str(first.id),
        "text": text,
        "rightToLeft": is_right_to_left(text),
        "paragraphs": [{**offsets(p), "rightToLeft": is_right_to_left(p.text)} for p in paragraphs],
        "pieces": _packed(
            [
                {**offsets(piece), "number": numbers.get(start), "disputed": start in disputed}
                for start, piece in zip(starts, spans_from_starts(text, starts), strict=True)
            ]
        ),
        "sections": _sections(next((d.sections for d in documents if d.sections), ()), offsets),
        "trees": [_tree(s, boxes[s.name], offsets) for s in sides if s.name in boxes],
        "glosses": {name: gloss(name) for name in dict.fromkeys(relations_of(documents))},
        "chart": chart and {**_chart(chart, offsets), "svg": to_svg(chain_figure(sides))},
        "scores": f1_scores(evaluate(first, documents[1])) if len(sides) > 1 else {},
    }


def _utf16_offsets(text: str) -> Offsets:
    doubled = [offset for offset, character in enumerate(text) if character > "\uffff"]
    return lambda span: {
        "start": span.start + bisect_left(doubled, span.start),
        "end": span.end + bisect_left(doubled, span.end),
    }


def _packed(records: Sequence[Json]) -> list[list[Any]]:
    """The keys once, and then each record's values: it halves the file."""
    return [list(record) for record in records[:1]] + [list(r.values()) for r in records]


def _sections(sections: Sequence[Section], offsets: Offsets) -> list[Json]:
    """A section's depth is the number of others that hold it, whatever levels are skipped."""
    records = []
    open_ends: list[int] = []
    for section in sections:
        open_ends = [end for end in open_ends if end >= section.end]
        records.append({**offsets(section), "title": section.title, "depth": len(open_ends)})
        open_ends.append(section.end)
    return records


def _tree(side: Side, boxes: Sequence[Box], offsets: Offsets) -> Json:
    nodes = [
        {
            **offsets(box.node),
            "first": box.node.edus.start,
            "stop": box.node.edus.stop,
            "nuclearity": box.node.nuclearity,
            "relation": box.node.relation,
            "confidence": box.node.confidence and round(box.node.confidence, 3),
            "verdict": side.verdicts.get(box.node.edus),
            **{_camel_case(name): value for name, value in vars(box).items() if name != "node"},
        }
        for box in boxes
    ]
    return {"name": side.name, "nodes": _packed(nodes), "signals": _signals(side, boxes, offsets)}


def _signals(side: Side, boxes: Sequence[Box], offsets: Offsets) -> dict[int, Json]:
    """By the index of each node that has any."""
    by_node, text = signals_by_node(side.document), side.document.text
    return {
        index: {
            "cue": cue(signals, text),
            "named": [[words_of(signal, text), kind_of(signal)] for signal in signals],
            "tokens": [list(offsets(t).values()) for signal in signals for t in signal.tokens],
        }
        for index, box in enumerate(boxes)
        if (signals := by_node.get(box.node.edus))
    }


def _camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))


def _chart(chart: ChainRows, offsets: Offsets) -> Json:
    rows = [
        {**offsets(row), "number": number, "rightToLeft": is_right_to_left(row.text)}
        for row, number in zip(chart.rows, chart.numbers, strict=True)
    ]
    return {"rows": _packed(rows), "strands": [_strand(strand) for strand in chart.strands]}


def _strand(strand: Strand) -> Json:
    document = strand.side.document
    links: list[Json] = [
        {
            "source": arc.source,
            "target": arc.target,
            "chain": arc.chain,
            "reach": arc.reach,
            "differs": arc.differs,
            "confidence": arc.link.confidence and round(arc.link.confidence, 3),
        }
        for arc in strand.arcs
    ]
    chains: list[Json] = [
        {
            "title": chain.title and chain.title.text,
            "keywords": chain.keywords,
            "rows": rows,
            "ink": ink,
        }
        for chain, rows, ink in zip(document.chains or (), strand.rows, strand.inks, strict=True)
    ]
    if document.tree is not None and has_bridge(document):
        indices = {node.edus: index for index, node in enumerate(document.tree.walk())}
        for link, joined in zip(links, bridge_links(document), strict=True):
            link.update(node=indices[joined.node.edus], distance=joined.distance)
        for chain, held in zip(chains, bridge_chains(document), strict=True):
            chain.update(node=indices[held.node.edus], subtreeSentences=len(held.sentences))
    return {"name": strand.side.name, "dashed": strand.dashed, "links": links, "chains": chains}
