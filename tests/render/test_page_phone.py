"""The viewer on a screen 375 pixels wide."""

from dataclasses import replace

import pytest
from samples import GUESS, KILN, staircase
from support import make
from viewer_support import DESKTOP, PHONE, press, texts

LONG_NAME = "a_document_with_a_name_that_is_much_longer_than_a_phone_is_wide"
BOXES = """elements => elements.map(element => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return { name: element.id || element.textContent, left, right, top, bottom };
})"""


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
    return across > 0 and down > 0


@pytest.mark.parametrize("width", [320, 375, 667, 1280])
def test_every_control_is_on_the_screen_and_none_covers_another(show, page, width):
    page.set_viewport_size({"width": width, "height": 667})
    show([GUESS, replace(GUESS, id=LONG_NAME)], gold=[KILN, replace(KILN, id=LONG_NAME)])
    page.get_by_role("searchbox").fill("The kiln cracked because it cooled too fast. A mason")
    assert texts(page, "#hits") == ["1 of 1"]
    controls = page.locator(":is(header, #tools) :is(button, input, select, output):visible")
    for tab in page.locator("nav button").all():
        tab.click()
        boxes = controls.evaluate_all(BOXES)
        assert {"texts", "search", "hits", "difference"} <= {box["name"] for box in boxes}
        assert [box["name"] for box in boxes if box["left"] < 0 or box["right"] > width] == []
        pairs = [(a, b) for index, a in enumerate(boxes) for b in boxes[:index]]
        assert [(a["name"], b["name"]) for a, b in pairs if overlap(a, b)] == []


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_an_overview_fits_the_window_whatever_the_trees_shape(show, page, screen):
    items = [f"Item {number} of a list whose items all need a wide column." for number in range(40)]
    documents = [
        KILN,
        staircase(60),
        make(items, [(0, 40, "NN", "joint-list")]),
        make(items, [(0, 40, "SN", "organization-heading"), (1, 40, "NN", "joint-list")]),
    ]
    page.set_viewport_size(screen)
    show(documents)
    press(page, "2")
    overflows = []
    for _ in documents:
        page.get_by_role("button", name="Overview").click()
        overflows.append(page.locator(".diagram").evaluate("d => d.scrollWidth - d.clientWidth"))
        press(page, "]")
    assert overflows == [0, 0, 0, 0]
    # The list under the heading is folded, where to open it would make its words too small.
    assert "[…]" in texts(page, ".diagram text")
