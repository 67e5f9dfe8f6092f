"""Treebanks of other languages, with their text as people type it.

Their files are tokenised: the Chinese one has spaces between its words, and the others before
their punctuation. This writes a folder for each language, with a JSON Lines file for each split.
"""

import argparse
import re
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import rhetra
from rhetra.tree import inner_rows

# Each pattern matches the spaces that nobody types.
AROUND_PUNCTUATION = r" (?=[,.;:!?%…)\]»”،؛؟])|(?<=[(\[«„]) "
BETWEEN_CHINESE_WORDS = r"(?<![A-Za-z]) | (?![A-Za-z])"
BRACKET = re.compile("-[LR]SB-")
STRAIGHT_QUOTATION = re.compile(r'(?<!\S)"( ).*?( )"(?!\w)')


def typed(document: rhetra.Document, untyped_space: str = AROUND_PUNCTUATION) -> rhetra.Document:
    """The document without those spaces, and with the same units and tree."""
    # GCDT spells out its square brackets. The padding keeps the offsets, and is dropped too.
    text = document.text.replace("-LSB-", "[____").replace("-RSB-", "]____")
    dropped = {code.start() + i for code in BRACKET.finditer(document.text) for i in range(1, 5)}
    dropped |= {space.start() for space in re.finditer(untyped_space, text)}
    dropped |= {quote.start(side) for quote in STRAIGHT_QUOTATION.finditer(text) for side in (1, 2)}
    places = [0]
    for position in range(len(text)):
        places.append(places[-1] + (position not in dropped))
    text = "".join(character for position, character in enumerate(text) if position not in dropped)

    def moved(spans: Iterable[rhetra.Span] | None) -> tuple[rhetra.Span, ...] | None:
        ends = [(places[span.start], places[span.end]) for span in spans or ()]
        return tuple(rhetra.Span(start, end, text[start:end]) for start, end in ends) or None

    edus = moved(document.edus)
    return rhetra.Document(
        text=text,
        id=document.id,
        paragraphs=moved(document.paragraphs),
        sentences=moved(document.sentences),
        edus=edus,
        tree=document.tree and rhetra.Tree(text, edus, inner_rows(document.tree)),
    )


def russian(data: Path) -> dict[str, list[rhetra.Document]]:
    """RRG translates GUM, so a document must be in the split that it has there."""
    splits = {}
    for split in ("train", "dev", "test"):
        english = {document.id for document in rhetra.read(data / "gum", split=split)}
        translated = rhetra.read(data / "treebanks/rrg" / split)
        splits[split] = [typed(d) for d in translated if d.id.removesuffix("_RU") in english]
    return splits


def chinese(data: Path) -> dict[str, list[rhetra.Document]]:
    folder = data / "treebanks/gcdt/rs3"
    return {
        split: [typed(document, BETWEEN_CHINESE_WORDS) for document in rhetra.read(folder / split)]
        for split in ("train", "dev", "test")
    }


def german(data: Path) -> dict[str, list[rhetra.Document]]:
    """The corpus has no splits, so they are dealt out in turn."""
    documents = [typed(document) for document in rhetra.read(data / "treebanks/pcc")]
    return {"train": documents[0::4][:40], "dev": documents[1::4], "test": documents[2::4]}


def persian(data: Path) -> dict[str, list[rhetra.Document]]:
    folder = data / "treebanks/prstc"
    documents = [typed(document) for document in rhetra.read(folder / "Corpus")]
    splits = {}
    for split in ("dev", "test"):
        listed = (folder / f"disrpt_splits/files.{split}").read_text(encoding="utf-8").split()
        splits[split] = [d for d in documents if d.id in {Path(name).stem for name in listed}]
    return splits


def shared_task(corpus: str) -> Callable[[Path], dict[str, list[rhetra.Document]]]:
    """DISRPT has units, and no trees. Its dev sets are for scoring only, so here they are test."""
    return lambda data: {"test": [*map(typed, rhetra.read(data / f"disrpt/{corpus}_dev.conllu"))]}


LANGUAGES = {
    "russian": russian,
    "chinese": chinese,
    "german": german,
    "persian": persian,
    "spanish": shared_task("spa.rst.rststb"),
    "portuguese": shared_task("por.rst.cstn"),
    "dutch": shared_task("nld.rst.nldt"),
}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="holds gum/, treebanks/ and disrpt/")
    arguments.add_argument("output", type=Path)
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    for language, read in LANGUAGES.items():
        for split, documents in read(options.data).items():
            rhetra.write(documents, options.output / language / f"{split}.jsonl")
            print(f"{language}, {split}: {len(documents)} documents")


if __name__ == "__main__":
    main()
