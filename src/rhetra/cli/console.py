"""Results go to standard output; errors, warnings and progress go to standard error."""

import math
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer
from rich.console import Console
from rich.text import Text

from rhetra.errors import RhetraWarning
from rhetra.errors import WrongCallError as WrongCallError
from rhetra.inputs.progress import Progress
from rhetra.metrics.table import Table
from rhetra.render.terminal import harmless

if TYPE_CHECKING:
    from rich.progress import Progress as Display

LONG_PARSING, LONG_READING = 4000, 500_000
"""The bytes from which such work takes long enough for a bar."""

_PIPED_WIDTH = 100
_MOST_WARNINGS_KEPT = 1000

messages = Console(stderr=True, highlight=False, soft_wrap=True)


def results(piped_width: int = _PIPED_WIDTH) -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else piped_width)


def report(message: str) -> None:
    messages.print(Text(harmless(message)))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser, which cannot run our pages."""
    settings = {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys()
    return bool(settings) or sys.platform in ("darwin", "win32")


def report_error(error: object) -> None:
    messages.print(Text.assemble(("error: ", "bold red"), harmless(str(error))))


class Failures:
    """Inputs that failed. Each is reported at once, the others go on, and the exit status is 1."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, error: object) -> None:
        self.count += 1
        report_error(error)

    def exit_if_any(self) -> None:
        if self.count:
            raise typer.Exit(1)


def print_table(table: Table) -> None:
    from rhetra.render.tables import draw_matrix, draw_table

    console = results(piped_width=200)
    console.print(Text(table.title, "bold"))
    if "confusion" in table.title:
        console.print(*draw_matrix(table), sep="\n", soft_wrap=True)
    else:
        console.print(draw_table(table, console.width))
    console.print()


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    """Show each warning once, as one line."""
    shown: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in shown:
            if len(shown) == _MOST_WARNINGS_KEPT:  # a corpus may give one for each text
                shown.clear()
            shown.add(str(message))
            messages.print(Text.assemble(("warning: ", "bold yellow"), harmless(str(message))))

    with warnings.catch_warnings():
        warnings.simplefilter("always", RhetraWarning)
        warnings.showwarning = show
        yield


class Bar:
    """A progress bar with the time left, on a terminal, once the total is over `long_from`."""

    def __init__(self, description: str, total: float = 0, long_from: float = 0) -> None:
        self._description, self._long_from = description, long_from
        self._done, self._total = 0.0, total
        self._display: Display | None = None

    def __enter__(self) -> "Bar":
        self.move_to(self._done, self._total)
        return self

    def __exit__(self, *_: object) -> None:
        self._long_from = math.inf  # a worker that is still running must not start it again
        if self._display is not None:
            self._display.stop()

    @property
    def is_long(self) -> bool:
        return self._total > self._long_from

    def describe(self, description: str) -> None:
        self._description = description

    def show(self, progress: Progress) -> None:
        self.move_to(progress.done, progress.total)

    def move_to(self, done: float, total: float) -> None:
        self._done, self._total = done, total
        if self._display is None and self.is_long and messages.is_terminal:
            from rich.progress import Progress as Display  # slow to import

            self._display = Display(
                console=messages,
                transient=True,
                redirect_stdout=False,
                refresh_per_second=4,
                speed_estimate_period=300,
            )
            self._task = self._display.add_task(self._description, total=total)
            self._display.start()
        if self._display is not None:
            self._display.update(
                self._task, completed=done, total=total, description=self._description
            )

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Make room for results, where they go to the same terminal."""
        if self._display is None or not sys.stdout.isatty():
            yield
            return
        self._display.stop()
        yield
        sys.stdout.flush()
        self._display.start()
