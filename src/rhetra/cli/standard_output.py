"""Standard output on which every write is whole, or an error."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any

from rhetra.errors import Error


class _Stream(io.FileIO):
    """Standard output's file, on which a failed write is an error that names it."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:  # the reader has had enough, as `head` does; Typer ends quietly
            raise
        except OSError as error:
            raise Error(
                f"Standard output cannot be written ({error.strerror}), so the result is not "
                "whole; make room, or write it elsewhere."
            ) from None


@contextmanager
def whole_writes() -> Iterator[None]:
    """Under PYTHONUNBUFFERED, Python's own stream drops what a short write leaves over.

    A buffer writes the rest or raises, and flushing it here puts a late failure in the exit status.
    """
    own = sys.__stdout__
    if own is None or sys.stdout is not own:  # closed, or a caller's own
        yield
        return
    stream = io.TextIOWrapper(
        io.BufferedWriter(_Stream(own.fileno(), "w", closefd=False)),
        encoding=own.encoding if own.isatty() else "utf-8",
        errors="replace",  # a terminal may lack a character
        line_buffering=True,
    )
    try:
        with redirect_stdout(stream):
            yield
    finally:
        with suppress(BrokenPipeError):
            stream.close()
