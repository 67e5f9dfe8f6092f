"""Marking topics by keyboard and mouse, on a desk's screen and on a phone's."""

from types import SimpleNamespace

import pytest
from annotation.browsing import answer, press, saved, visit
from playwright.sync_api import expect
from support import linked

from rhetra.annotation.project import Project

WORD_BOX = """(text, word) => {
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(word));
    const range = new Range(), at = walker.currentNode.data.indexOf(word);
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + word.length);
    return range.getBoundingClientRect().toJSON();
}"""


@pytest.fixture(params=[1280, 375])
def show(request, page, host, tmp_path):
    """Open a document of these sentences; give a function that tells its saved topics' words."""

    def open_document(*sentences):
        project = Project(tmp_path / "marks.db", create=True)
        project.add(linked(sentences, []), "file")
        page.set_viewport_size({"width": request.param, "height": 667})
        visit(page, host(project).url)

        def marked():
            expect(page.locator("#saving")).to_have_text("Saved")
            return {
                index: [t.implied or sentences[index][t.start : t.end] for t in topics]
                for index, topics in saved(project).topics.items()
            }

        return marked

    return open_document


def box(page, index, word):
    return SimpleNamespace(**page.locator(".text").nth(index).evaluate(WORD_BOX, word))


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def test_typed_punctuation_is_part_of_what_is_marked(page, show):
    marked = show("C is old, but 50 U.S. firms (50%) use C#, C++ or .NET for $5.", "“Cats” do not.")
    typed = ["C#", "50%", "U.S.", "C++", ".NET", "$5", "(50%)", "old"]
    for words in typed:
        answer(page, "o", words.lower())
    answer(page, "e", "use C", "Shift+ArrowRight Shift+ArrowRight Enter j")
    answer(page, "o", "C#")
    press(page, "o Enter o End Shift+Home Enter")
    assert marked() == {0: [*typed, "use C#, C"], 1: ["C#", "Cats", "Cats” do not"]}
    expect(page.locator(".implied bdi")).to_have_text(["C#"])


def test_a_drag_marks_the_sentence_in_which_it_began(page, show):
    marked = show("The bridge closed.", "A ferry runs.", "Repairs begin soon.", "All is well.")
    ferry, begin = box(page, 1, "ferry"), box(page, 2, "begin")
    drag(page, (ferry.left + 1, ferry.top + 8), (begin.right, begin.top + 8))
    assert page.evaluate("getSelection().toString()") == "ferry runs."
    page.get_by_role("button", name="Object").click()
    begin, bridge = box(page, 2, "begin"), box(page, 0, "bridge")
    drag(page, (begin.right - 1, begin.top + 8), (bridge.left, bridge.top + 8))
    press(page, "o")
    well = box(page, 3, "is")
    drag(page, (well.right - 1, well.top + 8), (4, well.top + 8))
    press(page, "e")
    closed = box(page, 0, "closed")
    page.mouse.dblclick(closed.left + 5, closed.top + 8)
    press(page, "j j j o Enter")
    assert marked() == {1: ["ferry runs."], 2: ["Repairs begin"], 3: ["All is", "All"]}


def test_a_double_click_presses_only_the_first_button(page, show):
    marked = show("The bridge closed.", "A ferry runs.", "Repairs begin soon.")
    for button in ("#cancel", "#confirm"):
        press(page, "o")
        page.locator(button).dblclick(position={"x": 20, "y": 10})
        expect(page.locator("#prompt")).to_be_hidden()
        expect(page.locator("#count")).to_have_text("0 of 3 decided")
    answer(page, "o", "bridge")
    answer(page, "o", "closed")
    page.get_by_role("button", name="Remove the object “bridge”").dblclick()
    page.locator(".link-here").nth(2).dblclick()
    expect(page.locator(".decision")).to_have_text(["→ 3 +", "?", "?"])
    assert marked() == {0: ["The", "closed"]}


def test_hebrew_runs_right_to_left_and_a_mark_moves_no_word(page, show):
    sentences = [
        "לפי New York Times הגשר נסגר.",
        "Google פתחה משרד חדש.",
        "The word שלום means peace, and it is also how people greet each other in the street.",
    ]
    marked = show(*sentences)
    answer(page, "o", "New York")
    answer(page, "o", "הגשר")
    from_the_right = [box(page, 0, word) for word in ("לפי", "Times", "York", "New", "הגשר")]
    lefts = [each.left for each in from_the_right]
    assert lefts == sorted(lefts, reverse=True)
    before, last = from_the_right[-1], box(page, 0, "נסגר")
    has_wrapped = last.top > before.top + before.height / 2  # on a phone, in a wide font
    assert has_wrapped or last.left < before.left
    name, noun = page.locator(".text .object").all()
    assert [each.evaluate("(e) => getComputedStyle(e).direction") for each in (name, noun)] == [
        "ltr",
        "rtl",
    ]
    assert box(page, 1, "Google").left > box(page, 1, "משרד").left
    assert box(page, 2, "The").left < box(page, 2, "word").left < box(page, 2, "שלום").left
    press(page, "j o ArrowLeft Enter")
    assert marked() == {0: ["New York", "הגשר"], 1: ["פתחה"]}


def test_the_picked_words_of_a_long_sentence_are_in_sight(page, show):
    marked = show(" ".join(f"word{number}" for number in range(600)) + ".", "It ends.")

    def is_in_sight(word):
        frame, found = page.locator("main").bounding_box(), box(page, 0, word)
        return frame["y"] <= found.top and found.bottom <= frame["y"] + frame["height"]

    press(page, "o End")
    assert is_in_sight("word599")
    press(page, "Shift+Home")
    assert is_in_sight("word0")
    press(page, "Home Shift+End")
    assert is_in_sight("word599")
    page.keyboard.insert_text("word300")
    assert is_in_sight("word300")
    press(page, "Enter")
    assert is_in_sight("word300")
    assert marked() == {0: ["word300"]}
