import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rhetra.inference.tokens import Tokens
from rhetra.inference.windows import SpecialTokens, plan_windows, size_within

runs = st.lists(st.tuples(st.integers(0, 3), st.integers(1, 150)), min_size=1, max_size=12)


@given(runs, st.integers(64, 512))
def test_windows_cover_the_tokens_and_fit_the_encoder(runs, limit):
    kinds = np.array([3] + [kind for kind, length in runs for _ in range(length)])
    places = np.arange(len(kinds))
    tokens = Tokens(ids=places + 10, offsets=places, allowed=kinds, guessed=kinds)
    windows = list(plan_windows(tokens, size_within(limit), SpecialTokens(0, 1, 2, 3)))
    assert [i for w in windows for i in w.ids[w.positions]] == list(tokens.ids)
    assert max(len(window.ids) for window in windows) <= limit


@pytest.mark.parametrize(("length", "count"), [(110, 1), (130, 2), (280, 4), (410, 4), (450, 6)])
def test_several_windows_come_in_pairs(length, count):
    kinds = np.array([3] + [2 * (place % 10 == 0) for place in range(1, length)])
    places = np.arange(length)
    tokens = Tokens(ids=places + 10, offsets=places, allowed=kinds, guessed=kinds)
    assert len(list(plan_windows(tokens, 100, SpecialTokens(0, 1, 2, 3)))) == count
