"""Stepping through the differences between gold and a prediction."""

import pytest
from samples import GUESS, KILN
from support import make
from viewer_support import DESKTOP, PHONE, details, is_in_sight, press, row, texts

STEPS = [
    "Gold × elaboration-additional",
    "Gold ≠ causal-cause",
    "Predicted × joint-list",
]


def place(page):
    """The count, and the side and relation of what is selected."""
    return texts(page, "#difference-count")[0], " ".join(texts(page, "#details div > *")[:2])


def test_next_and_previous_count_their_place_and_go_round(show):
    page = show(GUESS, gold=KILN)
    assert texts(page, "#difference-count") == ["3 differences"]
    seen = []
    for name in ["Previous", "Next", "Next", "Next", "Previous"]:
        page.get_by_role("button", name=f"{name} difference").click()
        seen.append(place(page))
    press(page, "Shift+D")
    assert [*seen, place(page)] == [(f"{n} of 3", STEPS[n - 1]) for n in (3, 1, 2, 3, 2, 1)]


def test_nothing_done_between_two_steps_repeats_or_skips_a_difference(show):
    page = show(GUESS, gold=KILN)
    interruptions = [
        lambda: row(page, "× joint-list").click(),
        lambda: page.locator(".piece", has_text="mugs").click(),
        lambda: row(page, "causal-cause").locator(".toggle").click(),
        lambda: press(page, "Escape"),
        lambda: page.get_by_role("button", name="Fold all", exact=True).click(),
        lambda: press(page, "3", "d", "2"),
    ]
    press(page, "d")
    for done, interrupt in enumerate(interruptions, start=1):
        interrupt()
        press(page, "d")
        assert place(page) == (f"{done % 3 + 1} of 3", STEPS[done % 3])


def test_links_have_a_count_of_their_own(show):
    page = show(GUESS, gold=KILN)
    press(page, "d", "3")
    assert texts(page, "#difference-count") == ["2 differences"]
    press(page, "d", "d")
    assert "Predicted Link from sentence 3 to 4" in details(page)
    press(page, "1")
    assert texts(page, "#difference-count") == ["1 of 3"]


def test_enter_folds_the_tree_that_has_the_difference(show):
    page = show(GUESS, gold=KILN)

    def folded():
        trees = (page.get_by_role("tree", name=side) for side in ("Gold", "Predicted"))
        return [texts(tree, "[aria-expanded=false] .relation") for tree in trees]

    row(page, "causal-cause").click()
    press(page, "Shift+D", "Enter")
    assert folded() == [[], ["× joint-list"]]
    press(page, "d", "Enter")
    assert folded() == [["× elaboration-additional"], ["× joint-list"]]


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_diagram_shows_the_relation_of_each_difference(show, page, screen):
    edus = [f"Clause {n} has words enough to fill a wide column of the diagram." for n in range(7)]
    gold = make(edus, [(first, 7, "SN", f"gold{first}") for first in range(6)])
    guess = make(edus, [(0, stop, "NS", f"guess{stop}") for stop in range(2, 8)])
    page.set_viewport_size(screen)
    show(guess, gold=gold)
    press(page, "2")
    page.get_by_role("button", name="Fold all", exact=True).click()
    for _ in range(11):
        press(page, "d")
        (label,) = texts(page, "#details .relation")
        assert is_in_sight(page.locator(f".diagram text:text-is('{label}')")), label
    assert texts(page, "#difference-count") == ["11 of 11"]
