import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from annotation.drafting import Tab
from support import ROOT, linked, shape

from rhetra import FormatError, InputError, Link, RhetraWarning
from rhetra.annotation import database
from rhetra.annotation.adjudication import Adjudication
from rhetra.annotation.database import StorageError
from rhetra.annotation.edits import ConflictError, Edit, LinkChange, Topic, TopicChange
from rhetra.annotation.project import Project
from rhetra.annotation.results import gather
from rhetra.annotation.store import WorkStore


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_a_project_of_version_1_opens_whole(tmp_path):
    path = tmp_path / "old.db"
    run_sql(path, (ROOT / "tests" / "released" / "project-v1.sql").read_text(encoding="utf-8"))
    before = path.read_bytes()
    with pytest.warns(RhetraWarning, match=r"as it was is .*old\.db\.v1\."):
        project = Project(path)
    assert (tmp_path / "old.db.v1").read_bytes() == before
    assert Project(path).settings().proposes  # with no second migration
    assert [(d.id, len(d.sentences), d.links) for d in project.documents()] == [
        ("café", 3, (Link(0, 1, 0.75),)),
        ("rain", 2, None),
    ]
    assert project.proposers() == {"none": 1, "parser": 1}
    assert project.accounts() == [("first", "key-of-the-first"), ("second", "key-of-the-second")]
    first, second = WorkStore(project, "first"), WorkStore(project, "second")
    work, revision, edits = first.snapshot(1)
    assert work.is_finished
    assert work.document().text == "☕ The café closed. Nobody minded. It opens again in May."
    assert work.document().links == (Link(0, 2),)
    assert work.topics[0] == (Topic("object", 2, 10), Topic("event", 11, 17))
    assert work.topics[2] == (Topic("object", implied="the café"),)
    assert revision == 4
    assert [(edit["undoes"], edit["redoes"]) for edit in edits[2:]] == [("2", None), (None, "2")]
    assert [each[1:] for each in second.progress()] == [
        ("café", "☕ The café closed. Nobody minded. It opens again in May.", 3, 0),
        ("rain", "It rained. The rain stopped.", 2, 1),
    ]
    assert second.apply(2, Edit("new", (LinkChange(1, None, -1),))) == 2
    assert second.works()[0].document().links == (Link(0, 1),)


def test_a_project_of_version_2_opens_whole(tmp_path):
    path = tmp_path / "old.db"
    run_sql(path, (ROOT / "tests" / "released" / "project-v2.sql").read_text(encoding="utf-8"))
    project = Project(path)
    assert project.adjudicators() == ["final"]
    assert project.settings().inventory.relations == (("reason", "rst"), ("list", "multinuc"))
    tab = Tab(project)
    tree = tab.snapshot.work.document()
    assert shape(tree) == [(0, 3, "NS", "reason"), (1, 3, "NN", "list")]
    assert [signal.tokens[0].text for signal in tree.signals] == ["end"]
    assert len(tree.secondary_edges) == len(tab.snapshot.conflicts) == 1
    assert WorkStore(project, "first").works()[0].document().links == (Link(0, 1),)
    assert len(tab.act("undo").sentences) == 3
    assert WorkStore(project, "first").works()[0].document().links == (Link(0, 1),)


def test_a_half_adjudicated_project_of_version_2_goes_on_where_it_stopped(tmp_path):
    path, sample = tmp_path / "old.db", ROOT / "tests" / "released" / "project-v2-adjudicated.sql"
    run_sql(path, sample.read_text(encoding="utf-8"))
    project = Project(path)
    assert (project.settings().proposes, project.settings().model) == (False, "fast")
    tree = Tab(project, "one").snapshot.work.document()
    assert [node.edus for node in tree.tree.walk() if node.added] == [range(2)]
    assert [signal.source for signal in tree.signals] == list(tree.secondary_edges) != []
    (case,) = Adjudication(project, "final").cases()
    assert (case.step.number, case.step.draft.disputed) == (1, (28,))
    assert [branch.relation for branch in case.step.draft.branches] == [
        "causal-result",
        "causal-cause",
    ]
    assert (case.final.targets, case.disputed_sentences()) == ({0: 1, 2: 3, 3: -1}, [1])
    assert Tab(project, "final").act("undo").done == 1


def test_a_migration_overwrites_no_copy_and_one_that_fails_changes_nothing(tmp_path, monkeypatch):
    path = tmp_path / "old.db"
    run_sql(path, (ROOT / "tests" / "released" / "project-v1.sql").read_text(encoding="utf-8"))
    before = path.read_bytes()
    (tmp_path / "old.db.v1").write_text("Something else.")
    monkeypatch.setattr(database, "_SECONDS_TO_WAIT", 0)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert WorkStore(Project(path), "first").works()[0].document().links == (Link(0, 2),)
    assert path.read_bytes() == before
    with pytest.warns(RhetraWarning, match="old.db.v1-2"):
        Project(path)
    assert (tmp_path / "old.db.v1").read_text() == "Something else."
    assert (tmp_path / "old.db.v1-2").read_bytes() == before


def test_a_newer_project_is_refused_and_left_as_it_is(project):
    run_sql(project.path, "PRAGMA user_version = 3")
    before = project.path.read_bytes()
    with pytest.raises(FormatError, match=r"version 3, but .* upgrade Rhetra"):
        Project(project.path, create=True)
    assert project.path.read_bytes() == before


