import pytest

from rhetra.text.boundaries import Boundary, largest_unit_at


def at_bar(text):
    return largest_unit_at(text.replace("|", ""), text.index("|"))


@pytest.mark.parametrize(
    "text",
    [
        "We asked Dr. |Amin.",
        "Fruit, e.g. |Pears, keeps.",
        "As Lee et al. |(2020) show",
        "See Fig. |3 for this",
        "At 5 p.m. |we left",
        "It is No. |4 now",
        "It costs 3.|50 now",
        "See www.example.|Org/a today",
        "Open http://a.example/x,|y now",
    ],
)
def test_these_full_stops_cannot_end_a_sentence(text):
    assert at_bar(text) < Boundary.SENTENCE


@pytest.mark.parametrize(
    "text", ["We sell pears, etc. |They keep.", "She joined Acme Inc. |It grew."]
)
def test_an_abbreviation_may_close_a_sentence(text):
    assert at_bar(text) == Boundary.SENTENCE


@pytest.mark.parametrize("text", ["well-|known", "did|n't", "1990–|95", "low |.. Nobody", "1,|000"])
def test_no_edu_starts_inside_a_word_or_at_closing_punctuation(text):
    assert at_bar(text) == Boundary.NONE


@pytest.mark.parametrize("text", ["We left—|it was late", "天黑了,|我们走了"])
def test_an_edu_needs_no_space_after_a_dash_or_in_chinese(text):
    assert at_bar(text) >= Boundary.EDU
