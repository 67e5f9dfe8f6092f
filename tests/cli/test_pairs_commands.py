"""`rhetra parse` and `rhetra eval` on DISRPT's .rels files."""

import gzip
import json
import runpy
from dataclasses import replace

import pytest
from support import CORPORA, needs_corpora

import rhetra
from rhetra import evaluate_pairs, label_pairs
from rhetra.batch.machines import Machines
from rhetra.formats.rels import RELS_HEADER
from rhetra.inference.pairs import choose_labels
from rhetra.relations import DISRPT_LABEL_OF, DISRPT_LABELS

SENTENCES = (
    "The ferry , which was built in 1960 , stayed in port because the wind rose .",
    'The captain said " we will sail tomorrow if the sea is calm . "',
)
WORDS = " ".join(SENTENCES).split()
PAIRS = (
    ("1-3,10-12", "4-9", "1<2", "elaboration"),
    ("1-3,10-12", "13-17", "1<2", "causal"),
    ("18-20", "21-25", "1>2", "attribution"),
    ("21-25", "26-32", "1<2", "condition"),
)
RIGHT = [label for *_, label in PAIRS]


def spelled(numbers):
    runs = [[int(number) for number in run.split("-")] for run in numbers.split(",")]
    return " <*> ".join(" ".join(WORDS[run[0] - 1 : run[-1]]) for run in runs)


def rels(pairs=PAIRS, labels=None):
    lines = []
    for index, (one, two, direction, right) in enumerate(pairs):
        label = labels[index] if labels else right
        cells = ["ferry", one, two, spelled(one), spelled(two), *"______", direction]
        lines.append("\t".join([*cells, "none", label.upper(), label]) + "\n")
    return RELS_HEADER + "".join(lines)


def word_lines(words):
    return "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1)) + "\n"


def last_column(text):
    return [line.split("\t")[-1] for line in text.splitlines()[1:]]


@pytest.fixture(autouse=True)
def one_parser(parser, monkeypatch):
    """Loading takes longer than all else here."""
    monkeypatch.setattr(Machines, "load", lambda _: parser)


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "ferry.tok").write_text("# newdoc id = ferry\n" + word_lines(WORDS))
    (tmp_path / "ferry.rels").write_text(rels())
    return tmp_path / "ferry.rels"


def test_pairs_are_labelled_whatever_gold_says_and_the_other_columns_are_kept(command, gold):
    wrong = rels(labels=["query"] * 4)
    gold.write_text(wrong)
    done = command("parse", gold, "-o", gold.with_name("out.rels"))
    assert (done.status, done.err) == (0, "")
    written = gold.with_name("out.rels").read_text()
    assert last_column(written) == RIGHT
    assert [line.rpartition("\t")[0] for line in written.split("\n")] == [
        line.rpartition("\t")[0] for line in wrong.split("\n")
    ]
    assert command("parse", gold).out == written


def test_the_conllu_is_preferred_and_the_order_of_lines_and_units_is_free(command, gold):
    blocks = "".join(word_lines(sentence.split()) for sentence in SENTENCES)
    gold.with_suffix(".conllu").write_text("# newdoc_id = ferry\n" + blocks)
    gold.with_suffix(".tok").write_text("not read")
    turned = {"1<2": "1>2", "1>2": "1<2"}
    gold.write_text(rels([(two, one, turned[way], "_") for one, two, way, _ in PAIRS[::-1]]))
    assert last_column(command("parse", gold).out) == RIGHT[::-1]


def test_the_direction_decides_which_labels_are_possible(command, gold):
    gold.write_text(rels([("1-3,10-12", "4-9", "1>2", "_")]))
    (label,) = last_column(command("parse", gold).out)
    assert label in set(DISRPT_LABELS) - {"elaboration", "conjunction"}


