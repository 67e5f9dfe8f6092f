"""How the viewer answers in Chromium, for one parsed text of 2,000 EDUs."""

import argparse
import shutil
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import sync_playwright
from targets import Targets

import rhetra
from rhetra.render.drawing import draw

_NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("--edus", type=int, default=2000)
    given = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    edus = [edu.text for document in rhetra.read(given.gum, split="dev") for edu in document.edus]
    document = rhetra.load().from_edus(edus[: given.edus])
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "viewer.html")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def measure(name: str, most: float, action: Callable[[], object]) -> None:
            start = time.perf_counter()
            action()
            page.evaluate(_NEXT_FRAME)
            targets.at_most(f"{name}, s", time.perf_counter() - start, most)

        measure("Writing the page", 2, lambda: draw(document, path))
        targets.note("Its size, MB", path.stat().st_size / 1e6)
        measure("Opening it", 2, lambda: page.goto(path.as_uri()))
        measure("Pointing at the text", 0.2, lambda: page.mouse.move(200, 300))
        measure("Going to the last EDU", 0.2, lambda: page.keyboard.press("End"))
        measure("Fading a level", 0.2, lambda: page.keyboard.press("-"))
        measure("Searching for 'the'", 0.5, lambda: page.fill("#search", "the"))
        measure("Opening the chains", 2, lambda: page.click("[data-view=chains]"))
        measure("Opening the diagram", 2, lambda: page.click("[data-view=diagram]"))
        measure("Unfolding all of it", 2, lambda: page.click("#unfold"))
    targets.finish()


if __name__ == "__main__":
    main()
