from dataclasses import replace

import pytest
from annotation.drafting import CAUSE, LIST, RESULT, Tab, outline, project_of, treebank
from support import STORY, shape

import rhetra
from rhetra.annotation.edits import Edit, LinkChange
from rhetra.annotation.exchange import export_work
from rhetra.annotation.project import Project
from rhetra.annotation.store import WorkStore
from rhetra.annotation.trees.actions import Action, TreeEdit
from rhetra.annotation.trees.inventory import GUM, Inventory
from rhetra.inference.onnx_network import OnnxNetwork
from rhetra.tree import Row, Tree


@pytest.fixture
def project(tmp_path):
    return project_of(tmp_path / "p.db", treebank(4))


def test_undo_and_redo_outlast_a_restart_and_a_new_edit_ends_redo(project):
    tab = Tab(project)
    drafts = [tab.draft, tab.fix((0, 1, 2, "NS", CAUSE)), tab.act("split", at=20)]
    for kind, expected in [
        ("undo", 1),
        ("undo", 0),
        ("undo", 0),
        ("redo", 1),
        ("redo", 2),
        ("undo", 1),
    ]:
        assert Tab(Project(project.path)).act(kind) == drafts[expected]
    tab.look()
    changed = tab.fix((0, 1, 2, "NS", RESULT))
    assert (tab.act("redo"), tab.act("undo")) == (changed, drafts[1])
    assert Tab(project, "second").draft == drafts[0]
    with pytest.raises(rhetra.InputError, match="first has worked on it"):
        project.remove("made")


def test_an_edit_that_is_sent_twice_counts_once(project):
    tab = Tab(project)
    tab.act("split", at=4)
    tab.act("split", at=12)
    for _ in range(2):
        tab.store.save(1, [("again", TreeEdit(Action("undo"), tab.snapshot.step.number))])
    assert tab.look().size == 4


@pytest.mark.parametrize(("choice", "relation"), [("keep_saved", CAUSE), ("use_late", RESULT)])
def test_two_tabs_edits_all_stand_and_a_contradiction_waits_for_a_choice(project, choice, relation):
    one, other, third = Tab(project), Tab(project), Tab(project)
    one.fix((0, 1, 2, "NS", CAUSE))
    other.fix((2, 3, 4, "NN", LIST))
    assert outline(third.fix((0, 1, 2, "NS", RESULT))) == [
        (0, 1, 2, "NS", CAUSE),
        (2, 3, 4, "NN", LIST),
    ]
    restarted = Tab(project)
    (conflict,) = restarted.snapshot.conflicts
    assert conflict.summary == f"set {RESULT}"
    settled = restarted.act(choice, conflict=conflict.step)
    assert outline(settled) == [(0, 1, 2, "NS", relation), (2, 3, 4, "NN", LIST)]
    assert restarted.snapshot.conflicts == []


def test_a_late_edit_takes_back_no_merge_and_no_relation_unasked(project):
    Tab(project).fix((2, 3, 4, "NS", CAUSE))
    first, building, dissolving = Tab(project), Tab(project), Tab(project)
    first.fix((2, 3, 4, "NN", LIST))
    saved = first.act("merge", at=8)
    assert building.fix((0, 1, 2, "NS", CAUSE)) == dissolving.act("dissolve", (2, 4)) == saved
    assert [conflict.at for conflict in dissolving.snapshot.conflicts] == [8, 24]


def test_in_an_outage_a_tab_takes_back_only_those_of_its_edits_that_it_showed(project):
    tab = Tab(project)
    tab.look = lambda: None  # no answer comes
    tab.act("merge", at=8)
    tab.fix((0, 1, 2, "NS", CAUSE))
    tab.fix((2, 3, 4, "NS", CAUSE))
    tab.fix((2, 3, 4, "NN", LIST))
    later = Tab(project)
    assert outline(later.draft) == [(1, 2, 3, "NN", LIST)]
    assert [conflict.at for conflict in later.snapshot.conflicts] == [8]


