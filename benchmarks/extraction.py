"""What reading a file costs beside parsing its text: time by kind, and memory for a long PDF.

The long PDF is GUM's training texts, which Chromium prints.
"""

import argparse
import html
import multiprocessing
import shutil
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright
from scaling import peak_mb
from targets import Targets

import rhetra

PAGES = 300
SUFFIXES = (".pdf", ".docx", ".html", ".epub", ".eml")
SAMPLE = 10_000  # characters of each file that are parsed; the time for the rest is in proportion


def print_long_pdf(gum: Path, path: Path) -> None:
    parts = ["<style>body { font: 12pt/1.7 sans-serif }</style>"]
    for document in rhetra.read(gum, split="train"):
        parts.append(f"<h1>{document.id}</h1>")
        parts += [f"<p>{html.escape(paragraph.text)}</p>" for paragraph in document.paragraphs]
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.set_content("".join(parts))
        margin = dict.fromkeys(("top", "bottom", "left", "right"), "1in")
        page.pdf(path=path, page_ranges=f"1-{PAGES}", margin=margin)


def seconds_to_read_and_parse(path: Path, parser: rhetra.Parser) -> tuple[float, float]:
    start = time.process_time()
    text = "".join(document.text for document in rhetra.Corpus(path, on_error="skip"))
    read = time.process_time()
    parser(text[:SAMPLE])
    return read - start, (time.process_time() - read) * max(1, len(text) / SAMPLE)


def peak_while_parsing(path: Path) -> float:
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    rhetra.load("fast").from_file(path)
    return peak_mb()


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("documents", type=Path, help="a folder of PDF, Word and other files")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    targets, parser = Targets(), rhetra.load(threads=1)
    for suffix in SUFFIXES:
        paths, totals = sorted(options.documents.rglob(f"*{suffix}")), Counter()
        for path in paths[:1]:  # so that importing the kind's libraries is not timed
            seconds_to_read_and_parse(path, parser)
        for path in paths:
            reading, parsing = seconds_to_read_and_parse(path, parser)
            totals.update(reading=reading, parsing=parsing)
        if paths:
            share = totals["reading"] / totals["parsing"]
            targets.at_most(f"{len(paths)} {suffix} files: reading over parsing", share, 0.2)
    with tempfile.TemporaryDirectory() as folder:
        pdf, text = Path(folder, "long.pdf"), Path(folder, "long.md")
        print_long_pdf(options.gum, pdf)
        reading, parsing = seconds_to_read_and_parse(pdf, parser)
        (document,) = rhetra.Corpus(pdf)
        targets.at_most(
            f"{len(document.pages)} pages: reading over parsing", reading / parsing, 0.2
        )
        text.write_text(document.text, encoding="utf-8")
        with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
            of_pdf, of_text = (pool.apply(peak_while_parsing, [path]) for path in (pdf, text))
    peaks = f"{of_pdf:.0f} MB against {of_text:.0f} MB, with `fast`"
    targets.at_most("  its peak memory, times that of its text", of_pdf / of_text, 1.15, peaks)
    targets.finish()


if __name__ == "__main__":
    main()
