"""The page in a browser, against a real server."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from annotation.browsing import answer, kill, press, saved, shows, visit
from playwright.sync_api import expect
from support import linked

import rhetra
from rhetra.annotation.edits import Topic
from rhetra.annotation.project import Project
from rhetra.annotation.store import WorkStore

TEXT = (
    "The old bridge closed in March. The council wants to repair the bridge. A small ferry carries "
    "people across. The ferry costs nothing. Repairs begin in June."
)
SELECT = """(text, [start, end]) => {
    const node = text.firstChild;
    getSelection().setBaseAndExtent(node, start, node, end);
}"""


@pytest.fixture
def opened(page, project, host):
    return visit(page, host(project).url)


def test_a_whole_round(page, serve, command, tmp_path):
    path, text = tmp_path / "round.db", tmp_path / "bridge.txt"
    text.write_text(TEXT)
    # So low a threshold links each sentence to the next, whatever the model.
    servers = {"a": serve(path, "a", text, "--propose", "similarity", "--threshold", "0")}
    servers |= {name: serve(path, name) for name in "bc"}
    proposed = ["→ 2 ?", "→ 3 ?", "→ 4 ?", "→ 5 ?", "?"]

    shows(visit(page, servers["a"].url), *proposed)
    answer(page, "o", "old bri")
    press(page, "Enter 3")
    shows(page, "→ 2 ✓", "→ 5 =", *proposed[2:])
    kill(servers["a"])
    assert WorkStore(Project(path), "a").snapshot(1).work.targets == {0: 1, 1: 4}
    press(page, "Enter x")
    decided = ["→ 2 ✓", "→ 5 =", "→ 4 ✓", "no link ×"]
    shows(page, *decided, "?", state="Not saved")
    assert serve(path, "a").url == servers["a"].url
    shows(page, *decided, "?")
    page.reload()
    expect(page.locator("[aria-current] .number")).to_have_text("5")
    press(page, "Enter")
    shows(page, *decided, "no link ✓")

    shows(visit(page, servers["b"].url), *proposed)
    expect(page.locator(".text .object")).to_have_count(0)
    page.get_by_role("button", name="Keep Enter").click()
    page.locator(".link-here").nth(4).click()
    page.locator(".text").nth(3).click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Keep the rest").click()
    shows(page, *decided, "no link ✓")

    shows(visit(page, servers["c"].url), *proposed)
    press(page, "j j j x f")
    shows(page, "→ 2 ✓", "→ 3 ✓", "→ 4 ✓", "no link ×", "no link ✓")

    report = json.loads(command("agree", path, "-o", tmp_path / "vote.jsonl", "--json").out)
    (merged,) = rhetra.read(tmp_path / "vote.jsonl")
    assert merged.links == tuple(rhetra.Link(*t) for t in [(0, 1, 1), (1, 4, 0.5714), (2, 3, 1)])
    assert (merged.text, report["machine_kept"]) == (TEXT, 0.5)
    assert json.loads((tmp_path / "vote.jsonl").read_text())["topics"][0]["text"] == "old bridge"

    files = [tmp_path / f"{name}.tsv" for name in ("a", "b", "c", "machine")]
    for file in files:
        assert command("annotate", path, "--annotator", file.stem, "--export", file).status == 0
    assert json.loads(command("agree", *files[:3], "--machine", files[3], "--json").out) == report


def test_any_text_is_shown_as_typed_and_marked_in_the_right_place(page, host, tmp_path):
    sentences = [
        '😀👩‍🔬 The <b>"café"</b> &amp; <img src=x onerror=alert(1)> isn’t 𝒪pen.',
        "🎉🎉 </p><script>alert(1)</script> cake & cake.",
        "老桥三月关闭。",
        "پل قدیمی بسته شد.",
    ]
    project = Project(tmp_path / "odd.db", create=True)
    project.add(linked(sentences, [], id="<i>'odd'</i>"), "file")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    url = host(project).url
    visit(page, url)
    answer(page, "o", "CAFÉ")
    answer(page, "e", "isn't", "Shift+ArrowRight Enter")
    answer(page, "o", '<u>"😀"</u> said')
    press(page, "j")
    page.locator(".text").nth(1).evaluate(SELECT, [2, 9])
    press(page, "e")
    answer(page, "o", "cake", "ArrowDown Enter")
    answer(page, "o", "cak", "Shift+Enter j")
    answer(page, "o", "老桥", "Enter j o ArrowLeft Shift+ArrowLeft Enter")
    expect(page.locator("#saving")).to_have_text("Saved")
    visit(page.context.new_page(), url)
    for tab in page.context.pages:
        assert tab.locator(".text").all_text_contents() == sentences
        marked = ["café", "cake", "老桥", "قدیمی بسته"]
        assert tab.locator(".text .object").all_text_contents() == marked
        assert tab.locator(".text .event").all_text_contents() == ["isn’t 𝒪pen", "🎉 </p>"]
        assert tab.locator(".implied bdi").all_text_contents() == ['<u>"😀"</u> said', "cak"]
        assert tab.locator("#title").text_content() == "<i>'odd'</i>"
    topics = saved(project).topics
    assert [sentences[0][t.start : t.end] for t in topics[0][:2]] == ["café", "isn’t 𝒪pen"]
    last = sentences[1].rindex("cake")
    assert topics[1][:2] == (Topic("event", 1, 7), Topic("object", last, last + 4))
    assert all(request.startswith(url) for request in requests)


def test_links_by_keyboard_with_undo_that_outlives_the_page(opened, project):
    press(opened, "= ArrowDown Enter")
    answer(opened, "=", "in june")
    answer(opened, "=", "1", "Enter Escape 9 x")
    answer(opened, "=", "5")
    decided = ["→ 3 =", "→ 5 =", "no link ×", "→ 5 +", "?"]
    shows(opened, *decided)
    expect(opened.locator("#arcs .decided")).to_have_count(3)
    expect(opened.locator("#arcs .rejected")).to_have_count(3)
    press(opened, "u")
    shows(opened, *decided[:3], "?", "?")
    opened.reload()
    shows(opened, *decided[:3], "?", "?")
    press(opened, "Control+z u Shift+U")
    shows(opened, *decided[:2], "→ 4 ?", "?", "?")
    press(opened, "r Control+y")
    shows(opened, "→ 3 =", "→ 3 ?", "→ 4 ?", "?", "?")
    assert saved(project).targets == {0: 2, 1: None, 2: None, 3: None}


def test_a_sentence_has_one_event_and_topics_can_be_removed(opened, project):
    for key, words in (("e", "march"), ("o", "old"), ("o", "old"), ("o", "bridge"), ("e", "clo")):
        answer(opened, key, words)
    expect(opened.locator("#topics bdi")).to_have_text(["old", "bridge", "closed"])
    opened.get_by_role("button", name="Remove the object “old”").click()
    press(opened, "Backspace Backspace u")
    expect(opened.locator("#saving")).to_have_text("Saved")
    assert saved(project).topics[0] == (Topic("object", 8, 14),)


def test_moving_between_documents_and_the_guide(opened):
    expect(opened.locator("#guide ol li")).to_have_count(4)
    press(opened, "g f n")
    expect(opened.locator("#guide")).to_be_hidden()
    expect(opened.locator("#title")).to_have_text("rain")
    press(opened, "d")
    expect(opened.get_by_role("option").first).to_contain_text("finished")
    opened.keyboard.type("old bridge\n")
    expect(opened.locator("#title")).to_have_text("bridge")
    press(opened, "]")
    shows(opened, "→ 2 ?", "?")
    press(opened, "Enter Enter n")
    expect(opened.locator("#message")).to_have_text("You have finished every document.")


def test_a_second_tab_follows_and_a_stale_one_overwrites_nothing(opened, browser, project):
    second = visit(opened.context.new_page(), opened.url)
    press(opened, "x")
    shows(second, "no link ×", "→ 3 ?", "→ 4 ?", "?", "?")
    with browser.new_context() as elsewhere:
        stale = visit(elsewhere.new_page(), opened.url)
        press(opened, "3")
        shows(second, "no link ×", "→ 5 =", "→ 4 ?", "?", "?")
        press(stale, "Enter Enter")
        expect(stale.locator(".conflict")).to_contain_text("bridge, sentence 2")
        shows(stale, "no link ×", "→ 5 =", "→ 4 ✓", "?", "?", state="1 conflict")
    assert saved(project).targets == {0: -1, 1: 4, 2: 3}


def test_edits_outlive_both_the_server_and_their_tab(page, project, host):
    server = host(project)
    tab = visit(page.context.new_page(), server.url)
    server.stop()
    press(tab, "x 2 u 3")
    expect(tab.locator("#stall")).to_contain_text("holds 4 edits")
    tab.close()
    server.start()
    visit(page, server.url)
    shows(page, "no link ×", "→ 5 =", "→ 4 ?", "?", "?")
    assert saved(project).targets == {0: -1, 1: 4}


def test_a_long_document_draws_only_the_arcs_nearby(page, host, tmp_path):
    project = Project(tmp_path / "long.db", create=True)
    sentences = [f"Day {day} was wet." for day in range(2000)]
    project.add(linked(sentences, [(day, day + 1) for day in range(1999)]), "file")
    visit(page, host(project).url)
    answer(page, "=", "2000", "Enter End")
    expect(page.locator("[aria-current]")).to_be_in_viewport()
    expect(page.locator("#arcs .decided")).to_have_count(1)
    assert page.locator("#arcs g").count() < 100
    press(page, "f")
    expect(page.locator("#saving")).to_have_text("Saved")
    assert (saved(project).is_finished, saved(project).targets[0]) == (True, 1999)


def test_another_site_can_neither_read_nor_change_nor_frame_it(page, project, host, tmp_path):
    url = host(project).url
    (tmp_path / "index.html").write_text(f'<iframe src="{url}"></iframe>')
    site = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    )
    threading.Thread(target=site.serve_forever, daemon=True).start()
    attempt = """async (url) => {
        const body = JSON.stringify({id: "a", links: [{sentence: 0, before: null, after: 4}]});
        const post = {method: "POST", body, headers: {"Content-Type": "application/json"}};
        const results = await Promise.allSettled([
            fetch(`${url}api/documents/1/edits`, {...post, mode: "no-cors"}),
            fetch(`${url}api/documents/1/edits`, post),
            fetch(`${url}api/documents/1`),
        ]);
        return results.slice(1).map((result) => result.value?.status ?? null);
    }"""
    with site:
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        site.shutdown()
    assert page.frames[1].locator("#sentences").count() == 0
    assert page.evaluate(attempt, url) == [None, None]
    assert saved(project).targets == {}
    assert visit(page, url).evaluate(attempt, url) == [200, 200]