def test_units_may_be_far_apart_overlap_or_lie_inside_a_token(command, tmp_path):
    text = word_lines(["Gosto", "de", "a", "casa", "porque", "é", "velha", "e", "azul"])
    text = text.replace("2\tde", "2-3\tda" + "\t_" * 8 + "\n2\tde")
    (tmp_path / "casa.tok").write_text(text, encoding="utf-8")
    units = ["1\t9", "1-2\t3-4", "3\t5-7", "2\t3", "1-5\t4-9", "4\t4", "1-4\t1-9"]
    lines = "".join(f"casa\t{pair}\t1<2\n" for pair in units)
    (tmp_path / "casa.rels").write_text("doc\tunit1_toks\tunit2_toks\tdir\n" + lines)
    done = command("parse", tmp_path / "casa.rels")
    assert done.out.startswith("doc\tunit1_toks\tunit2_toks\tdir\tlabel\n")
    assert [label in DISRPT_LABELS for label in last_column(done.out)] == [True] * len(units)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: (text.replace("\n", "\t\t\n") + "\t\t\n").encode("utf-8-sig"),
        lambda text: text.replace("\tnone\t_\t_", "").encode(),
        lambda text: gzip.compress(text.replace("1-3,10-12", '"1-3,10-12"').encode()),
    ],
)
def test_a_file_as_people_save_it_gets_the_same_labels(command, gold, save):
    gold.write_bytes(save(rels(labels=["_"] * 4)))
    done = command("parse", gold)
    assert (last_column(done.out), done.err) == (RIGHT, "")
    assert {line.count("\t") for line in done.out.splitlines()} == {RELS_HEADER.count("\t")}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t4-9\t", "\t9-Apr\t", "line 2: unit2_toks is '9-Apr'"),
        ("\t4-9\t", "\t9-4\t", "line 2: unit2_toks is '9-4'"),
        ("26-32", "26-33", "line 5: there is no word 33 in 'ferry', which has 32"),
        ("1>2", "up", "line 4: dir is 'up'"),
        ("ferry\t18", "boat\t18", "has 0 documents named 'boat'"),
        ("\tdir\t", "\t", "line 1: the header has no column 'dir'"),
        ("captain", "cap\ttain", "line 4: there are 16 cells"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(command, gold, old, new, message):
    gold.write_text(rels().replace(old, new))
    done = command("parse", gold, "-o", gold.with_name("out.rels"))
    assert done.status == 1
    assert message in done.err
    assert not gold.with_name("out.rels").exists()


def test_another_text_or_a_masked_one_gives_a_warning(command, gold):
    gold.with_suffix(".tok").write_text(word_lines("_" * len(word) for word in WORDS))
    done = command("parse", gold)
    assert done.status == 0
    assert "line 2: the words of 4 of the pairs" in done.err
    assert "underscores in place of its words" in done.err


def test_of_several_files_one_without_its_text_is_reported_and_the_rest_done(command, gold):
    lone, folder = gold.with_name("lone.rels"), gold.with_name("out")
    lone.write_text(rels())
    done = command("parse", lone, gold, "-o", folder)
    assert done.status == 1
    assert "put lone.conllu or lone.tok beside it" in done.err
    assert [last_column(path.read_text()) for path in folder.iterdir()] == [RIGHT]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("parse ferry.rels -o ferry.rels", "would be overwritten"),
        ("parse ferry.rels -o .", "would be overwritten"),
        ("parse ferry.rels -o ferry.tok -f rels", "would be overwritten"),
        ("parse ferry.rels -o out.json", "only be written as .rels"),
        ("parse ferry.rels other.rels", "give a folder"),
        ("parse ferry.rels old/ferry.rels -o out", "one name"),
        ("parse ferry.rels --resume", "--resume does not apply"),
        ("eval ferry.rels --labels coarse", "--labels does not apply"),
    ],
)
def test_a_wrong_call(command, gold, monkeypatch, arguments, message):
    monkeypatch.chdir(gold.parent)
    done = command(*arguments.split())
    assert done.status == 2
    assert message in done.err


def test_a_model_with_other_relations_is_refused(parser):
    labels = (("NS", "elaboration-additional"), ("NS", "reason"), ("NN", "list"))
    model = replace(parser._model, settings=replace(parser._model.settings, labels=labels))
    with pytest.raises(rhetra.ModelError, match="not GUM's"):
        choose_labels(model, rhetra.Document(text="A text."), [])


