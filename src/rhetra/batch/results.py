"""A corpus run's .jsonl. It grows by whole lines, and is itself the record of what is done."""

import errno
import io
import json
import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from rhetra._helpers.files import open_whole
from rhetra.batch.ledger import Ledger
from rhetra.batch.run_mark import RunMark
from rhetra.errors import FormatError, InputError, RhetraWarning
from rhetra.formats.json_format import from_dict
from rhetra.inputs.items import Item


class UnfinishedRunError(InputError):
    """Starting afresh would throw away the work of a run that was stopped."""


class Results:
    """What the file held stays as it is until the first new document is ready."""

    def __init__(self, path: Path, resume: bool, settings: str) -> None:
        self.path, self._settings = path, settings
        self.written = self.skipped = 0
        self._file: io.FileIO | None = None
        self._end = 0  # of the last whole line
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
        is_done = self._ledger.claim(item)
        self.skipped += is_done
        return is_done

    def append(self, line: bytes) -> None:
        with self._writing():
            file = self._file or self._open()
            try:
                rest = memoryview(line)
                while rest:
                    rest = rest[file.write(rest) :]
            except BaseException:
                with suppress(OSError):
                    file.truncate(self._end)
                raise
        self._end += len(line)
        self.written += 1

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
                raise UnfinishedRunError(
                    f"{self.path} is from a run that did not finish; add --resume to go on, or "
                    "delete it to start afresh."
                )
            return
        if begun_with not in ("", self._settings):
            _warn(f"{self.path} was begun with {begun_with}, and goes on with {self._settings}.")
        with self.path.open("rb") as lines:
            for number, line in enumerate(lines, start=1):
                self._note(number, line)

    def _note(self, number: int, line: bytes) -> None:
        try:
            table = json.loads(line)
        except (ValueError, RecursionError):
            if number == 1 and not line.startswith((b"{", b"\0")):  # a crash can leave zeros
                raise self._not_ours(number, "it is not JSON") from None
            table = None
        if table is not None:
            if not isinstance(table, dict) or table.get("format") != "rhetra":
                raise self._not_ours(number, "Rhetra did not write it")
            try:  # the layers are taken on trust, since building them would take far longer
                from_dict({key: table.get(key) for key in ("format", "version", "id", "text")})
            except FormatError as error:
                raise FormatError(f"{self.path}, line {number}: {error}") from None
        if not line.endswith(b"\n"):  # torn; the first write cuts it off
            return
        self._end += len(line)
        if table is None:
            self._ledger.add_damaged(number)
        else:
            self._ledger.add(number, table.get("id"), table["text"])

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
