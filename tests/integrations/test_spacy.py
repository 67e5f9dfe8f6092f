import pickle
import random
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from support import ROOT, STORY, texts

import rhetra

pytestmark = pytest.mark.heavy

FERRY = (
    "  The ferry leaves at six. The ferry is slow,\r\nbut the ferry is cheap. 😀\n\n"
    "Tickets for the ferry are sold on board.\n"
)
TEXTS = [STORY, FERRY, "", " \n", "Yes."]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("rhetra")
    return nlp


def everything(doc):
    groups = {key: [(s.start, s.end, s.label_) for s in group] for key, group in doc.spans.items()}
    return doc._.rhetra, groups, [group.attrs for group in doc.spans.values()]


@pytest.mark.parametrize("text", TEXTS, ids=len)
def test_edus_and_chains_are_span_groups(nlp, parser, text):
    doc, expected = nlp(text), parser(text)
    assert doc._.rhetra == expected
    assert texts(doc.spans["edus"]) == texts(expected.edus)
    assert len(doc.spans) == 1 + len(expected.chains)
    for number, chain in enumerate(expected.chains, 1):
        assert texts(doc.spans[f"chain_{number}"]) == texts(chain.sentences)
        assert doc.spans[f"chain_{number}"].attrs["keywords"] == list(chain.keywords)


def test_an_edu_is_labelled_with_its_relation_to_its_head(nlp):
    doc = nlp(FERRY)
    relations = [link.relation or "root" for link in rhetra.dependencies(doc._.rhetra.tree)]
    assert [edu.label_ for edu in doc.spans["edus"]] == relations
    assert doc._.rhetra.chains
    assert doc._.rhetra is doc._.rhetra
    assert nlp.make_doc(FERRY)._.rhetra is None


@pytest.mark.parametrize(
    ("words", "edus"),
    [
        (["It", "rained.\n\nWe", "left.\n\n", "Goodbye."], 3),
        (["It", "rained.\n\nWe left.\n\n", "Goodbye."], 2),
    ],
)
def test_a_token_across_a_boundary_goes_to_the_edu_that_it_starts_in(nlp, words, edus):
    spaces = [not word.endswith("\n") for word in words]
    doc = nlp(Doc(nlp.vocab, words=words, spaces=spaces))
    assert len(doc.spans["edus"]) == len(doc._.rhetra.edus) == edus
    assert [token.text for edu in doc.spans["edus"] for token in edu] == words
    assert doc.spans["edus"][0].text.startswith("It rained.\n\nWe")


@pytest.mark.parametrize("processes", [1, 2])
def test_spans_stay_in_place_when_a_later_component_merges_tokens(parser, processes):
    nlp = spacy.blank("en")
    nlp.add_pipe("rhetra")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": "BOAT", "pattern": pattern} for pattern in ("The ferry", "the ferry")]
    )
    nlp.add_pipe("merge_entities")
    (doc,), expected = nlp.pipe([FERRY], n_process=processes), parser(FERRY)
    assert "the ferry" in texts(doc)
    assert doc.spans["edus"][-1].text == expected.edus[-1].text
    assert texts(doc.spans["edus"]) == texts(expected.edus)
    assert texts(doc.spans["chain_1"]) == texts(expected.chains[0].sentences)
    assert doc._.rhetra == expected


@pytest.mark.parametrize("seed", range(10))
def test_after_any_merges_and_splits_each_word_is_in_the_edu_that_it_starts_in(nlp, seed):
    rng, doc = random.Random(seed), nlp(STORY)
    labels = [edu.label_ for edu in doc.spans["edus"]]
    with doc.retokenize() as retokenizer:
        for first in range(0, len(doc) - 16, 16):
            token = doc[first]
            if len(token) > 1 and token.is_alpha:
                retokenizer.split(token, [token.text[0], token.text[1:]], [(token, 0)] * 2)
            retokenizer.merge(doc[first + 1 : first + rng.randrange(3, 16)])
    for each in (doc.copy(), Doc(nlp.vocab).from_bytes(doc.to_bytes()), doc):
        assert [edu.label_ for edu in each.spans["edus"]] == labels
        for span, edu in zip(each.spans["edus"], each._.rhetra.edus, strict=True):
            words = [t for t in each if edu.start <= t.idx + t.text.find(t.text.strip()) < edu.end]
            expected = [t.i for t in words if t.text.strip()]
            if expected:
                assert [t.i for t in span if t.text.strip()] == expected
            else:
                assert (len(span), edu.text in span.text) == (1, True)


@pytest.mark.parametrize("processes", [1, 2])
def test_pipe_gives_what_calls_give(nlp, processes):
    pairs = [(text, index) for index, text in enumerate(TEXTS)]
    piped = list(nlp.pipe(pairs, as_tuples=True, n_process=processes, batch_size=2))
    assert [(everything(d), i) for d, i in piped] == [(everything(nlp(t)), i) for t, i in pairs]


@pytest.mark.parametrize("store_user_data", [False, True])
def test_docs_come_back_whole_from_a_docbin(nlp, store_user_data):
    docs = list(nlp.pipe(TEXTS))
    stored = DocBin(docs=docs, store_user_data=store_user_data).to_bytes()
    back = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert list(map(everything, back)) == list(map(everything, docs))


def test_a_docbin_of_the_first_release_opens():
    released = DocBin().from_disk(ROOT / "tests" / "released" / "docs-v1.spacy")
    (doc,) = released.get_docs(spacy.blank("en").vocab)
    assert texts(doc._.rhetra.edus) == texts(doc.spans["edus"]) != []
    assert texts(doc._.rhetra.chains[0].sentences) == texts(doc.spans["chain_1"])


def test_a_second_run_leaves_no_chain_of_the_first(nlp):
    doc = nlp.make_doc("Yes.")
    doc.spans["chain_7"], doc.spans["chain_mail"] = [doc[:]], [doc[:]]
    assert set(nlp(doc).spans) == {"edus", "chain_mail"}


def test_the_pipeline_can_be_saved_and_pickled_with_its_settings(tmp_path, parser):
    nlp = spacy.blank("en")
    nlp.add_pipe("rhetra", config={"paragraphs": "none"})
    nlp.to_disk(tmp_path)
    for again in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert again(STORY)._.rhetra == parser(STORY, paragraphs="none")


def test_a_wrong_model_fails_when_the_component_is_added(tmp_path):
    with pytest.raises(rhetra.ModelError, match="no such model folder"):
        spacy.blank("en").add_pipe("rhetra", config={"model": str(tmp_path / "absent")})


def test_it_needs_no_import_and_works_in_spawned_processes(tmp_path):
    program = """
import multiprocessing, sys, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    nlp = spacy.blank("en")
    print("onnxruntime" in sys.modules)
    nlp.add_pipe("rhetra")
    for doc in nlp.pipe(["Yes.", "No."], n_process=2, batch_size=1):
        print(doc._.rhetra.tree.root.text)
"""
    (tmp_path / "program.py").write_text(program)
    done = subprocess.run([sys.executable, tmp_path / "program.py"], capture_output=True, text=True)
    assert done.stdout.split() == ["False", "Yes.", "No."], done.stderr
