"""A corpus run's .jsonl. It grows by whole lines, and is itself the record of what is done."""

import errno
import io
import json
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from rhetra._helpers.files import open_whole
from rhetra.batch.ledger import Ledger
from rhetra.batch.result_lines import Origin, ResultLines
from rhetra.batch.run_mark import RunMark
from rhetra.errors import FormatError, InputError, RhetraWarning, WrongCallError
from rhetra.inputs.items import Item


class Results:
    """What the file held stays as it is until the first new document is ready."""

    def __init__(self, path: Path, resume: bool, settings: str, lines: ResultLines) -> None:
        self.path, self._settings, self._lines = path, settings, lines
        self._file: io.FileIO | None = None
        self._end = 0  # of the last whole result
        with ExitStack() as self._stack, self._writing():
            self._mark = self._stack.enter_context(closing(RunMark(path)))
            self._ledger = self._stack.enter_context(closing(Ledger()))
            if path.exists() and path.stat().st_size:
                self._take_over(resume)
            self._stack = self._stack.pop_all()

    def close(self) -> None:
        self._stack.close()

    def is_done(self, item: Item) -> bool:
        """Ask once for each text of the input."""
        return self._ledger.claim(item, self._lines.key(item.request.text))

    def append(self, lines: bytes) -> None:
        """Add all of one text's lines, or none."""
        with self._writing():
            file = self._file or self._open()
            try:
                rest = memoryview(lines)
                while rest:
                    rest = rest[file.write(rest) :]
            except BaseException:
                with suppress(OSError):
                    file.truncate(self._end)
                raise
        self._end += len(lines)

    def finish(self) -> None:
        """Call when the whole input has been through `is_done`."""
        with self._writing():
            if self._end:
                with self._file or self._open() as file:
                    os.fsync(file.fileno())
        if next(self._ledger.outdated(), None) is not None:
            self._drop_outdated()
        if self._end:
            self._mark.finish()
        if count := self._ledger.count_strangers():
            _warn(f"{self.path}: kept {count:,} document(s) that this input does not have.")
        if item := self._ledger.first_repeat:
            _warn(
                f"{self._ledger.repeats:,} document(s) have the id of an earlier one, first "
                f"{item.request.id!r} ({item.source}); all are kept."
            )

    def _take_over(self, resume: bool) -> None:
        begun_with = self._mark.settings
        if not resume:
            if begun_with:
                raise WrongCallError(
                    f"{self.path} is from a run that did not finish; add --resume to go on, or "
                    "delete it to start afresh."
                )
            return
        if begun_with not in ("", self._settings):
            _warn(f"{self.path} was begun with {begun_with}, and goes on with {self._settings}.")
        with self.path.open("rb") as lines:
            self._note_results(lines)

    def _note_results(self, lines: Iterable[bytes]) -> None:
        """What follows the last whole result was torn, and the first write cuts it off."""
        first, expected, size = 1, None, 0  # of the result that has begun
        for number, line in enumerate(lines, start=1):
            origin = self._origin(number, line)
            if not line.endswith(b"\n"):
                return
            if expected is not None and origin != expected:  # its later lines are missing
                self._ledger.add_damaged(range(first, number))
                self._end += size
                first, expected = number, None
            size = len(line) if expected is None else size + len(line)
            if origin is None or (expected is None and origin.place != 0):
                self._ledger.add_damaged(range(number, number + 1))
            elif origin.place + 1 < origin.line_count:
                expected = origin._replace(place=origin.place + 1)
                continue
            else:
                self._ledger.add(range(first, number + 1), origin.id, origin.key)
            self._end += size
            first, expected = number + 1, None

    def _origin(self, number: int, line: bytes) -> Origin | None:
        """`None` for a damaged line."""
        try:
            table = json.loads(line)
        except (ValueError, RecursionError):
            if number == 1 and not line.startswith((b"{", b"\0")):  # a crash can leave zeros
                raise self._not_ours(number, "it is not JSON") from None
            return None
        try:
            origin = self._lines.origin(table) if isinstance(table, dict) else None
        except FormatError as error:
            raise FormatError(f"{self.path}, line {number}: {error}") from None
        if origin is None:
            raise self._not_ours(number, "this command did not write it")
        return origin

    def _not_ours(self, number: int, problem: str) -> FormatError:
        return FormatError(
            f"{self.path}, line {number}: {problem}, so this is no run to resume; choose another "
            "output."
        )

    def _open(self) -> io.FileIO:
        self._mark.begin(self._settings)
        self._file = self._stack.enter_context(self.path.open("ab", buffering=0))
        self._file.truncate(self._end)
        return self._file

    def _drop_outdated(self) -> None:
        outdated, count = self._ledger.outdated(), 0
        # The input may be another corpus with the same ids, so days of work are never just deleted.
        aside = self.path.with_name(f".{self.path.name[:200]}.replaced")
        with open_whole(self.path) as new, self.path.open("rb") as old, aside.open("ab") as saved:
            dropped = next(outdated, None)
            for number, line in enumerate(old, start=1):
                if number == dropped:
                    saved.write(line)
                    dropped, count = next(outdated, None), count + 1
                else:
                    new.write(line)
            new.flush()
            os.fsync(new.fileno())
        _warn(
            f"{self.path}: replaced {count:,} line(s) that were damaged, or whose input changed; "
            f"the old ones are in {aside}."
        )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            remedy = "make room, and run again with --resume" if is_full else "choose another place"
            raise InputError(
                f"{self.path}: cannot be written ({error.strerror}); {remedy}."
            ) from None


def _warn(message: str) -> None:
    warnings.warn(message, RhetraWarning, stacklevel=2)
