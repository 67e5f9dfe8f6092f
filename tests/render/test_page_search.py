"""The viewer's search, and the diagram that it saves."""

from xml.etree import ElementTree

from samples import EDUS, KILN, staircase
from support import make
from viewer_support import is_in_sight, press, texts

TYPED_AND_PRINTED = [
    ("it's", "It’s"),
    ("they’ll", "they'll"),
    ("final", "ﬁnal"),
    ("oﬃce", "office"),
    ("cafe", "café"),
    ("fiance", "fiance\u0301"),
    ("naïve", "NAIVE"),
    ("irrigation", "irri\u00adgation"),
    ("10 km", "10\u00a0\n km"),
    ('"so"', "“so”"),
    ("3-9", "3–9"),
    ("wait...", "wait…"),
    ("strasse", "Straße"),
    ("lodz", "Łódź"),
    ("izmir", "İzmir"),
    ("οδοσ", "Οδός"),
    ("שלום", "שָׁלוֹם"),
    ("ガス", "ｶﾞｽ"),
    ("因为下雨", "因为\n下雨"),
    ("用AI写", "用 AI 写"),
    ("یک", "يك"),
    ("bold", "𝐁𝐨𝐥𝐝"),
]


def highlighted(page):
    return page.evaluate("[...CSS.highlights.get('found')].map(String)")


def test_what_is_typed_finds_what_is_printed(show):
    page = show(make([f"🏺 {printed} ;" for _, printed in TYPED_AND_PRINTED]))
    for typed, printed in TYPED_AND_PRINTED:
        page.get_by_role("searchbox").fill(typed)
        assert highlighted(page) == [printed]


def test_a_mark_that_makes_another_letter_is_not_ignored(show):
    page = show(make(["ガス", "한국", "कुल"]))
    for typed in ["カス", "하", "कल"]:
        page.get_by_role("searchbox").fill(typed)
        assert texts(page, "#hits") == ["none"]


def test_escape_clears_the_search_and_leaves_the_hit_selected(show):
    page = show(KILN)
    page.get_by_role("searchbox").fill("kiln")
    assert len(highlighted(page)) == page.locator(".row.found").count() == 3
    press(page, "Enter", "Escape")
    assert (page.get_by_role("searchbox").input_value(), texts(page, "#hits")) == ("", [""])
    assert (highlighted(page), page.locator(".found").count()) == ([], 0)
    assert texts(page, ".piece.selected") == [EDUS[2]]


def test_escape_clears_the_search_from_outside_the_box(show):
    page = show(KILN)
    page.get_by_role("searchbox").fill("kiln")
    page.locator(".piece", has_text="mugs").click()
    press(page, "Escape")
    assert (highlighted(page), texts(page, "#hits")) == ([], [""])


def test_a_relation_that_is_found_is_drawn_in_a_folded_diagram(show):
    page = show(KILN)
    press(page, "2")
    page.get_by_role("button", name="Fold all", exact=True).click()
    page.get_by_role("searchbox").fill("Concession")
    assert is_in_sight(page.locator(".diagram text", has_text="concession"))


def test_a_saved_diagram_is_faded_as_the_slider_has_it(show):
    page = show(staircase(3))
    press(page, "2")
    page.get_by_role("slider").fill("1")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save SVG").click()
    labels = ElementTree.parse(saving.value.path()).findall(".//{*}text")
    faded = [label.text for label in labels if float(label.get("opacity", 1)) < 0.5]
    assert " ".join(faded) == "3 Step 3 is done."
