"""Real treebanks, where they are at hand."""

import csv
import json
import runpy
from collections import Counter

import pytest
from support import CORPORA, needs_corpora, shape

import rhetra
from rhetra.analysis.transforms import strictly_binary
from rhetra.formats.carrying import carried_over
from rhetra.formats.registry import FORMATS
from rhetra.formats.source import Source
from rhetra.text.positions import without_spaces

pytestmark = [
    needs_corpora,
    pytest.mark.heavy,
    pytest.mark.filterwarnings("ignore::rhetra.RhetraWarning"),
]
GUM = CORPORA / "gum"


@pytest.fixture(scope="module")
def rstweb():
    documents = rhetra.read(GUM / "rst" / "rstweb")
    assert len(documents) == 255
    return documents


def again(document, name):
    (back,) = FORMATS[name].read(Source(FORMATS[name].write(document), name, document.id))
    return back


def test_every_public_file_survives_round_trips():
    documents = {path.name: rhetra.read(path) for path in (CORPORA / "treebanks").iterdir()}
    assert sum(len(documents[name]) for name in ("oll", "pcc", "prstc", "gcdt")) == 708
    for document in (document for corpus in documents.values() for document in corpus):
        assert again(document, "rs3") == again(document, "json") == document


def test_gums_trees_are_those_of_its_makers_conversions(rstweb):
    for document in rstweb:
        nary, binary = (
            rhetra.read(GUM / "rst" / folder / f"{document.id}.dis")[0]
            for folder in ("lisp_nary", "lisp_binary")
        )
        assert shape(document) == shape(nary), document.id
        assert shape(strictly_binary(document)) == shape(binary), document.id
        path = GUM / "rst" / "dependencies" / f"{document.id}.rsd"
        theirs, ours = (
            [line.split("\t")[6:8] for line in text.split("\n") if line]
            for text in (path.read_text(), FORMATS["rsd"].write(document))
        )
        assert ours == theirs, document.id
        assert shape(rhetra.read(path)[0]) == shape(document), document.id


def test_gums_signals_survive_round_trips(rstweb):
    assert sum(len(document.signals or ()) for document in rstweb) == 37478
    for document in rstweb[::8]:
        assert again(document, "rs4") == again(document, "json") == document


def test_a_gum_clone_gives_raw_text_without_reddit():
    with pytest.warns(rhetra.RhetraWarning, match="Reddit"):
        dev = rhetra.read(GUM, split="dev")
    assert (len(dev), sum(len(document.edus) for document in dev)) == (30, 3634)
    assert all(document.paragraphs and document.sentences for document in dev)
    assert sum(d.text.count(" .") for d in dev) < sum(d.text.count(".") for d in dev) / 50


def test_disrpts_files_have_gums_units_and_pairs(rstweb, tmp_path):
    stem = GUM / "rst" / "disrpt" / "eng.erst.gum_dev"
    trees = {document.id: document for document in rstweb}
    for suffix in ("tok", "conllu"):
        documents = rhetra.read(f"{stem}.{suffix}")
        assert [len(d.edus) for d in documents] == [len(trees[d.id].edus) for d in documents]
    rhetra.write(rhetra.read(GUM, split="dev"), tmp_path / "ours.rels")

    def pairs(path):
        with open(path, newline="", encoding="utf-8") as stream:
            rows = csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
            return Counter(
                (
                    without_spaces(row["unit1_txt"]),
                    without_spaces(row["unit2_txt"]),
                    row["dir"],
                    row["orig_label"],
                )
                for row in rows
            )

    ours = pairs(tmp_path / "ours.rels")
    # Theirs chain a list's members, where ours all hang on the first, as in .rsd.
    assert (ours & pairs(f"{stem}.rels")).total() > 0.85 * ours.total()


def test_stats_on_edtc_gives_the_papers_table_2(command):
    table = json.loads(command("stats", CORPORA / "edtc", "--json").out)
    counts = ("documents", "sentences", "links", "chains")
    assert {part: [found["sizes"][name] for name in counts] for part, found in table.items()} == {
        "train": [313, 6352, 3260, 1410],
        "dev": [34, 740, 403, 164],
        "test": [38, 870, 459, 183],
        "all": [385, 7962, 4122, 1757],
    }


def test_the_next_sentence_rule_on_edtc():
    gold = rhetra.read(CORPORA / "edtc", split="test")
    report = rhetra.evaluate(gold, rhetra.baseline(gold))
    assert (round(report.link.f1, 1), round(report.chain.f1, 1)) == (64.8, 2.7)


@pytest.mark.parametrize(("name", "sizes"), [("gcdt", [40, 5, 5]), ("prstc", [120, 15, 15])])
def test_other_treebanks_splits_are_found(name, sizes):
    folder = CORPORA / "treebanks" / name
    assert [len(rhetra.read(folder, split=split)) for split in ("train", "dev", "test")] == sizes


def test_gums_rsd_files_have_the_signals_of_its_rs4_files(rstweb):
    def signals(document):
        return Counter(
            (s.source, s.type, s.subtype, frozenset(s.tokens), s.status) for s in document.signals
        )

    news = [document for document in rstweb if "_news_" in document.id][:8]
    assert any(document.secondary_edges for document in news)
    for document in news:
        (theirs,) = rhetra.read(GUM / "rst" / "dependencies" / f"{document.id}.rsd")
        for found in (theirs, again(document, "rsd")):
            assert signals(found) == signals(document), document.id
            assert set(found.secondary_edges or ()) == set(document.secondary_edges or ())


@pytest.mark.parametrize("suffix", ["tok", "conllu"])
def test_disrpts_files_come_back_line_for_line(tmp_path, suffix):
    paths = sorted((CORPORA / "disrpt").glob(f"*.{suffix}"))
    assert len(paths) == 3
    for path in paths:
        rhetra.write(rhetra.read(path), tmp_path / path.name)
        assert (tmp_path / path.name).read_bytes().strip() == path.read_bytes().strip()


@pytest.mark.parametrize("suffix", ["tok", "conllu"])
def test_disrpts_scorer_accepts_a_parsed_file(tmp_path, suffix):
    pytest.importorskip("sklearn", reason="DISRPT's scorer needs scikit-learn")
    scorer = runpy.run_path(str(CORPORA / "disrpt" / "disrpt_eval_2024.py"))
    whole = (CORPORA / "disrpt" / f"por.rst.cstn_dev.{suffix}").read_text(encoding="utf-8")
    gold, ours = tmp_path / f"gold.{suffix}", tmp_path / f"ours.{suffix}"
    gold.write_text("# newdoc".join(whole.split("# newdoc")[:3]), encoding="utf-8")
    parser, stored = rhetra.load("fast"), rhetra.read(gold)
    parsed = [carried_over(d, parser.segment(d.text, id=d.id)) for d in stored]
    rhetra.write(parsed, ours)
    evaluation = scorer["SegmentationEvaluation"]("cstn", str(gold), str(ours))
    evaluation.compute_scores()
    theirs, our_own = evaluation.output, rhetra.evaluate(stored, rhetra.read(ours)).segmentation
    assert 0 < theirs["f_score"] < 1
    assert 100 * theirs["f_score"] == pytest.approx(our_own.f1)
