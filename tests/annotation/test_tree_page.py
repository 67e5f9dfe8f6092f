"""The tree editor and the adjudicator's page, in a browser."""

from dataclasses import replace

from annotation.browsing import kill, press, saved, shows, visit
from annotation.drafting import CAUSE, LIST, RESULT, Tab, outline, project_of, treebank
from playwright.sync_api import expect
from support import STORY, make, shape

import rhetra
from rhetra.annotation.exchange import export_work
from rhetra.annotation.project import Project
from rhetra.span import spans_from_starts


def settled(page, state="Saved"):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#saving")).to_have_text(state)
    return page


def open_tree(page, url, name="tree"):
    page.goto(url + name)
    return settled(page)


def choose(page, keys, relation, then="Enter"):
    """All at once, as a quick typist would, without waiting for the page."""
    press(page, keys)
    page.keyboard.type(relation)
    press(page, then)
    return settled(page)


def node(page, edus):
    return page.locator(f'#diagram g[data-edus="{edus}"] .target').first


def test_a_tree_is_built_from_nothing_by_keyboard_alone(page, host, tmp_path):
    document = make(['It rained, "so 😀 we left."', "<b>We</b> ate.", "We slept.", "We woke."])
    document = replace(document, sentences=document.edus, edus=None)
    project = project_of(tmp_path / "p.db", document)
    open_tree(page, host(project).url)
    choose(page, "Home / ArrowRight Enter a Enter", "result")
    choose(page, "End ArrowLeft a Enter", "list")
    choose(page, "End a Enter", "")
    choose(page, "a Enter", "cause", then="Shift+Enter")
    expect(page.locator("#count")).to_have_text("Finished")
    whole = [(0, 2, 5, "SN", CAUSE), (0, 1, 2, "NS", RESULT), (2, 3, 4, 5, "NN", LIST)]
    tab = Tab(project)
    assert outline(tab.draft) == whole
    expect(page.locator(".edu")).to_have_text(
        ["It rained,", '"so 😀 we left."', "<b>We</b> ate.", "We slept.", "We woke."]
    )

    choose(page, "Home i ArrowRight Space ArrowRight ArrowRight ArrowRight Space Enter", "dm")
    (signal,) = tab.look().signals
    assert [document.text[slice(*token)] for token in signal.tokens] == ["so", "left"]
    choose(page, "e End Enter", "means")
    expect(page.locator("#topics button")).to_have_count(2)
    expect(page.locator("#diagram .secondary")).to_have_text("mode-means, 1 → 5")
    press(page, "Backspace Backspace s End m")
    expect(settled(page).locator(".edu")).to_have_count(4)
    assert outline(tab.look())[1:] == [(0, 1, 2, "SN", RESULT), (2, 3, 4, "NN", LIST)]
    assert (tab.draft.signals, tab.draft.secondary_edges) == ((), ())
    page.reload()
    press(settled(page), "u u")
    settled(page)
    assert outline(tab.look()) == whole


def test_the_mouse_edits_and_proposals_look_other_than_ones_own(page, host, tmp_path, parser):
    project = Project(tmp_path / "p.db", create=True)
    project.add(replace(parser.segment(STORY, id="story"), edus=None), "parser")
    server = host(project)
    open_tree(page, server.url)
    expect(page.locator("#diagram .fixed")).to_have_count(0)
    node(page, 2).drag_to(node(page, 1))
    expect(page.locator("#choices li").first).to_contain_text("%")
    page.locator("#choices li", has_text="topic-question").click()
    expect(page.locator("#diagram .fixed")).to_contain_text(["1–2"])
    expect(page.locator("#diagram .fixed path").first).to_have_css("stroke-dasharray", "none")
    expect(page.locator("#diagram .proposed path").first).not_to_have_css(
        "stroke-dasharray", "none"
    )
    size = settled(page).locator(".edu").count()
    page.locator(".word", has_text="knees").dblclick()
    expect(page.locator(".edu")).to_have_count(size + 1)
    press(page, "f")
    expect(page.locator("#count")).to_have_text("Finished")
    assert (0, 1, 3, "NS", "topic-question") in outline(Tab(project).draft)
    page.get_by_role("link", name="Topics").click()
    expect(page.locator(".tree-note").nth(1)).not_to_be_empty()


def test_edits_outlast_a_killed_server_and_a_closed_tab(page, serve, tmp_path):
    project = project_of(tmp_path / "p.db", treebank(4))
    server = serve(project.path, "first", "--trees")
    choose(open_tree(page, server.url, ""), "a Enter", "cause")
    kill(server)
    press(page, "s End a Enter")
    page.keyboard.type("list")
    press(page, "Enter")
    expect(settled(page, "Not saved").locator("#stall")).to_contain_text("holds 2 edits")
    assert outline(Tab(project).draft) == [(0, 1, 2, "NS", CAUSE)]
    other = page.context.new_page()
    page.close()
    visit(other, serve(project.path, "first").url)  # the topic page sends them too
    assert outline(Tab(project).draft) == [(0, 1, 2, "SN", CAUSE), (2, 3, 4, "NN", LIST)]


