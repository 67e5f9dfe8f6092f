"""Two tabs on one document, while the server stops and starts again."""

import json

import pytest
from annotation.browsing import answer, kill, press, saved, shows, visit
from playwright.sync_api import expect

from rhetra.annotation.edits import Topic
from rhetra.annotation.results import gather
from rhetra.annotation.store import WorkStore

KEPT = ["→ 2 ✓", "→ 3 ✓", "→ 4 ✓", "no link ✓", "no link ✓"]
OPEN = ["→ 2 ?", "→ 3 ?", "→ 4 ?", "?", "?"]

WATCH_REQUESTS = """() => {
    const [send, sent] = [fetch, []];
    window.fetch = (...request) => sent[sent.push(send(...request)) - 1];
    window.fallSilent = async () => {
        window.fetch = () => new Promise(() => {});
        await Promise.allSettled(sent);
    };
}"""


class Outage:
    """Tabs `a` and `b` are open, and the server has stopped.

    Tabs of one browser see each other's waiting edits, and tabs of two browsers cannot.
    """

    def __init__(self, server, browser_a, browser_b):
        self.server, self._browser_a = server, browser_a
        self.a, self.b = (visit(each.new_page(), server.url) for each in (browser_a, browser_b))
        self.a.evaluate(WATCH_REQUESTS)
        server.stop()

    def close_a(self):
        expect(self.a.locator("#saving")).to_have_text("Not saved")
        # A request can outlive its tab, and would reach the server that is started next.
        self.a.evaluate("fallSilent()")
        self.a.close()

    def new_tab(self, state="Saved", fragment=""):
        """In the browser of tab A."""
        return visit(self._browser_a.new_page(), self.server.url + fragment, state)


@pytest.fixture
def together(page, project, host):
    return Outage(host(project), page.context, page.context)


@pytest.fixture
def apart(page, browser, project, host):
    with browser.new_context() as other:
        yield Outage(host(project), page.context, other)


def test_a_closed_tabs_edits_are_shown_and_sent_by_the_one_that_stays(page, project, serve):
    server = serve(project.path, "first")
    a, b = visit(page.context.new_page(), server.url), visit(page, server.url)
    kill(server)
    press(a, "x 2")
    shows(b, "no link ×", "→ 4 =", *OPEN[2:], state="Not saved")
    a.close()
    serve(project.path, "first")
    shows(b, "no link ×", "→ 4 =", *OPEN[2:])
    assert saved(project).targets == {0: -1, 1: 3}
    press(b, "3")
    shows(b, "→ 4 =", "→ 4 =", *OPEN[2:])
    third = visit(page.context.new_page(), server.url)
    press(third, "u")
    shows(third, "no link ×", "→ 4 =", *OPEN[2:])
    assert third.evaluate("localStorage.length") == 0


def test_late_edits_of_the_same_sentences_are_kept_until_the_annotator_chooses(apart, project):
    press(apart.a, "x 2 x")
    apart.close_a()
    apart.server.start()
    press(apart.b, "3 3")
    shows(apart.b, "→ 4 =", "→ 5 =", *OPEN[2:])
    apart.new_tab("2 conflicts").close()
    tab = apart.new_tab("2 conflicts", "#2")
    expect(tab.locator("#title")).to_have_text("rain")
    first, second = tab.locator(".conflict").all()
    expect(first).to_contain_text("bridge, sentence 1: The old bridge closed in March.")
    expect(second.get_by_role("button")).to_have_text(
        [
            "Keep as saved: link to 5 Repairs begin in June.",
            "Use the other: link to 4 The ferry costs nothing.",
        ]
    )
    assert saved(project).targets == {0: 3, 1: 4, 2: -1}
    first.get_by_role("button", name="Use the other: no link").dblclick()
    expect(tab.locator("#saving")).to_have_text("1 conflict")
    apart.server.stop()
    tab.get_by_role("button", name="Keep as saved").press("Enter")
    expect(tab.locator("#saving")).to_have_text("Not saved")
    apart.server.start()
    expect(tab.locator("#saving")).to_have_text("Saved")
    expect(tab.locator("#unsettled")).to_be_hidden()
    assert (saved(project).targets, saved(project, 2).targets) == ({0: -1, 1: 4, 2: -1}, {})


def test_finishing_a_document_builds_on_a_closed_tabs_edits(together, project):
    press(together.a, "Enter u ArrowDown Enter ArrowUp x")
    together.close_a()
    together.server.start()
    shows(together.b, OPEN[0], "no link ×", *OPEN[2:])
    press(together.b, "f")
    for tab in (together.b, together.new_tab(fragment="#1")):
        shows(tab, KEPT[0], "no link ×", *KEPT[2:])
    assert list(gather([project], unfinished=False)) == ["first"]


def test_a_late_undo_leaves_a_finished_document_finished(apart, project):
    press(apart.a, "Enter u ArrowDown Enter ArrowUp x")
    apart.close_a()
    apart.server.start()
    press(apart.b, "f")
    shows(apart.b, *KEPT)
    tab = apart.new_tab("1 conflict", "#1")
    shows(tab, *KEPT, state="1 conflict")
    tab.get_by_role("button", name="Use the other: no link").click()
    shows(tab, KEPT[0], "no link ×", *KEPT[2:])
    assert list(gather([project], unfinished=False)) == ["first"]


