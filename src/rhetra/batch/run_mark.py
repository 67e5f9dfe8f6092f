"""A hidden file beside an output, which keeps other runs off it and shows an unfinished one."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from rhetra.errors import InputError
from rhetra.inputs.finding import identity


class RunMark:
    """Empty until the run writes a document; then it holds the run's settings, until the end."""

    def __init__(self, output: Path) -> None:
        target = Path(os.path.realpath(output))
        target.parent.mkdir(parents=True, exist_ok=True)
        self._path = target.with_name(f".{target.name[:200]}.unfinished")
        self._file = self._path.open("a+b", buffering=0)
        if not self._lock():
            self._file.close()
            raise InputError(f"{output}: another run is writing it; wait for that one, or stop it.")
        self._file.seek(0)
        self.settings = self._file.read().decode(errors="replace")

    def begin(self, settings: str) -> None:
        self._file.truncate(0)
        self._file.write(settings.encode(errors="replace"))
        self.settings = settings

    def finish(self) -> None:
        self.settings = ""

    def close(self) -> None:
        if sys.platform == "win32":  # which cannot remove an open file
            self._file.close()
        if not self.settings:
            with suppress(OSError):
                self._path.unlink()
        self._file.close()

    def _lock(self) -> bool:
        """The system frees the lock however the process ends."""
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            except OSError:  # some network file systems have no locks
                pass
        status = os.fstat(self._file.fileno())  # a run that just ended may have removed this file
        return identity(self._path) == (status.st_dev, status.st_ino)
