"""The viewer, clicked through in a browser."""

from dataclasses import replace
from html import escape

import pytest
from samples import EDUS, GUESS, KILN, staircase, with_links
from support import make
from viewer_support import details, is_in_sight, press, row, style, texts

import rhetra
from rhetra.render.viewer import viewer_page

AWKWARD = [
    "🏺👩‍🔬 </script><script>window.hacked = 1</script>",
    '<img src=x onerror="window.hacked = 1"> &amp; <!--',
    '𝒳 said "it\'s $5" \\n ${title} $data',
    "the  glaze\nran 🏺.",
]


def test_pointing_at_the_tree_lights_the_text_and_gives_the_gloss(show):
    page = show(KILN)
    row(page, "causal-cause").hover()
    assert (texts(page, ".piece.lit"), texts(page, ".lit-satellite")) == (EDUS[:2], [EDUS[1]])
    nucleus, satellite = page.locator(".piece.lit").all()
    assert style(nucleus, "backgroundColor") != style(satellite, "backgroundColor")
    assert rhetra.gloss("causal-cause") in details(page)
    assert "2 is the satellite of 1 confidence 90%" in details(page)


def test_pointing_at_the_text_lights_the_tree(show):
    page = show(KILN)
    page.locator(".piece", has_text="although").hover()
    assert texts(page, ".row.lit.satellite .words") == [EDUS[4]]
    page.locator("header").hover()
    assert page.locator(".lit").count() == 0


def test_a_doubtful_node_looks_doubtful(show):
    page = show(KILN)
    chips = page.locator(".row .relation").all()
    dashed = [chip.text_content() for chip in chips if style(chip, "borderTopStyle") == "dashed"]
    assert dashed == ["causal-result?"]


def test_a_subtree_folds_to_its_head_and_opens_for_a_click_in_the_text(show):
    page = show(KILN)
    row(page, "elaboration-additional").locator(".toggle").click()
    assert texts(page, ".row .words:visible") == [EDUS[0], *EDUS[3:]]
    page.locator(".piece", has_text="cooled").click()
    assert texts(page, ".row .words:visible") == EDUS
    page.get_by_role("button", name="Fold all", exact=True).click()
    assert page.get_by_role("treeitem").count() == 3


def test_the_slider_fades_the_text_down_to_its_nuclei(show):
    page = show(KILN)
    assert page.locator(".faded").count() == 0
    page.get_by_role("slider").fill("0")
    assert texts(page, ".piece:not(.faded)") == [EDUS[0], EDUS[3]]
    assert float(style(page.locator(".piece.faded").first, "opacity")) < 0.5
    assert texts(page, "#kept") == ["2 of 6 EDUs"]


def test_search_steps_through_words_and_finds_relations(show):
    page = show(KILN)
    press(page, "/")
    page.keyboard.type("KILN")
    press(page, "Enter")
    assert (texts(page, "#hits"), texts(page, ".piece.selected")) == (["2 of 3"], [EDUS[2]])
    page.get_by_role("searchbox").fill("concession")
    assert texts(page, ".piece.selected") == EDUS[3:5]
    page.get_by_role("searchbox").fill("(.*")
    assert texts(page, "#hits") == ["none"]


def test_the_keyboard_alone_walks_folds_and_changes_views(show):
    page = show(KILN)
    press(page, "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight")
    assert texts(page, ".piece.selected") == EDUS[:2]
    tree = page.get_by_role("tree")
    active = page.locator(f"#{tree.get_attribute('aria-activedescendant')}")
    press(page, "Enter")
    assert active.get_attribute("aria-expanded") == "false"
    press(page, "ArrowDown", "3", "ArrowRight")
    assert texts(page, ".sentence.selected p") == [EDUS[5]]
    press(page, "ArrowLeft", "Enter")
    assert texts(page, ".row.selected .relation") == ["causal-result?"]
    press(page, "?")
    assert page.get_by_role("dialog").is_visible()


def test_markup_quotes_and_emoji_stay_as_typed_and_light_up_in_place(show):
    rows = [(0, 4, "NN", "<b>list</b>"), (2, 4, "NS", "__proto__")]
    document = with_links(make(AWKWARD, rows, id="</title><i>$id"), range(4), [(0, 3)])
    page = show(document)
    assert texts(page, ".text p") == [document.text]
    assert (page.title(), texts(page, "h1")) == ("</title><i>$id · Rhetra", [document.id])
    for words, edu in zip(page.locator(".row .words:visible").all(), AWKWARD, strict=True):
        words.hover()
        assert texts(page, ".piece.lit") == [edu]
    page.get_by_role("searchbox").fill("glaze ran 🏺")
    for view in ("Text and tree", "Topic chains"):
        page.get_by_role("button", name=view).click()
        assert page.evaluate("[...CSS.highlights.get('found')].map(String)") == ["glaze\nran 🏺"]
    assert texts(page, ".sentence p") == AWKWARD
    press(page, "2")
    assert {"<b>list</b>", "__proto__"} <= set(texts(page, ".diagram text"))
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]


def test_the_diagram_folds_isolates_and_saves_what_it_shows(show):
    page = show(KILN)
    page.get_by_role("button", name="RST diagram").click()
    page.locator(".diagram text", has_text="concession").dblclick()
    assert "[…]" in texts(page, ".diagram text")
    page.locator(".diagram text", has_text="[…]").click()
    page.get_by_role("button", name="Only this subtree").click()
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save SVG").click()
    saved = saving.value.path().read_text(encoding="utf-8")
    assert saving.value.suggested_filename == "kiln-diagram.svg"
    assert ("although" in saved, "kiln" in saved, "var(" in saved) == (True, False, False)
    page.get_by_role("button", name="Whole tree").click()
    assert "1–6" in texts(page, ".diagram text")