def test_merging_two_sentences_edus_mends_the_topic_layer_and_undo_mends_it_back(project):
    tab, links = Tab(project), WorkStore(project, "first")
    links.apply(1, Edit("a", (LinkChange(0, None, 2), LinkChange(2, None, 3))))
    tab.act("merge", at=8)
    assert links.snapshot(1).work.document().links == (rhetra.Link(0, 1), rhetra.Link(1, 2))
    tab.act("undo")
    assert links.snapshot(1).work.document().links == (rhetra.Link(0, 2), rhetra.Link(2, 3))


@pytest.mark.heavy
def test_the_parser_fills_in_around_a_person_without_reading_again(tmp_path, parser, monkeypatch):
    parsed = parser(STORY, id="story")
    project = Project(tmp_path / "p.db", create=True)
    project.add(rhetra.Document(id="story", text=STORY, sentences=parsed.sentences), "parser")
    tab = Tab(project)
    assert shape(tab.snapshot.work.document()) == shape(parsed)
    assert tab.draft.done == 0
    monkeypatch.delattr(OnnxNetwork, "encode")

    def is_whole(draft):
        return sum(len(branch.cuts) for branch in draft.branches) == draft.size

    odd = tab.fix((1, 2, 3, "SN", "topic-question"))  # across two sentences
    assert is_whole(odd)
    assert [node for node, b in zip(outline(odd), odd.branches, strict=True) if b.is_fixed] == [
        (1, 2, 3, "SN", "topic-question")
    ]
    assert is_whole(tab.act("split", at=STORY.index("keeper")))
    assert (2, 3, 4, "SN", "topic-question") in outline(tab.draft)
    before = tab.draft.branches
    assert tab.act("split", at=STORY.index("retired"), proposes=False).branches == before
    probs = tab.store.label_probs(1, *tab.draft.branches[0].edges[:3])
    assert sum(probs.values()) == pytest.approx(1, abs=1e-3)

    project.configure(inventory=Inventory((("reason", "rst"), (CAUSE, "rst"))))
    relations = {branch.relation for branch in tab.act("propose").branches if not branch.is_fixed}
    assert is_whole(tab.draft)
    assert None in relations
    assert relations <= {None, CAUSE}

    project.configure(inventory=GUM, proposes=False)
    assert outline(tab.look()) == [(3, 4, 5, "SN", "topic-question")]
    assert tab.store.label_probs(1, *tab.draft.bounds[:3]) == {}


def test_proposals_that_were_made_before_follow_the_projects_new_settings(tmp_path, parser):
    project = Project(tmp_path / "p.db", create=True)
    project.add(replace(parser.segment(STORY, id="story"), edus=None), "parser")
    looking, working = Tab(project), Tab(project, "second")
    first = looking.draft
    own = working.fix((0, 1, 2, "NS", CAUSE)).by_extent[first.bounds[0], first.bounds[2]]
    project.configure(inventory=Inventory((("reason", "rst"),)))
    assert {branch.relation for branch in looking.look().branches} == {None}
    assert [branch for branch in working.look().branches if branch.relation] == [own]
    project.configure(proposes=False)
    assert looking.look().bounds[:-1] == first.sentences != first.bounds[:-1]
    assert (working.look().bounds, working.draft.branches) == (first.bounds, (own,))
    project.configure(inventory=None, proposes=True)
    assert looking.look() == first


def test_looking_at_a_half_done_file_adds_nothing_to_its_export(tmp_path):
    rows = [Row(0, 3, "NN", added=True), Row(1, 3, "NS", CAUSE)]
    document = treebank(3)
    document = replace(document, tree=Tree(document.text, document.edus, rows), links=())
    project = Project(tmp_path / "p.db", create=True)
    project.add(document, "parser")
    assert len(Tab(project).draft.branches) == 2
    (exported,) = export_work(project, "first", tmp_path / "out.rs3", unfinished=True)
    assert shape(exported) == shape(document)


def test_a_model_that_is_gone_stops_no_edit(tmp_path):
    project = Project(tmp_path / "p.db", create=True)
    project.add(replace(treebank(2), links=()), "parser")
    project.configure(model=str(tmp_path / "gone"))
    with pytest.warns(rhetra.RhetraWarning, match="Nothing is proposed"):
        draft = Tab(project).fix((0, 1, 2, "NS", CAUSE))
    assert draft.is_finished
