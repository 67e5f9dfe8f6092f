import csv
import json
from pathlib import Path

import numpy as np
import pytest
from support import CASES, STORY, linked, texts

import rhetra
from rhetra import Link
from rhetra.annotation.edits import Topic
from rhetra.annotation.project import Project
from rhetra.annotation.proposals import Proposer, similar_links

pytestmark = pytest.mark.heavy


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored(path="p.db"):
    return Project(Path(path)).documents()


def test_the_parser_proposes_for_raw_text_and_a_bad_file_stops_nothing(command, parser):
    Path("texts/more").mkdir(parents=True)
    Path("texts/blank.txt").write_text(" ")
    Path("texts/more/story.txt").write_text(STORY, encoding="utf-8")
    done = command("annotate", "texts/p.db", "texts")
    assert done.status == 1
    assert "blank.txt: The text is blank" in done.err
    (document,), parsed = stored("texts/p.db"), parser(STORY)
    assert (document.id, document.text) == ("story", STORY)
    assert (document.sentences, document.links) == (parsed.sentences, parsed.links)
    assert document.titles
    assert document.titles == parsed.titles
    assert (document.edus, document.tree) == (None, None)
    Path("texts/blank.txt").unlink()
    done = command("annotate", "texts/p.db", "texts")
    assert (done.status, stored("texts/p.db")) == (0, [document])
    assert "Passed over 1 document" in done.err


def test_similarity_proposes_what_is_above_the_threshold(command):
    sentences = ["The red ferry left the quay.", "Taxes rose.", "The red ferry reached the quay."]
    rhetra.write(linked(sentences, []), "in.tsv")
    for threshold, links in ((0.5, (Link(0, 2),)), (1, ())):
        path = f"{threshold}.db"
        done = command("annotate", path, "in.tsv", "--propose=similarity", "--threshold", threshold)
        assert f"similarity above {threshold}" in done.out
        assert stored(path)[0].links == links


def test_similar_links_go_from_near_to_far_and_one_enters_a_sentence():
    similarity = np.array([[0.1, 0.9, 0.8], [0.6, 0.9, 0], [0.5, 0, 0], [0, 0, 0]])
    assert set(similar_links(similarity, 0.5)) == {Link(1, 2), Link(0, 3)}
    assert len(similar_links(similarity, -1)) == 3


def test_a_treebank_keeps_its_tree_and_gets_sentences():
    (document,) = rhetra.read(CASES / "two-satellites.dis")
    proposed = Proposer("none")(document)
    assert (proposed.tree, proposed.links) == (document.tree, None)
    assert proposed.sentences


def test_a_files_own_links_can_be_the_proposals_or_be_left_out(command):
    document = linked(["老桥关闭了。", "桥要修。"], [(0, 1)])
    rhetra.write(document, "in.tsv")
    assert command("annotate", "p.db", "in.tsv", "--propose", "file").status == 0
    assert command("annotate", "p.db", "--annotator", "machine", "--export", "m.tsv").status == 0
    assert rhetra.read("m.tsv") == [document]
    assert "are not used" in command("annotate", "q.db", "in.tsv", "--propose", "none").err
    assert stored("q.db")[0].links is None


def test_progress_is_told_without_anyones_links(command, project, decide):
    decide(project, "first", [4, -1])
    decide(project, "first", [1, -1], document=2)
    out = command("annotate", project.path).out
    assert out.startswith("2 documents.")
    assert out.split()[-4:] == ["first", "1", "1", "4"]


def test_only_finished_documents_count_unless_asked(command, project, decide):
    decide(project, "first", [4, -1])
    decide(project, "second", [1, -1, 3, -1, -1])
    export = ("annotate", project.path, "--annotator", "First", "--export", "out.json")
    for call in (export, ("agree", project.path)):
        done = command(*call)
        assert done.status == 1
        assert "1 document(s) that first has not finished" in done.err
        assert command(*call, "--unfinished").status == 0
    assert rhetra.read("out.json")[0].links == (Link(0, 4), Link(2, 3))


def test_topics_survive_every_export(command, decide):
    sentences = ["It rained.", '😀 The\r\n  "café", closed.']
    project = Project(Path("p.db"), create=True)
    project.add(linked(sentences, []), "file")
    topics = [Topic("object", 2, 15), Topic("event", 17, 23), Topic("object", implied="=1+1")]
    decide(project, "first", [1, -1], {1: topics})
    decide(project, "second", [1, -1], {0: [Topic("event", 0, 2)]})
    command("agree", "p.db", "-o", "vote.jsonl")
    table = json.loads(Path("vote.jsonl").read_bytes())
    assert [tuple(topic.values()) for topic in table["topics"]] == [
        ("second", 0, "event", "It", 0, 2),
        ("first", 1, "object", 'The\r\n  "café"', 13, 26),
        ("first", 1, "event", "closed", 28, 34),
        ("first", 1, "object", "=1+1", None, None),
    ]
    assert texts(rhetra.read("vote.jsonl")[0].sentences) == sentences

    assert "own.topics.csv" in command("annotate", "p.db", "-a", "first", "-o", "own.tsv").err
    with open("own.topics.csv", encoding="utf-8-sig", newline="") as stream:
        *marked, implied = csv.DictReader(stream)
    line = rhetra.read("own.tsv")[0].sentences[1].text
    assert [line[int(row["start"]) : int(row["end"])] for row in marked] == ['The "café"', "closed"]
    assert [row["text"] for row in (*marked, implied)] == ['The "café"', "closed", "'=1+1"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("gone.db -a first", 1, "no such project"),
        ("gone.db gone.txt", 1, "gone.txt"),
        ("a.txt -a first", 1, "not an annotation project"),
        ("gone.db a.txt --propose file", 1, "no links to propose"),
        ("news.db --remove snow", 1, "no document 'snow'"),
        ("news.db -a nobody -o out.tsv", 1, "no annotator 'nobody'"),
        ("news.db -a machine", 2, "another name"),
        ("news.db -a machine -o out.json", 2, "holds one document"),
        ("news.db -a machine -o out.txt", 2, ".jsonl"),
        ("news.db -o out.tsv", 2, "whose work"),
        ("news.db --propose none", 2, "being added"),
        ("news.db a.txt --threshold 0.5", 2, "--propose similarity"),
    ],
)
def test_wrong_calls_leave_no_files(command, project, arguments, status, message):
    Path("a.txt").write_text("It rained.")
    done = command("annotate", *arguments.split())
    assert done.status == status
    assert message in done.err
    assert sorted(path.name for path in Path().iterdir()) == ["a.txt", "news.db"]