def test_a_stale_tabs_edit_waits_for_a_choice(page, host, tmp_path):
    project = project_of(tmp_path / "p.db", treebank(2, [(0, 2, "NS", CAUSE)]))
    open_tree(page, host(project).url)
    Tab(project).fix((0, 1, 2, "NN", LIST))
    choose(page, "l", "result")
    expect(page.locator("#message")).to_contain_text(LIST)
    page.get_by_role("button", name=f"Use the other: set {RESULT}").click()
    expect(page.locator("#tree-conflicts")).to_be_hidden()
    assert outline(Tab(project).draft) == [(0, 1, 2, "NS", RESULT)]


def test_satellites_go_side_by_side_and_another_tabs_edit_shows_after_a_question(
    page, host, tmp_path
):
    project = project_of(
        tmp_path / "p.db", treebank(3, [(0, 3, "NS", RESULT), (0, 2, "NS", CAUSE)])
    )
    url = host(project).url
    other = open_tree(page.context.new_page(), url)
    open_tree(page, url)
    expect(page.locator("#diagram")).to_contain_text("1–2")
    press(page, "l")
    with page.expect_response("**/api/documents/1/tree"):
        press(other, "h")
    press(page, "Escape")
    expect(page.locator("#diagram")).not_to_contain_text("1–2")
    press(page, "h")
    expect(page.locator("#diagram")).to_contain_text("1–2")


def test_a_long_right_to_left_text_is_drawn_only_around_the_selection(page, host, tmp_path):
    rows = [(first, 500, "NS", CAUSE) for first in range(499)]
    document = make([f"יום {day} היה גשום." for day in range(1, 501)], rows)
    sentences = spans_from_starts(document.text, [edu.start for edu in document.edus[::2]])
    open_tree(page, host(project_of(tmp_path / "p.db", replace(document, sentences=sentences))).url)
    press(choose(page, "q", "400"), "ArrowLeft")
    expect(page.locator("#message")).to_contain_text("EDU 401.")
    expect(page.locator('.edu[data-number="401"]')).to_be_in_viewport()
    expect(node(page, 401)).to_be_in_viewport()
    assert node(page, 401).bounding_box()["x"] < node(page, 400).bounding_box()["x"]
    assert page.locator("#diagram g").count() < 40


def test_a_sentence_break_is_mended_on_the_topic_page_and_undone(page, host, project):
    visit(page, host(project).url)
    press(page, "Enter 3 m")
    shows(page, "→ 2 ✓", "→ 4 =", "?", "?", state="Saved")
    press(page, "/")
    page.keyboard.type("wants")
    press(page, "Enter")
    expect(page.locator(".text").nth(2)).to_have_text(
        "wants to repair it. A small ferry carries people across."
    )
    for size in (4, 5):
        press(page, "u")
        expect(page.locator(".text")).to_have_count(size)
    press(page, "u")
    shows(page, "→ 2 ✓", "→ 3 ?", "→ 4 ?", "?", "?")
    assert saved(project).targets.get(1) is None


def test_an_offered_title_becomes_a_topic_object(page, host, tmp_path, project):
    document = replace(project.documents()[1], titles=(rhetra.Span(11, 19, "The rain"),))
    titled = Project(tmp_path / "titled.db", create=True)
    titled.add(document, "parser")
    visit(page, host(titled).url)
    press(page, "ArrowDown")
    page.locator("#offer", has_text="The rain").click()
    expect(page.locator(".text .object")).to_have_text("The rain")
    expect(page.locator("#offer")).to_be_hidden()


def test_an_adjudicator_steps_through_edus_nodes_and_links(page, host, tmp_path, decide):
    project = project_of(tmp_path / "p.db", treebank(3))
    project.enrol("first", adjudicates=True)
    one, other = Tab(project, "one"), Tab(project, "other")
    one.fix((0, 1, 3, "NS", CAUSE), (1, 2, 3, "NN", LIST))
    other.act("split", at=4)
    other.fix((0, 1, 2, "NS", RESULT), (0, 2, 3, "NN", LIST), (0, 3, 4, "SN", RESULT))
    decide(project, "one", [1, 2, -1])
    decide(project, "other", [-1, 2, -1])
    open_tree(page, host(project).url, "adjudication")
    for key, headings in [
        ("1", ["one: One EDU", "other: Two EDUs"]),
        ("2", [f"one: {CAUSE}, 1 ← 2–3", f"other: {LIST}, 1 + 2"]),
        ("2", [f"one: {LIST}, 2 + 3", f"other: {RESULT}, 1–2 → 3"]),
        ("1", ["one: Links to sentence 2", "other: No link"]),
    ]:
        expect(page.locator(".heading p")).to_have_text(headings)
        press(page, key)
    expect(settled(page).locator("#count")).to_have_text("Finished")
    (final,) = export_work(project, "first", tmp_path / "final.json", unfinished=False)
    assert shape(final) == [(0, 3, "SN", RESULT), (0, 2, "NN", LIST)]
    assert final.links == (rhetra.Link(0, 1), rhetra.Link(1, 2))
