"""Treebank files in and out of a project, its relations, agreement and adjudication."""

import json
import shutil
from pathlib import Path

import pytest
from annotation.drafting import CAUSE, LIST, RESULT, Tab, outline, project_of, treebank
from fastapi.testclient import TestClient
from support import CASES, CORPORA, needs_corpora, shape

import rhetra
from rhetra.annotation.adjudication import Adjudication
from rhetra.annotation.edits import Edit, LinkChange
from rhetra.annotation.project import Project
from rhetra.annotation.store import WorkStore
from rhetra.annotation.trees.conversion import document_of, draft_of
from rhetra.annotation.trees.draft import DraftSignal
from rhetra.annotation.trees.inventory import GUM, inventory_of, read_inventory
from rhetra.web.annotation import make_app

RIGHT = [(0, 1, 3, "NS", CAUSE), (1, 2, 3, "NN", LIST)]
LEFT = [(0, 2, 3, "NS", CAUSE), (0, 1, 2, "NN", LIST)]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@needs_corpora
@pytest.mark.filterwarnings("ignore::rhetra.RhetraWarning")
@pytest.mark.parametrize("folder", ["gum/rst/rstweb", "treebanks/pcc", "treebanks/oll"])
def test_a_treebanks_files_come_out_of_a_draft_as_they_went_in(folder):
    files = sorted((CORPORA / folder).rglob("*.rs[34]"))[:6]
    assert files
    for file in files:
        (document,) = rhetra.read(file)
        assert document_of(document, draft_of(document), GUM) == document


def test_a_tree_is_exported_with_its_signals_and_the_projects_relations(command):
    project = project_of(Path("p.db"), treebank(3), treebank(2, id="other"))
    tab = Tab(project)
    tab.fix(RIGHT[1])
    export = ("annotate", "p.db", "-a", "first", "-o")
    done = command(*export, "out.rs3")
    assert (done.status, "1 tree(s) that first has not finished" in done.err) == (1, True)
    assert command(*export, "out.rs3", "--unfinished").status == 0
    assert shape(rhetra.read("out.rs3")[0]) == [(0, 3, "NN", None), (1, 3, "NN", LIST)]

    tab.fix(RIGHT[0])
    tab.act("mark", signals=(DraftSignal((8, 23), "dm", "dm", ((12, 15),)),))
    tab.act("connect", (2, 3), (0, 1), relation=RESULT)
    for path in ("trees", "all.jsonl"):
        assert "1 document with 1 tree" in command(*export, path).err
        (document,) = rhetra.read(path)
        assert shape(document) == [(0, 3, "NS", CAUSE), (1, 3, "NN", LIST)]
        assert [(s.source, s.tokens[0].text) for s in document.signals] == [(range(1, 3), "end")]
        assert document.secondary_edges == (rhetra.SecondaryEdge(range(2, 3), range(1), RESULT),)
        assert (document.extras.relations, document.links) == (GUM.relations, None)
    assert "cannot hold" in command(*export, "trees", "--to", "rs3").err
    assert command("annotate", "p.db").out.split()[-4:] == ["first", "1", "0", "2"]


@pytest.mark.heavy
def test_a_new_project_takes_its_treebanks_relations_and_gives_the_file_back(command):
    given = CASES / "two-satellites.dis"
    assert "relations of its own" in command("annotate", "p.db", given, "--no-proposals").out
    project = Project(Path("p.db"))
    assert project.settings().inventory == inventory_of(rhetra.read(given))
    project.enrol("first")
    assert command("annotate", "p.db", "-a", "first", "-o", "out.rs3").status == 0
    assert rhetra.read("out.rs3")[0].tree == rhetra.read(given)[0].tree


@pytest.mark.parametrize(
    "content",
    [
        "reason\trst\nsame list\tmultinuc\n",
        "\ufeff# ours\r\nreason  RST \r\n\r\nsame list\tmultinuc\t\r\nreason\trst",
        '<rst><header><relations><rel name="reason" type="rst"/><rel name="schema"/>'
        '<rel name="same list" type="multinuc"/></relations></header></rst>',
    ],
)
def test_relations_are_read_from_a_list_or_a_header(content):
    Path("own.rel").write_text(content, encoding="utf-8", newline="")
    assert read_inventory(Path("own.rel")).relations == (
        ("reason", "rst"),
        ("same list", "multinuc"),
    )


