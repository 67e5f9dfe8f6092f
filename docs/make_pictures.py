"""Make the pictures in docs/images again, after a change to a page or to the default model.

It needs Chromium and the development requirements. comparison.png is a plot of measurements, so
benchmarks/comparison.py makes that one.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

import rhetra
from rhetra.cli.commands.demo import DEMO_TEXT
from rhetra.span import spans_from_starts
from rhetra.tree import Row, Tree

IMAGES = Path(__file__).with_name("images")

FERRY_EDUS = [
    "The ferry stayed in port",
    "because a storm was coming.",
    "The passengers played cards",
    "and drank tea.",
]
FERRY_NODES = [
    Row(0, 4, "NS", "causal-result"),
    Row(0, 2, "NS", "causal-cause"),
    Row(2, 4, "NN", "joint-list"),
]
FERRY_SENTENCES = [
    "The ferry stayed in port on Monday.",
    "Its captain said that the ferry would wait for calm seas.",
    "The harbour café stayed open all night.",
    "By morning the café had run out of bread.",
    "Nobody slept much.",
    "The ferry sailed at last on Tuesday.",
]
FERRY_LINKS = [(0, 1), (1, 5), (2, 3)]

FOOTBRIDGE_SENTENCES = [
    "The old footbridge closed in March because inspectors found cracks in two of its beams.",
    "The council wants to repair the bridge, although a new one would last longer.",
    "Engineers say that the repairs will take six months.",
    "Nobody was hurt.",
    "Meanwhile, a small ferry is carrying people across the river.",
    "The ferry runs every twenty minutes and costs nothing.",
    "If it stays popular, the town may keep it to attract visitors.",
    "Shops on the east bank have lost a third of their customers since the closure.",
    "The bakery now shuts at noon, and the bookshop has let one assistant go.",
    "Their owners have asked the council for a cut in rents.",
    "Work on the beams is due to begin in June, once the water is low.",
]
FOOTBRIDGE_PROPOSALS = [(0, 1), (1, 2), (4, 5), (5, 6), (6, 7), (7, 8), (8, 9)]
# For each of the first sentences: its topic object, its topic event, and the key that decides it.
FOOTBRIDGE_DECISIONS = [
    ("old footbridge", "closed in March", "Enter"),
    ("council", "wants to repair", "Enter"),
    ("the repairs", "will take six months", "8"),
    (None, None, "Enter"),
    ("small ferry", "is carrying people", "Enter"),
    (None, None, "Enter"),
    (None, None, "x"),
    (None, None, "Enter"),
]


def concepts() -> None:
    """Analyses that are given here, so that the guide's words hold whatever the model says."""
    text, edus = _joined(FERRY_EDUS)
    document = rhetra.Document(text=text, edus=edus, tree=Tree(text, edus, FERRY_NODES))
    rhetra.draw(document, IMAGES / "concepts-tree.svg")
    rhetra.draw(_linked(FERRY_SENTENCES, FERRY_LINKS), IMAGES / "concepts-chains.svg")


def viewer() -> None:
    """The analysis that `rhetra demo` prints, which the README has above the screenshot."""
    document = rhetra.load()(DEMO_TEXT.read_text(encoding="utf-8"), id="demo")
    rhetra.draw(document, IMAGES / "diagram.svg", only=range(6))
    with tempfile.TemporaryDirectory() as folder, _tab(1120, 732) as page:
        path = Path(folder, "demo.html")
        rhetra.draw(document, path)
        page.goto(path.as_uri())
        page.locator(".row", has_text="adversative-concession").hover()
        page.screenshot(path=IMAGES / "viewer.png")


def annotation() -> None:
    """The real command's page, part of the way through a document."""
    document = replace(_linked(FOOTBRIDGE_SENTENCES, FOOTBRIDGE_PROPOSALS), id="footbridge")
    with _annotation_server(document) as address, _tab(1280, 800) as page:
        page.goto(address)
        expect(page.locator("#saving")).to_have_text("Saved", timeout=60_000)
        for topic_object, topic_event, decision in FOOTBRIDGE_DECISIONS:
            for key, words in (("o", topic_object), ("e", topic_event)):
                if words:
                    page.keyboard.press(key)
                    page.keyboard.insert_text(words)
                    page.keyboard.press("Enter")
            page.keyboard.press(decision)
        expect(page.locator("#saving")).to_have_text("Saved", timeout=60_000)
        page.screenshot(path=IMAGES / "annotation.png")


def editor() -> None:
    """The tree editor after a few confirmations, with its list of relations open."""
    document = _linked(FOOTBRIDGE_SENTENCES, FOOTBRIDGE_PROPOSALS)
    with _annotation_server(replace(document, id="footbridge")) as address, _tab(1400, 820) as page:
        page.goto(f"{address}tree")
        expect(page.locator("#diagram svg")).to_be_visible(timeout=60_000)
        for key in ("Enter", "Enter", "Enter", "l"):
            page.keyboard.press(key)
        expect(page.locator("#picker")).to_be_visible(timeout=60_000)
        page.screenshot(path=IMAGES / "editor.png")


def _joined(units: list[str]) -> tuple[str, tuple[rhetra.Span, ...]]:
    text = " ".join(units)
    return text, spans_from_starts(text, [text.index(unit) for unit in units])


def _linked(sentences: list[str], pairs: list[tuple[int, int]]) -> rhetra.Document:
    text, spans = _joined(sentences)
    return rhetra.Document(text=text, sentences=spans, links=[rhetra.Link(*p) for p in pairs])


@contextmanager
def _tab(width: int, height: int) -> Iterator[Page]:
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=1.5)


@contextmanager
def _annotation_server(document: rhetra.Document) -> Iterator[str]:
    """Serve a new project that has the document's links as proposals, and give its address."""
    with tempfile.TemporaryDirectory() as folder:
        rhetra.write([document], Path(folder, "texts.jsonl"))
        call = [sys.executable, "-m", "rhetra", "annotate", "news.db", "texts.jsonl"]
        call += ["--propose", "file", "--annotator", "first"]
        with subprocess.Popen(call, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield server.stdout.readline().strip()
            finally:
                server.terminate()


def main() -> None:
    makers = {maker.__name__: maker for maker in (concepts, viewer, annotation, editor)}
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--only", choices=makers, help="make one group of pictures")
    only = arguments.parse_args().only
    for name in [only] if only else makers:
        makers[name]()


if __name__ == "__main__":
    main()
