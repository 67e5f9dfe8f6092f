"""Results go to standard output; errors, warnings and progress go to standard error."""

import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from rhetra.errors import Error, RhetraWarning
from rhetra.render.terminal import harmless
from rhetra.table import Table

if TYPE_CHECKING:
    from rich.progress import Progress

_PIPED_WIDTH = 100

messages = Console(stderr=True, highlight=False, soft_wrap=True)


class WrongCallError(Error):
    """Arguments that cannot work together; the exit status is 2."""


def results(piped_width: int = _PIPED_WIDTH) -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else piped_width)


def report_error(error: object) -> None:
    messages.print(Text.assemble(("error: ", "bold red"), harmless(str(error))))


def print_table(table: Table) -> None:
    from rhetra.render.tables import draw_matrix, draw_table

    console = results(piped_width=200)
    console.print(Text(table.title, "bold"))
    if "confusion" in table.title:
        console.print(*draw_matrix(table), sep="\n", soft_wrap=True)
    else:
        console.print(draw_table(table))
    console.print()


@contextmanager
def for_a_command() -> Iterator[None]:
    """Show each warning once, as one line; never fail on a character that a terminal lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    shown: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            messages.print(Text.assemble(("warning: ", "bold yellow"), harmless(str(message))))

    with warnings.catch_warnings():
        warnings.simplefilter("always", RhetraWarning)
        warnings.showwarning = show
        yield


class Bar:
    """A progress bar with the time left, shown on a terminal if the work `is_long`."""

    def __init__(self, description: str, total: float, is_long: bool = True) -> None:
        self._total = total
        self._progress: Progress | None = None
        if is_long and messages.is_terminal:
            from rich import progress

            self._progress = progress.Progress(
                console=messages,
                transient=True,
                redirect_stdout=False,
                refresh_per_second=4,
                speed_estimate_period=300,
            )
            self._task = self._progress.add_task(description, total=total)

    def __enter__(self) -> "Bar":
        if self._progress is not None:
            self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._progress is not None:
            self._progress.stop()

    def advance(self, amount: float = 1) -> None:
        if self._progress is not None:
            self._progress.advance(self._task, amount)

    def move_to(self, done: float, total: float) -> None:
        if self._progress is not None:
            self._progress.update(self._task, completed=done, total=total)

    def grow(self, amount: float) -> None:
        self._total += amount
        if self._progress is not None:
            self._progress.update(self._task, total=self._total)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Make room for results, where they go to the same terminal."""
        if not sys.stdout.isatty():
            yield
            return
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()
