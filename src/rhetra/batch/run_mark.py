"""Hidden files beside an output, which keep other runs off it and show an unfinished one."""

import os
from contextlib import suppress
from pathlib import Path

from rhetra._helpers.files import write_whole
from rhetra.errors import InputError


class RunMark:
    """From the run's first document to its end, the mark holds the run's settings."""

    def __init__(self, output: Path) -> None:
        import filelock  # slow to import, and only corpus runs need it

        target = Path(os.path.realpath(output))
        target.parent.mkdir(parents=True, exist_ok=True)
        self._path = target.with_name(f".{target.name[:200]}.unfinished")
        self._lock = filelock.FileLock(self._path.with_suffix(".lock"), thread_local=False)
        try:
            self._lock.acquire(blocking=False)  # the system frees it however the process ends
        except filelock.Timeout:
            raise InputError(
                f"{output}: another run is writing it; wait for that one, or stop it."
            ) from None
        self.settings = self._path.read_text("utf-8", "replace") if self._path.exists() else ""

    def begin(self, settings: str) -> None:
        write_whole(self._path, settings.encode(errors="replace"))
        self.settings = settings

    def finish(self) -> None:
        self.settings = ""

    def close(self) -> None:
        if not self.settings:
            self._path.unlink(missing_ok=True)
        with suppress(OSError):  # Windows cannot remove an open file, and filelock does it there
            os.unlink(self._lock.lock_file)
        self._lock.release()
