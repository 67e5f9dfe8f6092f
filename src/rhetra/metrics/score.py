"""One score, with each document's counts kept so that it can be resampled."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhetra.errors import InputError

Average = Literal["micro", "macro"]
_Array = NDArray[np.float64]


class Counts(NamedTuple):
    """One document's numbers of items: on both sides, in gold, and in the prediction."""

    matched: int
    gold: int
    predicted: int


@dataclass(frozen=True)
class Score:
    """From 0 to 100. Where neither side has an item, they agree, and all three are 100."""

    precision: float
    recall: float
    f1: float
    signature: str
    _counts: tuple[Counts, ...] = field(repr=False)
    _average: Average = field(repr=False)

    def interval(
        self, *, level: float = 0.95, samples: int = 2000, seed: int = 0
    ) -> tuple[float, float]:
        """A bootstrap interval for `f1`, from resampling the documents."""
        return _interval(_resampled_f1(self, _draws(len(self._counts), samples, seed)), level)


@dataclass(frozen=True)
class Comparison:
    """How much higher one system's F1 is than another's, on the same gold documents."""

    difference: float
    interval: tuple[float, float]
    p_value: float
    """Two-sided: the probability of a difference this large if the two were interchangeable."""


def make_score(counts: Sequence[Counts], average: Average, signature: str) -> Score:
    """Precision, recall and F1 from each document's counts."""
    precision, recall, f1 = _measures(np.array(counts, dtype=np.float64).reshape(-1, 3), average)
    return Score(float(precision), float(recall), float(f1), signature, tuple(counts), average)


def compare(
    first: Score, second: Score, *, level: float = 0.95, samples: int = 2000, seed: int = 0
) -> Comparison:
    """A paired test: the interval by bootstrap, and the p-value by swapping documents at random."""
    if not isinstance(first, Score) or not isinstance(second, Score):
        raise InputError("compare takes two scores, such as first.full and second.full.")
    if [c.gold for c in first._counts] != [c.gold for c in second._counts] or (
        first._average != second._average
    ):
        raise InputError(
            "The two scores are not of one kind on the same gold documents; evaluate both "
            "systems against the same list, with the same options."
        )
    draws = _draws(len(first._counts), samples, seed)
    differences = _resampled_f1(first, draws) - _resampled_f1(second, draws)
    ours, theirs = (np.array(score._counts, dtype=np.float64) for score in (first, second))
    rng = np.random.default_rng(seed)
    observed, as_large = first.f1 - second.f1, 0
    for _ in range(samples):
        swap = rng.random((len(ours), 1)) < 0.5
        one, other = np.where(swap, theirs, ours), np.where(swap, ours, theirs)
        gap = _measures(one, first._average)[2] - _measures(other, first._average)[2]
        if abs(gap) >= abs(observed) - 1e-9:  # equal but for rounding counts as equal
            as_large += 1
    return Comparison(observed, _interval(differences, level), (as_large + 1) / (samples + 1))


def _measures(counts: _Array, average: Average) -> _Array:
    """Precision, recall and F1, from counts [documents, 3]."""
    counts = counts[counts.any(axis=1)]  # a document with no items says nothing
    if not len(counts):
        return np.full(3, 100.0)
    if average == "micro":
        counts = counts.sum(axis=0, keepdims=True)
    matched, gold, predicted = counts.T
    totals = np.stack([predicted, gold, (gold + predicted) / 2])
    measures = np.divide(100 * matched, totals, out=np.zeros_like(totals), where=totals > 0)
    return np.asarray(measures.mean(axis=1))


def _draws(documents: int, samples: int, seed: int) -> NDArray[np.int64]:
    if samples < 1:
        raise InputError(f"samples={samples} is not possible; give 1 or more.")
    return np.random.default_rng(seed).integers(documents, size=(samples, documents))


def _resampled_f1(score: Score, draws: NDArray[np.int64]) -> _Array:
    counts = np.array(score._counts, dtype=np.float64)
    return np.array([_measures(counts[draw], score._average)[2] for draw in draws])


def _interval(values: _Array, level: float) -> tuple[float, float]:
    if not 0 < level < 1:
        raise InputError(f"level={level} is not possible; give a share such as 0.95.")
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)