def test_eval_gives_the_accuracy_the_baseline_and_each_labels_scores(command, gold):
    ours = gold.with_name("ours.rels")
    gold.write_text(rels(labels=["causal", "causal", "mode", "query"]))
    ours.write_text(rels(labels=["causal", "mode", "mode", "query"]))
    table = json.loads(command("eval", gold, ours, "--json", "--against", gold).out)
    assert (table["pairs"], table["accuracy"], table["comparison"]["difference"]) == (4, 75, -25)
    assert table["baseline"] == {"label": "causal", "accuracy": 50}
    assert [(row["label"], row["precision"], row["recall"]) for row in table["labels"]] == [
        ("causal", 100, 50),
        ("mode", 50, 100),
        ("query", 100, 100),
    ]
    shown = command("eval", gold, ours, "--intervals", "--against", gold).out
    assert "75.0   75.0 to 75.0   causal" in shown
    assert "-25.0" in shown


def test_gums_relations_are_mapped_only_to_meet_the_17_labels(command, gold):
    fine = ["elaboration-attribute", "causal-cause", "attribution-positive", "joint-list"]
    gold.write_text(rels(labels=fine))
    table = json.loads(command("eval", gold, "--json").out)
    assert table["accuracy"] == 75
    assert "labels:gum-to-17" in table["signature"]
    ours = gold.with_name("ours.rels")
    ours.write_text(rels(labels=[*fine[:3], "joint-other"]))
    assert evaluate_pairs(gold, ours).accuracy == 75


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rels(PAIRS[1:]), "line 2: this is not the pair of"),
        (rels(PAIRS[:3]), "ends after 3 pairs"),
        (rels(labels=["_"] * 4), "give a file with labels"),
    ],
    ids=["shifted", "short", "blind"],
)
def test_eval_refuses_other_pairs_and_a_file_without_labels(command, gold, text, message):
    gold.with_name("ours.rels").write_text(text)
    done = command("eval", gold, gold.with_name("ours.rels"))
    assert done.status == 1
    assert message in done.err


def test_the_files_that_rhetra_writes_can_be_labelled(parser, tmp_path):
    document = parser("She left because it rained. He said that he'd stay.", id="rain")
    for suffix in ("rels", "tok"):
        with pytest.warns(rhetra.RhetraWarning):
            rhetra.write(document, tmp_path / f"rain.{suffix}")
    label_pairs(parser, tmp_path / "rain.rels", tmp_path / "out.rels")
    assert {"causal", "attribution"} <= set(last_column((tmp_path / "out.rels").read_text()))


@needs_corpora
def test_the_labels_are_the_shared_tasks():
    theirs = json.loads((CORPORA / "disrpt" / "mapping_disrpt25.json").read_bytes())
    assert set(theirs.values()) == set(DISRPT_LABELS)
    assert {relation: theirs[relation] for relation in DISRPT_LABEL_OF} == DISRPT_LABEL_OF


@needs_corpora
@pytest.mark.heavy
def test_the_scores_are_those_of_the_tasks_scorer(parser, gold):
    pytest.importorskip("sklearn", reason="DISRPT's scorer needs scikit-learn")
    scorer = runpy.run_path(str(CORPORA / "disrpt" / "disrpt_eval_2024.py"))
    gold.write_text(rels(labels=["elaboration", "causal", "causal", "query"]))
    label_pairs(parser, gold, ours := gold.with_name("ours.rels"))
    theirs = scorer["RelationsEvaluation"]("ferry", str(gold), str(ours))
    theirs.compute_scores()
    report = evaluate_pairs(gold, ours)
    assert report.accuracy == 100 * theirs.output["labels_accuracy"] == 50
    for label, *_, f1 in report.labels.rows:
        by_label = theirs.output["labels_classification_report"]
        assert f1 == pytest.approx(100 * by_label[label]["f1-score"])
