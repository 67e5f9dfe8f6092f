"""What keeping each section one node does to Full, on GUM with its headings given.

GUM marks headings but not their levels. A heading that opens a document is taken for its title, and
all others for sections of one level under it. The encoder reads the same text in every variant.
"""

import argparse
import re
import warnings
from dataclasses import replace
from pathlib import Path

from accuracy import remembering
from targets import Targets

import rhetra
from rhetra.inference.constraints import section_nodes
from rhetra.inference.network import Model
from rhetra.inference.pipeline import Analysis
from rhetra.inference.trees import choose_tree
from rhetra.span import Section
from rhetra.text.blocks import Block
from rhetra.text.sections import find_sections

HEADING = re.compile(r"^# newpar_block = (?:.*\| )?head\b", re.MULTILINE)
FREE = "headings not given"


def sections_of(gold: rhetra.Document, units: rhetra.Document, gum: Path) -> tuple[Section, ...]:
    conllu = (gum / "dep" / f"{gold.id}.conllu").read_text(encoding="utf-8").strip()
    sentences = zip(gold.sentences, conllu.split("\n\n"), strict=True)
    starts = {sentence.start for sentence, lines in sentences if HEADING.search(lines)}
    blocks = []
    for index, paragraph in enumerate(units.paragraphs):
        block = Block(paragraph.start, paragraph.end)
        if paragraph.start in starts:
            block = block._replace(level=1 if index == 0 else 2, title=paragraph.text)
        blocks.append(block)
    return find_sections(gold.text, blocks)


def variants(
    model: Model, gold: rhetra.Document, gum: Path, gold_edus: bool
) -> dict[str, rhetra.Document]:
    analysis = Analysis(model, gold.text, edus=gold.edus if gold_edus else None)
    units, scorer, settings = analysis.units(), analysis.tree_scorer(), model.settings
    units = replace(units, id=gold.id, sections=sections_of(gold, units, gum))
    shipped = section_nodes(units.sections, units.paragraphs, units.edus, settings.labels)
    offsets = {(section.start, section.end) for section in units.sections}
    constraints = {
        FREE: {},
        "each section a node": {
            (first, stop): None
            for first, stop in shipped
            if (units.edus[first].start, units.edus[stop - 1].end) in offsets
        },
        "and under its heading": dict.fromkeys(shipped),
        "and labelled so, as shipped": shipped,
    }
    given = scorer, units.text, units.edus, settings.labels
    return {
        name: replace(
            units, tree=choose_tree(*given, temperature=settings.temperature, required=nodes).tree
        )
        for name, nodes in constraints.items()
    }


def percent_that_are_nodes(outlined: list[rhetra.Document], trees: list[rhetra.Document]) -> float:
    are_nodes = []
    for document, with_tree in zip(outlined, trees, strict=True):
        nodes = {(node.start, node.end) for node in with_tree.tree.walk()}
        are_nodes += [(section.start, section.end) in nodes for section in document.sections]
    return 100 * sum(are_nodes) / len(are_nodes)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("--model", default="default", help="or fast, or a folder")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    model, targets = remembering(options.model), Targets()
    dev = rhetra.read(options.gum, split="dev")
    gold = [document for document in dev if sections_of(document, document, options.gum)]
    for source in ("raw text", "gold EDUs"):
        parses = [variants(model, d, options.gum, source == "gold EDUs") for d in gold]
        free = [parse[FREE] for parse in parses]
        for name in parses[0]:
            predicted = [parse[name] for parse in parses]
            full = rhetra.evaluate(gold, predicted).full
            low, high = rhetra.compare(full, rhetra.evaluate(gold, free).full).interval
            nodes = percent_that_are_nodes(free, predicted)
            note = f"change: {low:+.1f} to {high:+.1f} (95%); sections that are nodes: {nodes:.0f}%"
            targets.note(f"Full, {source}, {name}", full.f1, note)
    count = f"{sum(len(d.sections) for d in free)} sections, in {len(gold)} of {len(dev)} documents"
    targets.note("Sections that are nodes in GUM, %", percent_that_are_nodes(free, gold), count)


if __name__ == "__main__":
    main()