def test_a_projects_relations_are_the_only_ones_allowed(command):
    project = project_of(Path("p.db"), treebank(2))
    Path("own.rel").write_text("reason\trst\nlist\tplural\n")
    done = command("annotate", "p.db", "--relations", "own.rel")
    assert (done.status, "own.rel, line 2" in done.err) == (1, True)
    Path("own.rel").write_text("reason\trst\n")
    assert command("annotate", "p.db", "--relations", "own.rel").status == 0
    with pytest.raises(rhetra.InputError, match="no satellite relation 'causal-cause'"):
        Tab(project).fix((0, 1, 2, "NS", CAUSE))
    assert Tab(project).fix((0, 1, 2, "NS", "reason")).is_finished


def test_agreement_on_trees_is_parseval_and_leaves_out_the_final_version(command, decide):
    project = project_of(Path("p.db"), treebank(3))
    project.enrol("final", adjudicates=True)
    for name, nodes in (("first", RIGHT), ("second", LEFT), ("final", LEFT)):
        Tab(project, name).fix(*nodes)
    decide(project, "first", [1, -1, -1])
    found = json.loads(command("agree", "p.db", "--json").out)
    assert [pair["names"] for pair in found["pairs"]] == [["first", "second"]]
    assert (found["f1"]["span"], found["f1"]["full"]) == (50, 50)


def test_the_final_version_follows_what_is_agreed_but_keeps_the_adjudicators_decisions(decide):
    project = project_of(Path("p.db"), treebank(3))
    first, second = Tab(project), Tab(project, "second")
    first.fix(*RIGHT)
    decide(project, "first", [1, 2, -1])
    adjudication = Adjudication(project, project.enrol("final", adjudicates=True).name)
    assert adjudication.cases() == []
    second.fix((0, 1, 3, "NS", RESULT), RIGHT[1])
    decide(project, "second", [2, 2, -1])
    case = adjudication.case(1)
    assert (outline(case.step.draft), case.disputed_sentences()) == ([RIGHT[1]], [0])

    Tab(project, "final").fix(RIGHT[0])
    WorkStore(project, "final").apply(1, Edit("a", (LinkChange(0, None, 2),)))
    second.fix((1, 2, 3, "NN", "joint-other"))
    WorkStore(project, "second").apply(1, Edit("b", (LinkChange(1, 2, -1),)))
    case = adjudication.case(1)
    assert outline(case.step.draft) == [RIGHT[0]]
    assert [case.final.targets[index] for index in range(3)] == [2, None, -1]


def test_work_in_copies_is_collected_unless_it_went_two_ways(command, decide):
    project = project_of(Path("p.db"), treebank(3))
    copy = Project(Path(shutil.copy("p.db", "copy.db")))
    tab = Tab(copy)
    tab.fix(RIGHT[1])
    decide(copy, "first", [2, -1, -1])
    assert "Collected 1 piece" in command("annotate", "p.db", "--collect", "copy.db").err
    tab.fix(RIGHT[0])
    assert command("annotate", "p.db", "--collect", "copy.db").status == 0
    assert Tab(project).snapshot == tab.snapshot
    assert WorkStore(project, "first").snapshot(1) == WorkStore(copy, "first").snapshot(1)
    tab.act("undo")
    Tab(project).fix(*LEFT)
    assert "in both" in command("annotate", "p.db", "--collect", "copy.db").err
    assert outline(Tab(project).draft) == LEFT


def test_only_an_adjudicator_is_shown_the_others_trees(command):
    project = project_of(Path("p.db"), treebank(3))
    account = project.enrol("first")
    client = TestClient(
        make_app(project, account, "127.0.0.1"), base_url=f"http://127.0.0.1/{account.key}/"
    )
    paths = ("api/documents/1/tree", "api/documents/1", "api/project")
    before = [client.get(path).text for path in paths]
    Tab(project, "second").fix(*LEFT)
    assert [client.get(path).text for path in paths] == before
    for path in ("adjudication", "api/cases", "api/cases/1"):
        assert client.get(path).status_code == 404
    done = command("annotate", "p.db", "-a", "first", "--adjudicate")
    assert (done.status, "must not see" in done.err) == (1, True)
