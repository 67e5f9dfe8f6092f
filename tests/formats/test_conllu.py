"""CoNLL-U and .tok: multi-word tokens, and files that come back token for token."""

import random
import warnings
from dataclasses import replace

import pytest
from support import texts

import rhetra
from rhetra import FormatError, RhetraWarning
from rhetra.formats.carrying import carried_over
from rhetra.formats.conllu import read_sentences
from rhetra.formats.source import Source
from rhetra.span import spans_from_starts
from rhetra.tree import Row, Tree

quietly = pytest.mark.filterwarnings("ignore:.*cannot hold")


def table(text):
    """CoNLL-U from lines with spaces between their columns; those in the middle may be left out."""
    lines = []
    for line in text.split("\n"):
        if line and not line.startswith("#"):
            *first, misc = line.split()
            line = "\t".join([*first, *["_"] * (9 - len(first)), misc])
        lines.append(line)
    return "\n".join(lines) + "\n\n"


BRIDGE = table("""\
# global.note = before the document
# newdoc id = ponte
# sent_id = p1
# text = Saímos da ponte, porque chovia.
1 Saímos sair VERB _ _ 0 root _ Seg=B-seg
2-3 da _
2 de de ADP _ _ 4 case _ Seg=O
3 a o DET _ _ 4 det _ Seg=O
4 ponte ponte NOUN _ _ 1 obl _ Seg=O|SpaceAfter=No
5 , , PUNCT _ _ 7 punct _ Seg=O
6 porque porque SCONJ _ _ 7 mark _ MSeg=por-que|Seg=B-seg
6.1 ele _
7 chovia chover VERB _ _ 1 advcl _ SpaceAfter=No|Seg=O
8 . . PUNCT _ _ 1 punct _ Seg=O

# speaker = Rui
1-2 It's _
1 It it PRON _ _ 3 nsubj _ Seg=B-seg
2 's be AUX _ _ 3 cop _ Seg=O
3 wet wet ADJ _ _ 0 root _ Seg=O""")
TEXT = "Saímos da ponte, porque chovia. It's wet"


@pytest.fixture
def read(tmp_path):
    def read(text, suffix="conllu"):
        (tmp_path / f"in.{suffix}").write_text(text)
        (document,) = rhetra.read(tmp_path / f"in.{suffix}")
        return document

    return read


@pytest.fixture
def written(tmp_path):
    def written(document, suffix="conllu"):
        rhetra.write(document, tmp_path / f"out.{suffix}")
        return (tmp_path / f"out.{suffix}").read_text()

    return written


def parsed_at(stored, *starts):
    """As if a parser had started EDUs at these offsets, and had found one sentence."""
    edus, sentences = (spans_from_starts(stored.text, at) for at in (sorted({0, *starts}), [0]))
    parsed = rhetra.Document(id=stored.id, text=stored.text, sentences=sentences, edus=edus)
    return carried_over(stored, parsed)


def rows(text):
    return [line.split("\t") for line in text.split("\n") if "\t" in line]


def first_words(text):
    return [row[1] for row in rows(text) if "Seg=B-seg" in row[9]]


def unmarked(text):
    return text.replace("Seg=B-seg", "Seg=O")


def test_a_multi_word_token_has_its_surface_form(read):
    document = read(BRIDGE)
    assert document.text == TEXT
    assert texts(document.edus) == ["Saímos da ponte,", "porque chovia.", "It's wet"]


@pytest.mark.parametrize(
    ("word", "edus"),
    [
        ("DET\t_\t_\t4\tdet", ["Saímos da", "ponte,", "porque chovia.", "It's wet"]),
        ("AUX\t_\t_\t3\tcop", ["Saímos da ponte,", "porque chovia.", "It", "'s wet"]),
    ],
)
def test_an_edu_may_start_at_a_later_word_of_a_token(read, written, word, edus):
    text = BRIDGE.replace(f"{word}\t_\tSeg=O", f"{word}\t_\tSeg=B-seg")
    assert texts(read(text).edus) == edus
    assert written(read(text)) == text


def test_a_token_without_its_words_is_an_error(read):
    with pytest.raises(FormatError, match="line 2: the words of the token 2-3 should follow"):
        read(table("1 Saímos _\n2-3 da _"))


def test_a_file_comes_back_as_it_was_through_json_too(read, written):
    assert written(read(BRIDGE)) == BRIDGE
    assert written(read(written(read(BRIDGE), "json"), "json")) == BRIDGE


def test_a_spreadsheets_padding_is_not_kept(read, written):
    assert written(read(BRIDGE.replace("\n", "\t\t\r\n"))) == BRIDGE