def test_chains_have_arcs_keywords_and_their_place_in_the_tree(show):
    page = show(KILN)
    press(page, "3")
    assert page.locator(".strip .arc").count() == page.locator(".chains .arc").count() == 2
    page.get_by_role("button", name="→ 4").hover()
    assert texts(page, ".sentence.lit p") == [EDUS[2], EDUS[5]]
    assert "Joined by causal-result? at distance 4" in details(page)
    page.get_by_role("button", name=", ".join(KILN.chains[0].keywords)).click()
    assert "Smallest subtree: EDUs 1–6" in details(page)
    assert "3 of the subtree’s 4 sentences" in details(page)
    page.get_by_role("button", name="Show in the tree").click()
    assert texts(page, ".piece.selected") == [*EDUS[:3], EDUS[5]]


def test_gold_stands_beside_predicted_with_the_differences_marked(show):
    page = show(GUESS, gold=KILN)
    marked = [
        [
            text
            for text in texts(page.get_by_role("tree", name=name), ".relation")
            if text[0] in "×≠"
        ]
        for name in ("Gold", "Predicted")
    ]
    assert marked == [
        ["× elaboration-additional", "≠ causal-cause"],
        ["≠ explanation-evidence", "× joint-list"],
    ]
    assert "span 80.0" in texts(page, "#scores")[0]
    press(page, "d", "d")
    assert "Predicted has explanation-evidence (NS), not causal-cause (NS)." in details(page)
    press(page, "3")
    arcs = page.locator(".chains .arc").all()
    looks = [
        (style(a.locator(".line"), "strokeDasharray") != "none", a.text_content()) for a in arcs
    ]
    assert looks == [(False, ""), (False, "×"), (True, ""), (True, "×")]


def test_a_prediction_may_have_other_edus_and_other_spaces(show):
    gold = make(["If it rains ,", "we stay and read ."], [(0, 2, "SN", "condition")])
    rows = [(0, 3, "SN", "condition"), (1, 3, "NN", "list")]
    page = show(make(["If it rains,", "we stay", "and read."], rows), gold=gold)
    assert texts(page, ".piece.disputed") == ["and read ."]
    row(page, "× list").hover()
    assert texts(page, ".piece.lit") == ["we stay", "and read ."]


def test_dark_mode_follows_the_system_and_the_button(show):
    page = show(KILN)
    light = style(page.locator("body"), "backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert style(page.locator("body"), "backgroundColor") != light
    page.get_by_role("button", name="Dark or light").click()
    assert style(page.locator("body"), "backgroundColor") == light


def test_a_narrow_screen_has_the_tree_under_the_text_and_nothing_overflows(show):
    page = show(KILN)
    page.set_viewport_size({"width": 340, "height": 640})
    text, tree = (pane.bounding_box() for pane in page.locator(".pane").all())
    assert (text["width"], tree["width"], tree["y"] > text["y"]) == (340, 340, True)
    for key in "123":
        press(page, key)
        assert page.evaluate("document.documentElement.scrollWidth") == 340


@pytest.mark.parametrize(
    ("edus", "way"),
    [(["باران بارید،", "پس در خانه ماندیم."], -1), (["因为下雨，", "我们留在家里。"], 1)],
)
def test_persian_runs_from_the_right_and_chinese_from_the_left(show, edus, way):
    page = show(make(edus, [(0, 2, "SN", "cause")]))
    first, second = (piece.bounding_box()["x"] for piece in page.locator(".piece").all())
    root, leaf, _ = (dot.bounding_box()["x"] for dot in page.locator(".row .dot").all())
    press(page, "2")
    one, two = (page.locator(f".diagram text:text-is('{n}')").bounding_box()["x"] for n in "12")
    assert min(way * (second - first), way * (leaf - root), way * (two - one)) > 0


def test_two_thousand_edus_stay_usable_however_deep(show):
    page = show(staircase(2000))
    page.get_by_role("searchbox").fill("step 1777 ")
    assert is_in_sight(page.locator(".piece.selected"))
    assert is_in_sight(page.locator(".row.selected .words"))
    assert page.locator(".row").count() < 60
    page.get_by_role("searchbox").fill("")
    press(page, "Escape", "Escape", "2")
    assert page.locator(".diagram g").count() < 40
    press(page, "End", "3", "End")
    assert texts(page, ".sentence.selected p") == ["Step 2000 is done."]
    assert is_in_sight(page.locator(".sentence.selected p"))


def test_one_page_holds_documents_with_any_layers(show):
    documents = [
        KILN,
        replace(KILN, id="links", edus=None, tree=None),
        make(["One clause."], [], id="one"),
        make(["No", "tree."], id="units"),
        rhetra.Document(text="Bare \ud800 text."),
        rhetra.Document(id="blank", text=" ", sentences=(), edus=(), links=()),
    ]
    page = show(documents)
    views = []
    for _ in documents:
        views.append(page.locator("nav button:visible").count())
        for view in "123":
            press(page, view, "ArrowDown", "ArrowRight", "Enter", "-", "o", "d")
        press(page, "]")
    assert (views, texts(page, "main")) == ([3, 2, 2, 1, 1, 1], ["The text is blank."])
    page.get_by_role("combobox").select_option("one")
    assert texts(page, ".piece") == ["One clause."]


def test_it_works_and_saves_in_a_sandboxed_frame(page):
    page.set_content(
        '<iframe sandbox="allow-scripts allow-downloads" width=1000 height=600 '
        f'srcdoc="{escape(viewer_page([KILN]))}"></iframe>'
    )
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Topic chains").click()
    with page.expect_download() as saving:
        frame.get_by_role("button", name="Save PNG").click()
    assert saving.value.path().read_bytes().startswith(b"\x89PNG")
