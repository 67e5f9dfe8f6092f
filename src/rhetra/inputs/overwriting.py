"""The one guard against writing over an input."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from rhetra._helpers.files import identity
from rhetra.errors import WrongCallError


class OverwriteGuard:
    """Knows some files by any of their names: links, and other spellings of their paths."""

    def __init__(self, inputs: Iterable[Path]) -> None:
        keys = (hash(found) for found in map(identity, inputs) if found is not None)
        self._keys = np.sort(np.fromiter(keys, np.int64))  # a corpus may have millions

    def check(self, output: Path) -> None:
        if (found := identity(output)) is None:
            return
        at = np.searchsorted(self._keys, hash(found))
        if at < len(self._keys) and self._keys[at] == hash(found):
            raise WrongCallError(
                f"{output} is an input, and would be overwritten; choose another place."
            )
