"""A file that is being read, and how a reader speaks of places in it."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from rhetra.errors import FormatError, RhetraWarning

_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Source:
    """A file's text, with the name that errors and warnings give it."""

    text: str
    name: str
    stem: str | None = None
    """The id of a document that the file does not name."""
    quiet: bool = False

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(_LINE_END.split(self.text), start=1)

    def line_at(self, offset: int) -> str:
        return f"line {len(_LINE_END.findall(self.text, 0, offset)) + 1}"

    def error(self, place: str, problem: str) -> FormatError:
        return FormatError(f"{self.name}, {place}: {problem}")

    def warn(self, place: str, repair: str) -> None:
        if not self.quiet:
            warnings.warn(f"{self.name}, {place}: {repair}", RhetraWarning, stacklevel=2)
