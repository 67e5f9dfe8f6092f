"""What the viewer's keys reach, and what a reload keeps."""

from dataclasses import replace

import pytest
from samples import EDUS, GUESS, KILN, staircase
from viewer_support import details, press, style, texts

STAIRS = staircase(4)


def view(page):
    return texts(page, "nav [aria-current=true]")[0]


def focused(page):
    return " ".join(page.locator(":focus").text_content().split())


def test_the_keys_work_at_once_after_a_document_is_picked(show):
    page = show([KILN, STAIRS])
    page.get_by_role("combobox").focus()
    page.get_by_role("combobox").select_option("stairs")
    press(page, "End")
    assert texts(page, ".piece.selected") == ["Step 4 is done."]
    press(page, "2")
    assert view(page) == "RST diagram"


def test_arrows_go_down_the_list_of_documents_and_the_shortcuts_still_work(show):
    page = show([KILN, replace(KILN, id="twin"), STAIRS])
    page.get_by_role("combobox").focus()
    press(page, "ArrowDown", "ArrowDown", "3")
    assert (texts(page, "#name"), view(page)) == (["stairs"], "Topic chains")
    press(page, "Escape", "End")
    assert texts(page, ".sentence.selected p") == ["Step 4 is done."]


@pytest.mark.parametrize("layers", [{}, {"edus": None, "tree": None}], ids=["tree", "no tree"])
def test_tab_reaches_a_sentences_keywords_and_the_links_of_both_sides(show, layers):
    page = show(replace(GUESS, **layers), gold=replace(KILN, **layers))
    press(page, "3", "Home")
    reached = []
    for _ in range(4):
        press(page, "Tab")
        reached.append(details(page))
    expected = [
        "Chain of sentences 1, 2, 4",
        "Chain of sentences 1, 2",
        "Gold Link from sentence 1 to 2",
        "Predicted Link from sentence 1 to 2",
    ]
    assert [words in text for words, text in zip(expected, reached, strict=True)] == [True] * 4
    press(page, "ArrowDown", "Tab")
    assert focused(page).startswith("Gold → 4")


def test_enter_shows_a_predicted_link_in_the_predicted_tree(show):
    page = show(GUESS, gold=KILN)
    press(page, "3", "End", "ArrowUp", "Tab", "Tab", "Enter")
    assert texts(page, ".piece.selected") == EDUS[3:]
    assert page.locator(":focus").get_attribute("aria-label") == "Predicted tree"


def test_left_and_right_follow_predicted_links_too(show):
    page = show(GUESS, gold=KILN)

    def after(*keys):
        press(page, *keys)
        return texts(page, ".chains .bead.selected text")

    # Sentence 4 has a gold link from 2, and a predicted one from 3.
    assert after("3", "End", "ArrowLeft") == ["2"]
    assert after("ArrowDown", "ArrowRight") == ["4"]
    assert after("ArrowLeft") == ["3"]
    show(GUESS, gold=replace(KILN, links=()))
    assert after("3", "End", "ArrowLeft") == ["3"]


@pytest.mark.parametrize("name", ["a & b #2 é", "kiln", None])
def test_a_reload_keeps_the_document_the_view_and_the_theme(show, name):
    page = show([KILN, replace(STAIRS, id=name)])
    press(page, "]", "3", "t")
    dark = style(page.locator("body"), "backgroundColor")
    page.reload()
    assert (texts(page, ".sentence p")[0], view(page)) == ("Step 1 is done.", "Topic chains")
    assert page.get_by_role("combobox").evaluate("list => list.selectedIndex") == 1
    assert style(page.locator("body"), "backgroundColor") == dark


def test_an_address_may_name_a_document_and_a_stale_one_opens_the_first(show):
    page = show([KILN, STAIRS])
    page.evaluate("location.hash = 'document=stairs'")
    page.locator(".piece", has_text="Step 1").wait_for()
    page.evaluate("location.hash = 'document=gone&view=constructor&theme=pink'")
    page.locator(".piece", has_text="The kiln cracked").wait_for()
    assert view(page) == "Text and tree"
