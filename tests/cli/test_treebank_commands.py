import json
import shutil

import pytest
import tiny
from support import CASES, shape

import rhetra
from rhetra._helpers import extras

GOLD, PREDICTED = CASES / "micro-macro" / "gold", CASES / "micro-macro" / "pred"


def test_convert_does_the_good_files_of_a_folder(command, tmp_path):
    source = shutil.copytree(GOLD, tmp_path / "in")
    (source / "aa.rs3").write_text("<rst><body>")
    done = command("convert", source, tmp_path / "out", "--format", "rs3")
    assert (done.status, done.err.count("\n"), "aa.rs3, line 1" in done.err) == (1, 1, True)
    assert rhetra.read(tmp_path / "out") == rhetra.read(GOLD)


def test_convert_never_writes_over_its_input(command, tmp_path):
    source = shutil.copytree(GOLD, tmp_path / "in")
    assert command("convert", source / "a.dis", source / "a.dis").status == 2
    assert command("convert", source, source, "-f", "dis", "--coarse").status == 1
    assert (source / "a.dis").read_bytes() == (GOLD / "a.dis").read_bytes()


def test_convert_says_once_what_is_lost(command, tmp_path):
    done = command("convert", GOLD, tmp_path, "-f", "edus")
    assert (done.status, done.err.count("cannot hold: the tree")) == (0, 1)


def test_convert_refuses_several_documents_for_one_file(command, tmp_path):
    rhetra.write(rhetra.read(GOLD), tmp_path / "both.jsonl")
    assert command("convert", tmp_path / "both.jsonl", tmp_path / "one.rs3").status == 2
    assert not (tmp_path / "one.rs3").exists()


def test_convert_binarises_and_renames(command, tmp_path):
    (tmp_path / "names.json").write_text('{"Purpose": "goal"}')
    options = "--binarize", "--map", tmp_path / "names.json"
    command("convert", CASES / "two-satellites.dis", tmp_path / "out.dis", *options)
    (document,) = rhetra.read(tmp_path / "out.dis")
    assert shape(document) == [(0, 3, "SN", "circumstance"), (1, 3, "NS", "goal")]
    assert not any(node.added for node in document.tree.walk())


def test_convert_draws_a_tree(command):
    assert "◆" in command("convert", CASES / "no-multinuc-in-header.rs3", "-").out


def test_eval_prints_scores_and_their_signature(command):
    out = command("eval", GOLD, PREDICTED, "--average", "macro").out
    assert "75.0" in out
    assert "parseval:original|edus:gold|labels:fine|average:macro" in out


def test_eval_gives_programs_everything_as_json(command):
    options = "--json", "--intervals", "--baselines", "--against", GOLD, "--analysis", "length"
    table = json.loads(command("eval", GOLD, PREDICTED, *options).out)
    assert (round(table["span"]["f1"], 1), table["span"]["interval"], table["link"]) == (
        85.7,
        [50, 100],
        None,
    )
    assert table["baseline"]["full"]["f1"] == 100
    assert round(table["comparison"]["span"]["difference"], 1) == -14.3
    assert table["analyses"]["length"][0]["documents"] == 2


def test_eval_scores_a_model_with_every_analysis(command, tiny_model, tmp_path):
    rhetra.write(tiny.treebank(4, seed=5), tmp_path / "gold.jsonl")
    options = "--analysis", "all", "--plots", tmp_path, "--against", tmp_path / "gold.jsonl"
    done = command(
        "eval", tmp_path / "gold.jsonl", "-m", tiny_model.folder, "--gold-edus", *options
    )
    assert (done.status, "segmentation" in done.out) == (0, False)
    assert all(title in done.out for title in ("By level", "Relation confusion", "Paired test"))
    assert (tmp_path / "relation-confusion.png").read_bytes().startswith(b"\x89PNG")


def test_eval_refuses_a_missing_document(command):
    done = command("eval", GOLD, PREDICTED / "a.dis")
    assert (done.status, done.out, "no prediction for 'b'" in done.err) == (1, "", True)


def test_stats(command):
    table = json.loads(command("stats", GOLD, "--json").out)["all"]
    assert (table["sizes"]["EDUs"], table["depths"]["greatest"]) == (9, 5)
    assert table["relations"] == {"elaboration": 7}
    assert "Nuclearity" in command("stats", GOLD).out


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [(["export", "run", "-o", "model"], "train"), (["eval", GOLD, GOLD, "--plots", "p"], "plot")],
)
def test_a_missing_extra_prints_how_to_install_it(command, monkeypatch, arguments, extra):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert f'pip install "rhetra[{extra}]"' in command(*arguments).err


def test_a_treebank_in_two_formats_is_not_counted_twice_in_silence(command, tmp_path):
    both = shutil.copytree(GOLD, tmp_path / "both")
    assert command("convert", both, both, "-f", "rs3").status == 0
    assert "a.dis and a.rs3 are both read" in command("stats", both).err
    assert "Gold has 'a.rs3', 'b.rs3' more than once" in command("eval", both, PREDICTED).err
    assert "predictions have 'a.rs3', 'b.rs3' more than" in command("eval", GOLD, both).err


def test_intervals_over_a_few_documents_get_a_warning(command):
    assert "with only 2 they are too narrow" in command("eval", GOLD, PREDICTED, "--intervals").err


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        ("convert texts/a.txt a.rs3", "`rhetra parse` first"),
        ("stats texts", "`rhetra parse` first"),
        ("parse texts/a.txt -o a.html", "`rhetra view`"),
        ("stats news.db", "`rhetra annotate --export`"),
        ("view news.db", "`rhetra annotate --export`"),
        ("parse table.tsv", "give --text-field"),
    ],
)
def test_the_wrong_command_for_a_file_names_the_right_one(
    command, tmp_path, monkeypatch, call, remedy
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text("It rained.")
    (tmp_path / "news.db").write_bytes(b"SQLite format 3\0")
    (tmp_path / "table.tsv").write_text("id\ttext\n1\tIt rained.\n")
    assert remedy in command(*call.split()).err