@pytest.mark.parametrize("tabs", ["together", "apart"])
def test_topics_that_two_tabs_mark_in_one_sentence_all_stand(page, request, project, tabs):
    outage = request.getfixturevalue(tabs)
    answer(outage.a, "o", "old bridge")
    answer(outage.b, "o", "March")
    answer(outage.b, "e", "closed")
    outage.close_a()
    outage.server.start()
    expect(outage.b.locator("#saving")).to_have_text("Saved")
    expect(outage.new_tab().locator(".text .object")).to_have_text(["old bridge", "March"])
    marked = {Topic("object", 4, 14), Topic("object", 25, 30), Topic("event", 15, 21)}
    assert set(saved(project).topics[0]) == marked


def test_two_events_conflict_and_the_choice_leaves_the_objects(apart, project):
    answer(apart.a, "e", "in March")
    answer(apart.a, "o", "bridge")
    answer(apart.b, "e", "closed")
    apart.close_a()
    apart.server.start()
    expect(apart.b.locator("#saving")).to_have_text("Saved")
    tab = apart.new_tab("1 conflict")
    tab.get_by_role("button", name="Use the other: the event in March").click()
    expect(tab.locator("#saving")).to_have_text("Saved")
    expect(tab.locator("#topics bdi")).to_have_text(["bridge", "in March"])
    assert saved(project).topics[0] == (Topic("object", 8, 14), Topic("event", 22, 30))


def test_a_deletion_builds_on_a_closed_tabs_keeping_the_rest(together, project):
    press(together.a, "f")
    together.close_a()
    together.server.start()
    shows(together.b, *KEPT)
    press(together.b, "x")
    for tab in (together.b, together.new_tab(fragment="#1")):
        shows(tab, "no link ×", *KEPT[1:])


def test_one_conflict_leaves_the_rest_of_keeping_the_rest(apart, project):
    press(apart.a, "f")
    apart.close_a()
    apart.server.start()
    press(apart.b, "x")
    shows(apart.b, "no link ×", *OPEN[1:])
    tab = apart.new_tab("1 conflict", "#1")
    shows(tab, "no link ×", *KEPT[1:], state="1 conflict")
    assert saved(project).is_finished
    press(tab, "u")
    shows(tab, "no link ×", *OPEN[1:], state="1 conflict")


def hold(tab, url, entries):
    """Store edits as release 7ee2687 did."""
    prefix = f"rhetra {url.split('/')[3][:8]} "
    items = {prefix + id: value for id, value in entries.items()}
    tab.goto(f"{url}frame.css")
    tab.evaluate("(items) => Object.assign(localStorage, items) && null", items)


def released(id, document, links, **fields):
    changes = [dict(zip(("sentence", "before", "after"), link, strict=True)) for link in links]
    edit = {"id": id, "links": changes, "topics": [], **fields}
    return {id: json.dumps({"document": document, "edit": edit})}


def test_edits_that_the_first_release_left_in_the_browser_are_merged(page, project, host):
    url = host(project).url
    entries = {
        "1700000000000-cut": '{"document": 1, "ed',
        **released("1700000000001-a", 1, [(0, None, 1)]),
        **released("1700000000002-b", 1, [(0, None, 1), (1, None, 2), (2, None, 3)]),
        **released("1700000000003-a", 1, [(0, 1, None)], undoes="1700000000001-a"),
        **released("1700000000004-c", 2, [(0, None, -1)]),
        **released("1700000000005-a", 1, [(1, None, -1), (2, None, 4)]),
    }
    hold(page, url, entries)
    visit(page, f"{url}#1", "2 conflicts")
    shows(page, *KEPT[:3], "?", "?", state="2 conflicts")
    page.get_by_role("button", name="Use all 2 others").click()
    shows(page, KEPT[0], "no link ×", "→ 5 =", "?", "?")
    assert saved(project, 2).targets == {0: -1}


def test_edits_of_a_removed_document_stay_until_they_are_discarded(together, project):
    answer(together.a, "o", "old bridge")
    press(together.a, "2")
    together.close_a()
    project.remove("bridge")
    together.server.start()
    tab = together.new_tab("Not saved")
    for each in (tab, together.b):
        expect(each.locator(".refused")).to_contain_text("bridge: 2 edits cannot be saved")
        expect(each.locator(".refused")).to_contain_text("“old bridge”; sentence 1: link to 3")
    press(tab, "x")
    tab.get_by_role("button", name="Discard 2 edits").click()
    shows(tab, "no link ×", "?")
    expect(together.b.locator(".refused")).to_have_count(0)
    assert WorkStore(project, "first").works()[0].targets == {0: -1}


def test_a_tab_says_so_when_the_storage_has_no_room(together, project):
    together.a.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    press(together.a, "x")
    expect(together.a.locator("#stall")).to_contain_text("Keep this tab open")
    together.server.start()
    shows(together.b, "no link ×", *OPEN[1:])