@quietly
def test_only_the_marks_of_a_parsed_file_change(read, written):
    found = written(parsed_at(read(BRIDGE), TEXT.index("da"), TEXT.index("'s")))
    assert first_words(found) == ["Saímos", "de", "'s"]
    assert unmarked(found) == unmarked(BRIDGE)


@pytest.mark.parametrize(
    ("offset", "firsts"),
    [
        (TEXT.index("orque"), ["Saímos", "porque"]),
        (TEXT.index("ue "), ["Saímos", "chovia"]),
        (TEXT.index("a ponte"), ["Saímos", "de"]),
        (1, ["Saímos"]),
        (len(TEXT) - 1, ["Saímos"]),
    ],
)
def test_a_boundary_inside_a_token_moves_to_its_nearer_edge(read, written, offset, firsts):
    with pytest.warns(RhetraWarning, match="inside a token"):
        assert first_words(written(parsed_at(read(BRIDGE), offset))) == firsts


@quietly
@pytest.mark.parametrize("suffix", ["conllu", "tok"])
def test_any_boundaries_leave_the_tokens_as_they_were(read, written, suffix):
    rng, stored = random.Random(0), read(BRIDGE)
    offsets = [offset for offset, character in enumerate(TEXT) if character != " "]
    forms = [row[1] for row in rows(BRIDGE) if suffix == "conllu" or "." not in row[0]]
    for _ in range(15):
        found = rows(written(parsed_at(stored, *rng.sample(offsets, 6)), suffix))
        assert [row[1] for row in found] == forms
        for id, *_, misc in found:
            marks = [note for note in misc.split("|") if note in ("Seg=B-seg", "Seg=O")]
            assert len(marks) == (1 if id.isdecimal() else 0)


@quietly
def test_older_marks_are_replaced_and_gums_are_overruled(read, written):
    old = table("1 Go Discourse=ROOT:1|Seg=B-Seg\n2 to BeginSeg=Yes|Discourse=x\n3 bed _")
    found = written(parsed_at(read(old), 6))
    assert [row[9] for row in rows(found)] == [
        "Discourse=ROOT:1|Seg=B-seg",
        "Seg=O|Discourse=x",
        "Seg=B-seg",
    ]
    assert texts(read(found).edus) == ["Go to", "bed"]


def test_documents_stay_apart_and_keep_their_ids(read, tmp_path):
    unnamed, renamed = read(table("1 Go Seg=B-seg")), replace(read(BRIDGE), id="new")
    rhetra.write([renamed, unnamed], tmp_path / "both.conllu")
    assert rhetra.read(tmp_path / "both.conllu") == [renamed, unnamed]


def test_tok_and_conllu_have_the_same_tokens(read, written):
    stored = read(BRIDGE)
    with pytest.warns(RhetraWarning, match="CoNLL-U's comments; the tokens' columns"):
        tok = written(stored, "tok")
    assert " ".join(row[0] for row in rows(tok)) == "1 2-3 2 3 4 5 6 7 8 9-10 9 10 11"
    back = read(tok, "tok")
    back = replace(back, sentences=spans_from_starts(back.text, [0, back.text.index("It")]))
    assert [row[:2] for row in rows(written(back))] == [
        row[:2] for row in rows(BRIDGE) if row[0] != "6.1"
    ]


def test_a_changed_text_is_written_and_its_old_tokens_are_not(read, written):
    units = spans_from_starts("Other words.", [0])
    changed = replace(read(BRIDGE), text="Other words.", sentences=units, edus=units)
    with pytest.warns(RhetraWarning, match="multi-word tokens"):
        assert [row[1] for row in rows(written(changed))] == ["Other", "words."]


@quietly
def test_rels_counts_the_words_of_the_file(read, written):
    stored = read(BRIDGE)
    tree = Tree(TEXT, stored.edus, [Row(0, 3, "NS", "comment"), Row(0, 2, "NS", "cause")])
    _, cause, comment = rows(written(replace(stored, tree=tree), "rels"))
    assert cause[1:4] == ["1-5", "6-8", "Saímos de a ponte ,"]
    assert comment[1:3] == ["1-5", "9-11"]


def test_plain_tokens_lose_nothing_as_edus(read, written):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        plain = read(table("1 Go Seg=B-seg\n2 home Seg=O"), "tok")
        assert written(plain, "edus") == "Go home\n"


def test_sentences_have_their_words_for_syntax():
    first, second = read_sentences(Source(BRIDGE, "bridge"))
    assert [word.form for word in first[:4]] == ["Saímos", "de", "a", "ponte"]
    assert [(w.line, w.upos, w.head, w.deprel) for w in second[:1]] == [(18, "PRON", "3", "nsubj")]
