import json
import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from samples import GUESS, KILN
from support import CASES, STORY, run

import rhetra
from rhetra._helpers import extras

GOLD, PREDICTED = CASES / "micro-macro" / "gold", CASES / "micro-macro" / "pred"


def shown(page):
    """The documents that a page holds."""
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["texts"]


def test_raw_text_is_parsed_from_standard_input():
    (text,) = shown(run("view", "-o", "-", stdin=STORY.encode()).stdout)
    assert (text["text"], len(text["trees"]), bool(text["chart"])) == (STORY, 1, True)


@pytest.mark.parametrize("suffix", ["json", "jsonl", "rs3", "rs4", "dis", "rsd", "tsv"])
@pytest.mark.filterwarnings("ignore::rhetra.RhetraWarning")
def test_a_stored_analysis_is_shown_as_it_is_with_no_model(command, tmp_path, suffix):
    rhetra.write(KILN, tmp_path / f"kiln.{suffix}")
    done = command("view", tmp_path / f"kiln.{suffix}", "-o", "-", "-m", tmp_path / "absent")
    (text,) = shown(done.out)
    assert (done.status, text["text"]) == (0, KILN.text)
    assert ("adversative-concession" in text["glosses"]) == (suffix != "tsv")


def test_a_file_of_units_is_parsed_with_them(command, tmp_path):
    (tmp_path / "a.edus").write_text("It rained so\nwe left.\n")
    for path in (tmp_path, tmp_path / "a.edus"):
        (text,) = shown(command("view", path, "-o", "-").out)
        assert [piece[:2] for piece in text["pieces"][1:]] == [[0, 12], [13, 21]]
        assert text["trees"]


@pytest.mark.parametrize("has_screen", [True, False])
def test_with_no_output_it_opens_a_file_and_names_it(command, monkeypatch, tmp_path, has_screen):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or has_screen)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("DISPLAY", ":0")
    done = command("view", GOLD)
    written = Path(done.out.strip())
    assert [text["id"] for text in shown(written.read_text(encoding="utf-8"))] == ["a", "b"]
    assert (opened, "No browser" in done.err) == ([written.as_uri()], not has_screen)


def test_a_bad_file_is_reported_and_the_rest_are_shown(command, tmp_path):
    folder = shutil.copytree(GOLD, tmp_path / "in")
    (folder / "aa.rs3").write_text("<rst><body>")
    done = command("view", folder, "-o", "-")
    assert (done.status, len(shown(done.out)), "aa.rs3, line 1" in done.err) == (1, 2, True)


def test_one_prediction_finds_its_gold_in_a_corpus(command):
    (text,) = shown(command("view", PREDICTED, "--id", "b", "--gold", GOLD, "-o", "-").out)
    assert (text["id"], [tree["name"] for tree in text["trees"]]) == ("b", ["Gold", "Predicted"])


def test_predict_sets_the_model_beside_gold_with_links_from_another_file(command, tmp_path):
    rhetra.write(replace(KILN, sentences=None, links=None), tmp_path / "trees.json")
    rhetra.write(GUESS, tmp_path / "links.json")
    options = "--predict", "--links", tmp_path / "links.json", "-o", "-"
    (text,) = shown(command("view", tmp_path / "trees.json", *options).out)
    gold, predicted = text["chart"]["strands"]
    assert [(link["source"], link["distance"]) for link in gold["links"]] == [(0, 2), (2, 3)]
    assert (predicted["dashed"], {"full", "link"} <= text["scores"].keys()) == (True, True)


def test_a_figure_counts_edus_from_one(command, tmp_path):
    rhetra.write(KILN, tmp_path / "kiln.json")
    command("view", tmp_path / "kiln.json", "--only", "4-5", "-o", tmp_path / "a.svg")
    figure = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert (">4–5<" in figure, "kiln" in figure) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([GOLD, "-o", "a.gif"], 2, "end it in .html"),
        ([GOLD, "--only", "0-3", "-o", "a.svg"], 2, "counted from 1"),
        ([GOLD, "--figure", "chains"], 2, "are for .svg"),
        ([GOLD, "--gold", GOLD, "--predict"], 2, "leave out"),
        (["text.html", "-o", "text.html"], 2, "would be overwritten"),
        ([GOLD, "-o", "a.svg"], 1, "choose one (--id)"),
        ([GOLD, "--id", "z"], 1, "no document 'z'"),
        ([GOLD, "--split", "dev"], 1, "no split 'dev'"),
        (["absent.txt"], 1, "absent.txt"),
        (["text.html", "--gold", GOLD / "a.dis", "-o", "a.html"], 1, "differ in more than"),
    ],
)
def test_a_mistake_is_one_line(command, monkeypatch, tmp_path, arguments, status, message):
    monkeypatch.chdir(tmp_path)
    Path("text.html").write_text("It rained.")
    done = command("view", *arguments)
    assert (done.status, done.out, done.err.count("\n")) == (status, "", 1)
    assert message in done.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["It rained."]


def test_only_png_and_pdf_need_the_plot_extra(command, monkeypatch, tmp_path):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert command("view", GOLD / "a.dis", "-o", tmp_path / "a.svg").status == 0
    assert '"rhetra[plot]"' in command("view", GOLD / "a.dis", "-o", tmp_path / "a.png").err
