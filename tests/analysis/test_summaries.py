import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import STORY, make, texts, treebank_documents

import rhetra
from rhetra import Link

EDUS = [
    "When the spring came,",
    "the old dam,",
    "which was built of earth,",
    "gave way at last.",
]
ROWS = [
    (0, 4, "SN", "context-circumstance"),
    (1, 4, "NN", "same-unit"),
    (1, 3, "NS", "elaboration-attribute"),
]
DOCUMENT = make(EDUS, ROWS)


def summary(document, max_words, **options):
    return " ".join(texts(rhetra.summarize(document, max_words, **options)))


def every_summary(document):
    budgets = range(len(document.text.split()) + 1)
    return {summary(document, n, cover_chains=cover) for n in budgets for cover in (False, True)}


def listed(*sentences):
    document = make(sentences, [(0, len(sentences), "NN", "joint-list")])
    return replace(document, sentences=document.edus)


def test_an_aside_may_be_left_out_but_never_stands_alone():
    found = every_summary(DOCUMENT)
    assert "When the spring came, the old dam, gave way at last." in found
    for text in found:
        assert ("the old dam," in text) == ("gave way" in text)
        assert "built of earth" not in text or "the old dam," in text


@pytest.mark.parametrize(
    ("sentence", "claim", "limit"),
    [
        ("Visitors who have signed the register may enter the mine.", "may enter", "signed"),
        ("You will get a full refund if you return the kettle unopened.", "refund", "unopened"),
        ("The minister denied that she had taken the money.", "had taken", "denied"),
        ("The ferry sails every day, unless the river is in flood.", "sails", "unless"),
        ("Critics claim that the bridge is unsafe, but tests disprove it.", "unsafe", "disprove"),
        ("The valve, which drains the boiler, must stay shut.", "drains", "must stay shut"),
    ],
)
def test_no_claim_loses_what_limits_it(parser, sentence, claim, limit):
    found = every_summary(parser(f"{sentence} The office is open on weekdays."))
    assert {limit in text for text in found if claim in text} == {True}


def test_a_sentence_that_points_back_comes_with_the_one_before():
    document = listed("The first design was cheap.", "It collapsed in the gale of 1902.")
    assert "It collapsed in the gale of 1902." not in every_summary(document)


def test_the_sentence_with_the_texts_subject_beats_the_opening(parser):
    lead = "The Harwell ferry will replace the old bridge across the Thames in June."
    document = parser(
        f"Well, hello there, I hope you are all doing fine today. {lead} "
        "The ferry will cross the Thames every hour. I guess you may like that, and so do I."
    )
    assert summary(document, 14) == lead


def test_the_tree_decides_between_sentences_that_are_otherwise_alike():
    edus = ["Oh, we saw all that.", "Rooks nested in elms.", "Crows roosted in oaks."]
    for nuclearity, nucleus in (("NS", edus[1]), ("SN", edus[2])):
        rows = [(0, 3, "SN", "context-background"), (1, 3, nuclearity, "explanation-evidence")]
        assert summary(make(edus, rows), 4) == nucleus


def test_salience_decides_too():
    document = listed("Rooks nested in elms.", "Crows roosted in oaks.")
    for salience, best in (((0.2, -0.2), "Rooks"), ((-0.2, 0.2), "Crows")):
        assert summary(replace(document, salience=salience), 4).startswith(best)


def test_nothing_is_said_twice():
    dam, mill = "The dam at Harwell broke.", "Nobody was at home then."
    assert summary(listed(dam, dam, dam, mill), 10) == f"{dam} {mill}"


def test_each_main_chain_is_covered_on_request():
    document = listed(
        "The Harwell dam broke in March.",
        "Engineers blamed the Harwell council's budget.",
        "We also had a quiet picnic.",
        "You would have liked the picnic.",
    )
    document = replace(document, links=(Link(0, 1), Link(2, 3)))
    assert "picnic" not in summary(document, 12)
    covering = summary(document, 12, cover_chains=True)
    assert "picnic" in covering
    assert "Harwell" in covering


@pytest.mark.parametrize("scrap", ["```sh\nls -l\n```", "---\ntitle: The dam\n---", "Yes."])
def test_code_front_matter_and_a_curt_sentence_are_no_summary(scrap):
    document = make(
        [scrap, "The files are listed.", "So " * 9 + "on."], [(0, 3, "NN", "joint-list")]
    )
    assert summary(replace(document, sentences=document.edus), 9) == "The files are listed."


@given(treebank_documents(st.integers(1, 9).map(lambda n: "Ox " * n + "ran.")), st.integers(0, 40))
def test_a_summary_is_edus_in_order_within_the_budget(document, max_words):
    spans = rhetra.summarize(document, max_words)
    assert spans == [edu for edu in document.edus if edu in spans]
    assert sum(len(span.text.split()) for span in spans) <= max_words
    assert (spans == list(document.edus)) == (len(document.text.split()) <= max_words)


@pytest.mark.parametrize("model", ["default", "fast"])
def test_salience_is_stored_and_goes_with_its_edus(model):
    document = rhetra.load(model)(STORY)
    assert len(document.salience) == len(document.edus)
    assert len(set(document.salience)) > 1
    stored = json.loads(json.dumps(rhetra.to_dict(document)))
    assert rhetra.from_dict(stored).salience == document.salience
    assert rhetra.over_sentences(document).salience is None
    with pytest.raises(rhetra.FormatError, match=r"salience\[0\]"):
        rhetra.from_dict(stored | {"salience": [float("nan")]})


def test_the_command_marks_what_it_leaves_out(command, tmp_path):
    rhetra.write(DOCUMENT, tmp_path / "dam.rs3")
    done = command("summarize", tmp_path / "dam.rs3", "--max-words", 12)
    assert done.out == "When the spring came, the old dam, … gave way at last.\n"


def test_the_command_names_each_document_of_a_file(command, tmp_path):
    rhetra.write([make(["It rained."], id="a"), make(["We left."], id="b")], tmp_path / "two.tok")
    assert command("summarize", tmp_path / "two.tok").out == "a: It rained.\nb: We left.\n"


def test_the_command_says_why_a_summary_is_empty(command, tmp_path):
    rhetra.write(make(["The dam gave way."], []), tmp_path / "dam.json")
    done = command("summarize", tmp_path / "dam.json", "--max-words", 3)
    assert (done.status, done.out) == (0, "\n")
    assert "raise --max-words" in done.err