@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_text("It rained."),
        lambda path: path.touch(),
        lambda path: path.mkdir(),
        lambda path: run_sql(path, "CREATE TABLE documents (x); PRAGMA user_version = 1"),
    ],
)
def test_other_files_are_not_taken_for_projects(tmp_path, make):
    make(tmp_path / "other")
    with pytest.raises(FormatError, match="not an annotation project"):
        Project(tmp_path / "other", create=True)


def test_a_damaged_or_missing_file_is_named(project):
    project.path.write_bytes(project.path.read_bytes()[:5000])
    with pytest.raises(StorageError, match=r"news\.db is damaged"):
        Project(project.path).documents()
    project.path.unlink()
    with pytest.raises(StorageError, match="See that the file is there"):
        project.documents()
    assert not project.path.exists()


def test_any_file_name_will_do(tmp_path):
    path = tmp_path / "new folder" / "50% é?#.db"
    assert Project(path, create=True).documents() == []
    assert list(path.parent.iterdir()) == [path]


def test_annotators_work_apart(project, decide):
    first, second = decide(project, "first", [4, -1]), decide(project, "second", [1])
    assert first.snapshot(1).work.document().links == (Link(0, 4), Link(2, 3))
    assert second.snapshot(1).work.targets == {0: 1}
    assert [len(store.snapshot(1).edits) for store in (first, second)] == [1, 1]
    assert [store.progress()[0].decided for store in (first, second)] == [2, 1]


def test_a_name_is_one_persons_however_it_is_typed(project):
    assert project.enrol("Équipe 1") == project.enrol(" e\u0301quipe  1") != project.enrol("two")
    for name in ("", "Machine", "a\x1b[31m"):
        with pytest.raises(InputError):
            project.enrol(name)


def test_an_edit_that_is_sent_again_counts_once(project, decide):
    store = decide(project, "first", [1])
    edit = Edit("a", (LinkChange(0, 1, 2),))
    revisions = [store.apply(1, e) for e in (edit, Edit("b", (LinkChange(0, 2, 3),)), edit)]
    assert (revisions, store.snapshot(1).work.targets) == ([2, 3, 3], {0: 3})


def test_an_edit_from_a_stale_page_overwrites_nothing(project, decide):
    store = decide(project, "first", [4], {0: [Topic("object", 0, 3)]})
    before = store.snapshot(1)
    for stale in (
        Edit("a", (LinkChange(1, None, 2), LinkChange(0, None, 1))),
        Edit("b", topics=(TopicChange(0, (), (Topic("object", 4, 7),)),)),
    ):
        with pytest.raises(ConflictError, match="Sentence 1"):
            store.apply(1, stale)
    assert store.snapshot(1) == before


@pytest.mark.parametrize(
    ("targets", "topics"),
    [
        ([0], []),
        ([5], []),
        ([-2], []),
        ([-1] * 6, []),
        ([1], [Topic("object", 0, 999)]),
        ([1], [Topic("object", 3, 3)]),
        ([1], [Topic("object", 3)]),
        ([1], [Topic("object", implied=" ")]),
        ([1], [Topic("object", implied="x" * 501)]),
        ([1], [Topic("object", 0, 3, "both")]),
        ([1], [Topic("event", 0, 3), Topic("event", 4, 7)]),
    ],
)
def test_an_impossible_edit_changes_nothing(project, decide, targets, topics):
    with pytest.raises(InputError):
        decide(project, "first", targets, {0: topics})
    assert WorkStore(project, "first").works() == []


def test_writers_side_by_side_lose_nothing(project):
    def work(name):
        store = WorkStore(Project(project.path), project.enrol(name).name)
        for index in range(5):
            store.apply(1, Edit(str(index), (LinkChange(index, None, -1),)))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, "abcd"))
    assert sorted(gather([project], unfinished=False)) == list("abcd")


def test_a_document_is_added_once_and_removed_only_while_untouched(project, decide):
    project.add(project.documents()[1], "file")
    with pytest.raises(InputError, match="another text named 'rain'"):
        project.add(linked(["It snowed."], [], id="rain"), "file")
    decide(project, "first", [], {0: [Topic("object", 0, 3)]})
    with pytest.raises(InputError, match="first has worked on it"):
        project.remove("bridge")
    project.remove("rain")
    assert [document.id for document in project.documents()] == ["bridge"]


def test_copies_of_a_project_are_gathered(project, decide, tmp_path):
    decide(project, "first", [1], document=2)
    copy = Project(shutil.copy(project.path, tmp_path / "copy.db"))
    WorkStore(project, "first").apply(2, Edit("a", (LinkChange(1, None, -1),)))
    decide(copy, "second", [-1, -1], document=2)
    works = gather([copy, project], unfinished=False)
    assert {name: own[0].document().links for name, own in works.items()} == {
        "first": (Link(0, 1),),
        "second": (),
    }
    decide(project, "second", [1, -1], document=2)
    with pytest.raises(InputError, match="different work by second on 'rain'"):
        gather([copy, project], unfinished=False)
    other = Project(tmp_path / "other.db", create=True)
    other.add(linked(["It rained.", "The rain stopped."], [], id="wet"), "file")
    with pytest.raises(InputError, match="under another name"):
        gather([project, other], unfinished=False)
