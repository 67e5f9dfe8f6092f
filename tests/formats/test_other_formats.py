import csv
import json
from dataclasses import replace

import pytest
from support import CASES, linked, make, shape, texts

import rhetra
from rhetra import FormatError, InputError, RhetraWarning
from rhetra.formats.assembly import Unit
from rhetra.span import spans_from_starts

quietly = pytest.mark.filterwarnings("ignore:.*cannot hold")


def saved(tmp_path, name, text):
    (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
    (tmp_path / name).write_text(text)
    return tmp_path / name


def test_two_satellites_survive_binarising_and_are_written_flat(tmp_path):
    (document,) = rhetra.read(CASES / "two-satellites.dis")
    assert shape(document) == [(0, 3, "SN", "circumstance"), (1, 3, "NS", "purpose")]
    rhetra.write(replace(document, tree=document.tree.binarize()), tmp_path / "out.dis")
    assert (tmp_path / "out.dis").read_text() == (CASES / "two-satellites.dis").read_text()


def test_brackets_in_dis_text_are_text():
    assert texts(rhetra.read(CASES / "brackets-in-text.dis")[0].edus) == [
        "Pick either a) the rye or b) the spelt",
        "(both keep well",
        "and the label says (span 1 2) for some reason :-( .",
    ]


RST_DT_TREE = """( Root (span 1 3)
  ( Nucleus (leaf 1) (rel2par span) (text _!Sales rose, said Mr. X__!) )//TT_ERR
  ( Satellite (span 2 3) (rel2par Elaboration-Additional-e)
    ( Nucleus (leaf 2) (rel2par List) (text _!as did pay.<P>_!) )
    ( Nucleus (leaf 3) (rel2par List) (text _!Costs fell._!) )
  )
)"""


def test_an_rst_dt_folder_has_splits_and_raw_text(tmp_path):
    home = tmp_path / "data" / "RSTtrees-WSJ-main-1.0"
    raw = "Sales rose, said Mr. X_\nas did pay. \n\nCosts fell.\n"
    saved(home, "TRAINING/wsj_0001.out.dis", RST_DT_TREE)
    saved(home, "TRAINING/wsj_0001.out", raw)
    saved(home, "TRAINING/wsj_0001.out.edus", "Not a second document.")
    saved(home, "TEST/file1.dis", RST_DT_TREE)
    (train,), (test,) = (rhetra.read(tmp_path, split=split) for split in ("train", "test"))
    assert (train.id, train.text, test.id) == ("wsj_0001.out", raw, "file1")
    assert (
        texts(train.edus)
        == texts(test.edus)
        == ["Sales rose, said Mr. X_", "as did pay.", "Costs fell."]
    )
    assert len(train.paragraphs) == len(test.paragraphs) == 2
    with pytest.raises(InputError, match="no split 'dev'; use one of train, test"):
        rhetra.read(tmp_path, split="dev")


def test_a_wrong_span_in_dis_gives_way_to_the_leaves(tmp_path):
    with pytest.warns(RhetraWarning, match="line 3: the node says 2 7"):
        (document,) = rhetra.read(
            saved(tmp_path, "a.dis", RST_DT_TREE.replace("span 2 3", "span 2 7"))
        )
    assert shape(document)[1] == (1, 3, "NN", "List")


def test_rsd_without_heights_nests_outwards(tmp_path):
    links = [(2, "if_r"), (0, "ROOT"), (2, "list_m"), (2, "why_r")]
    lines = [
        f"{n}\tunit\t_\t_\t_\t_\t{head}\t{name}\t_\t_" for n, (head, name) in enumerate(links, 1)
    ]
    (document,) = rhetra.read(saved(tmp_path, "a.rsd", "\n".join(lines)))
    assert shape(document) == [(0, 4, "SN", "if"), (1, 4, "NS", "why"), (1, 3, "NN", "list")]
    with pytest.raises(FormatError, match=r"line 1: its heads run in a cycle"):
        rhetra.read(saved(tmp_path, "b.rsd", "\n".join(lines).replace("0\tROOT", "1\tif_r")))


def test_edtc_is_read_with_written_or_real_tabs(tmp_path):
    documents = [
        linked(['Ice "formed".', "It held.", "We ate."], [(0, 1)], id) for id in ("a", "b")
    ]
    rhetra.write(documents, tmp_path / "links.tsv")
    text = (tmp_path / "links.tsv").read_text()
    assert text.startswith('a\n0 <TAB> 1 <TAB> Ice "formed".\n1 <TAB> -1 <TAB> It held.\n')
    tabs = text.replace(" <TAB> ", "\t")
    spreadsheet = tabs.replace('Ice "formed".', '"Ice ""formed""."').replace("a\n", "a\t\t\n\t\t\n")
    one_column = "\n".join('"' + line.replace('"', '""') + '"\t' for line in text.split("\n"))
    for variant in (text, tabs, spreadsheet, one_column):
        assert rhetra.read(saved(tmp_path, "links.tsv", variant)) == documents
    with pytest.warns(RhetraWarning, match="line 3: the link to sentence 1 is not forward"):
        assert (
            rhetra.read(saved(tmp_path, "links.tsv", text.replace("1 <TAB> -1", "1 <TAB> 1", 1)))
            == documents
        )


def test_conllu_gives_raw_text(tmp_path):
    def word(id, form, notes="_"):
        return "\t".join([id, form, *"_" * 7, notes])

    lines = [
        "# newdoc id = tide",
        "# newpar",
        word("1-2", "It's", "_"),
        word("1", "It", "Discourse=ROOT:1:0"),
        word("2", "'s"),
        word("2.1", "gone"),
        word("3", "low", "SpaceAfter=No"),
        word("4", "."),
        "",
        "# newpar",
        "# newpar_block = p",
        word("1", "#", "Seg=B-Seg"),
        word("2", "Go", "Seg=O"),
    ]
    (document,) = rhetra.read(saved(tmp_path, "a.conllu", "\n".join(lines)))
    assert (document.id, document.text) == ("tide", "It's low.\n\n# Go")
    assert document.edus == document.sentences == document.paragraphs


@pytest.fixture
def clauses():
    edus = ["The boat", "that leaks", "is ours.", Unit("=2+2, we said.", opens_paragraph=True)]
    rows = [
        (0, 4, "NS", "comment", 0.25),
        (0, 3, "NN", "same-unit", 1.0),
        (0, 2, "NS", "attribute", 0.5),
    ]
    document = make(edus, rows, id="boat")
    return replace(document, sentences=spans_from_starts(document.text, [0, 30]))


@quietly
@pytest.mark.parametrize("suffix", ["conllu", "tok", "edus"])
def test_units_survive_the_formats_that_have_no_tree(tmp_path, clauses, suffix):
    rhetra.write(clauses, tmp_path / f"boat.{suffix}")
    (back,) = rhetra.read(tmp_path)
    assert (back.id, texts(back.edus), back.tree) == ("boat", texts(clauses.edus), None)
    assert back.sentences == (clauses.sentences if suffix == "conllu" else None)
    assert back.paragraphs == (None if suffix == "tok" else clauses.paragraphs)


@quietly
def test_rels_joins_the_parts_of_a_same_unit(tmp_path, clauses):
    rhetra.write(clauses, tmp_path / "boat.rels")
    rows = list(csv.DictReader((tmp_path / "boat.rels").read_text().splitlines(), delimiter="\t"))
    assert [
        [row[k] for k in ("unit1_toks", "unit2_toks", "s2_toks", "dir", "label")] for row in rows
    ] == [
        ["1-2,5-6", "3-4", "1-6", "1<2", "attribute"],
        ["1-2,5-6", "7-9", "7-9", "1<2", "comment"],
    ]
    assert rows[0]["unit1_txt"] == "The boat <*> is ours."


def test_csv_has_a_row_an_edu_and_no_formulas(tmp_path, clauses):
    with pytest.warns(RhetraWarning, match="formula"):
        rhetra.write(clauses, tmp_path / "boat.csv")
    with (tmp_path / "boat.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.reader(stream))
    assert rows[0][0] == "document"
    assert rows[1] == ["boat", "0", "0", "0", "0", "8", "The boat", "", "", "root", ""]
    assert rows[4] == [
        "boat",
        "3",
        "1",
        "1",
        "30",
        "44",
        "'=2+2, we said.",
        "0",
        "comment",
        "satellite",
        "0.25",
    ]


def test_version_1_of_our_json_keeps_opening():
    (document,) = rhetra.read(CASES.with_name("released") / "document-v1.json")
    assert texts(document.edus) == ["It rained,", "so we left.", "The rain stopped."]
    assert shape(document) == [(0, 3, "NN", "joint-sequence"), (0, 2, "SN", "causal-cause")]
    assert (document.tree.root.confidence, document.links) == (0.5, (rhetra.Link(0, 1, 0.75),))
    assert texts(document.signals[0].tokens) == ["so"]
    assert document.signals[1].source == document.secondary_edges[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2.*upgrade"),
        ({"edus": [{"start": 0}]}, r"edus\[0\].*lacks 'end'"),
        ({"edus": [{"start": 0, "end": "3"}]}, "not of type int"),
        ({"text": None}, 'expected an object with "text"'),
        ({"links": [{"source": 0, "target": 7}]}, "from sentence 0 to 7"),
    ],
)
def test_wrong_json_names_its_line_and_field(tmp_path, clauses, change, message):
    lines = [json.dumps(rhetra.to_dict(clauses) | edit) for edit in ({}, change)]
    with pytest.raises(FormatError, match=f"a.jsonl, line 2: .*{message}"):
        rhetra.read(saved(tmp_path, "a.jsonl", "\n".join(lines)))
