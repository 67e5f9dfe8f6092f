"""Printing a benchmark's figures beside their targets."""

import sys


class Targets:
    def __init__(self) -> None:
        self._missed = 0

    def at_least(self, name: str, value: float, target: float | None, note: str = "") -> None:
        if target is None:
            self.note(name, value, note)
        else:
            self._show(name, value, f"at least {target:g}", value >= target, note)

    def at_most(self, name: str, value: float, target: float, note: str = "") -> None:
        self._show(name, value, f"at most {target:g}", value <= target, note)

    def note(self, name: str, value: float, note: str = "") -> None:
        print(f"{name:<58} {value:>8.4g}  {'':<22} {note}".rstrip(), flush=True)

    def finish(self) -> None:
        """Exit with 1 if a target was missed."""
        sys.exit(1 if self._missed else 0)

    def _show(self, name: str, value: float, target: str, is_met: bool, note: str) -> None:
        self._missed += not is_met
        verdict = f"{'met' if is_met else 'MISSED'}: {target}"
        print(f"{name:<58} {value:>8.4g}  {verdict:<22} {note}".rstrip(), flush=True)
