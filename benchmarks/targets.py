"""Printing a benchmark's figures beside their targets."""

import sys

import numpy as np


def with_gain(ours: np.ndarray, theirs: np.ndarray) -> str:
    """The mean, and a paired 95% bootstrap interval of its difference from theirs."""
    samples = np.random.default_rng(0).choice(ours - theirs, (2000, len(ours))).mean(axis=1)
    low, high = np.percentile(samples, [2.5, 97.5])
    return f"{ours.mean():.1f} ({low:+.1f} to {high:+.1f})"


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
