import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CORPORA, linked, make, needs_corpora

import rhetra
from rhetra import InputError, Link, RhetraWarning
from rhetra.annotation.agreement.report import agree
from rhetra.annotation.agreement.voting import cohen_kappa

SENTENCES = ["One.", "Two.", "Three.", "Four."]


def chosen(*targets, id="text", sentences=SENTENCES):
    """The targets of the first sentences, as in a .tsv."""
    return linked(sentences, [pair for pair in enumerate(targets) if pair[1] != -1], id=id)


def test_the_papers_example_gives_its_confidence():
    result = agree([chosen(2), chosen(1), chosen(2)], machine=chosen(1))
    assert result.merged[0].links == (Link(0, 2, 0.5714),)
    assert result.mean_confidence == pytest.approx((2 / 3.5 + 3) / 4, abs=1e-4)
    assert result.machine_kept == 0
    assert [each.machine_kept for each in result.annotators.values()] == [0, 1, 0]


def test_no_link_is_a_vote():
    assert agree([chosen(-1), chosen(1), chosen(-1)], machine=chosen(1)).merged[0].links == ()


def test_a_tie_goes_to_the_nearest_link_unless_the_machine_breaks_it():
    people = [chosen(3, -1), chosen(2, 3)]
    result = agree(people)
    assert (result.merged[0].links, result.ties) == ((Link(0, 2, 0.5), Link(1, 3, 0.5)), 2)
    result = agree(people, machine=chosen(3, -1))
    assert (result.merged[0].links, result.ties) == ((Link(0, 3, 0.6),), 0)


@pytest.mark.parametrize(("least", "sources"), [(0.57, [0, 1]), (0.58, [1]), (1, [1])])
def test_filtering_drops_links_and_leaves_the_mean_confidence(least, sources):
    people, machine = [chosen(2, 3), chosen(1, 3), chosen(2, 3)], chosen(1, 3)
    result = agree(people, machine=machine, min_confidence=least)
    assert [link.source for link in result.merged[0].links] == sources
    assert result.filtered == 2 - len(sources)
    assert result.mean_confidence == agree(people, machine=machine).mean_confidence


def test_kappa_and_f1_are_means_over_pairs():
    result = agree({"a": chosen(1, 2, -1), "b": chosen(1, 2, -1), "c": chosen(1, 3, -1)})
    # a and c agree on 3 of 4, and by chance on (2 × 1 + 2 × 2) / 16: kappa is 0.6.
    assert [pair.kappa for pair in result.pairs] == pytest.approx([1, 0.6, 0.6])
    assert result.kappa == pytest.approx(2.2 / 3)
    assert result.annotators["a"].f1 == {"link": 75, "chain": 50}
    assert result.annotators["c"].f1 == {"link": 50, "chain": 0}
    assert result.machine_kept is None


def test_kappa_on_a_textbook_table_and_where_it_is_undefined():
    first = [1] * 25 + [None] * 25
    second = [1] * 20 + [None] * 5 + [1] * 10 + [None] * 15
    assert cohen_kappa(first, second) == pytest.approx(0.4)
    assert agree([chosen(), chosen()]).kappa is None


TARGETS = st.tuples(*(st.sampled_from([-1, *range(source + 1, 4)]) for source in range(3)))


@given(st.lists(TARGETS, min_size=2, max_size=5), TARGETS)
def test_the_vote_ignores_order_and_follows_any_majority(people, machine):
    documents = [chosen(*targets) for targets in people]
    result, turned = (agree(d, machine=chosen(*machine)) for d in (documents, documents[::-1]))
    assert result.merged == turned.merged
    assert result.kappa == pytest.approx(turned.kappa)
    won = {link.source: link.target for link in result.merged[0].links}
    for source, votes in enumerate(zip(*people, strict=True)):
        for target in votes:
            if 2 * votes.count(target) > len(votes):
                assert won.get(source, -1) == target


def test_documents_are_matched_by_text_and_judged_by_those_who_have_them():
    other = ["Five.", "Six."]
    first = [chosen(1), chosen(1, id="more", sentences=other)]
    second = [chosen(-1, id="renamed", sentences=other), chosen(1)]
    with pytest.warns(RhetraWarning, match="Nothing from c for 1 of the 2 documents"):
        result = agree({"a": first, "b": second, "c": chosen(2)})
    assert [(d.id, d.links) for d in result.merged] == [
        ("text", (Link(0, 1, 0.6667),)),
        ("more", (Link(0, 1, 0.5),)),
    ]
    assert [pair.documents for pair in result.pairs] == [2, 1, 1]


def test_ids_tell_equal_texts_apart():
    documents = [chosen(1, id="x"), chosen(2, id="y")]
    assert agree([documents, documents[::-1]]).f1["link"] == 100


def test_a_document_that_one_person_has_is_kept_but_flatters_no_figure():
    alone = chosen(1, id="alone", sentences=["Five.", "Six."])
    with pytest.warns(RhetraWarning, match="'alone'"):
        result = agree([[chosen(1), alone], [chosen(2)]])
    assert len(result.merged) == 2
    assert result.mean_confidence == agree([chosen(1), chosen(2)]).mean_confidence


@pytest.mark.parametrize(
    ("second", "options", "message"),
    [
        (chosen(sentences=["One.", "Too."]), {}, r"1 has 'One\. Two.*2 has 'One\. Too"),
        (chosen(id="x", sentences=["One."]), {}, "differ in more than white space"),
        (chosen(sentences=["One. Two.", "Three.", "Four."]), {}, "Sentence 0 of 'text'"),
        (make(SENTENCES, id="text"), {}, "no layer in common"),
        ([], {}, "no document|in common"),
        (chosen(), {"machine": chosen(id="x", sentences=["Five."])}, "The machine"),
        (chosen(), {"min_confidence": 57}, "give 0 to 1"),
        ("b.tsv", {}, "use rhetra.read"),
    ],
)
def test_what_cannot_be_compared_is_an_error(second, options, message):
    with pytest.raises(InputError, match=message):
        agree([chosen(1), second], **options)


def trees():
    edus = ["a", "b", "c"]
    first = make(edus, [(0, 3, "NS", "causal-cause"), (1, 3, "NN", "joint-list")])
    return first, make(edus, [(0, 3, "NS", "causal-result"), (0, 2, "NN", "joint-list")])


def test_trees_get_parseval_and_no_vote():
    result = agree(trees())
    assert (result.f1["span"], result.f1["full"], result.kappa, result.merged) == (50, 0, None, ())
    assert agree(trees(), labels="coarse").f1["full"] == 50


def test_a_merged_document_keeps_a_tree_only_if_it_is_everyones():
    first, second = (replace(d, sentences=d.edus, links=()) for d in trees())
    assert agree([first, first]).merged[0].tree == first.tree
    assert agree([first, second]).merged[0].tree is None


@needs_corpora
def test_the_chinese_treebanks_two_annotations(command):
    folder = CORPORA / "treebanks" / "gcdt" / "rs3"
    done = command("agree", folder / "test", folder / "double", "--labels", "coarse", "--json")
    f1 = json.loads(done.out)["f1"]
    assert [round(value, 1) for value in f1.values()] == [100, 84.3, 66.1, 57.8, 56.1]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, target in {"a.tsv": 2, "b.jsonl": 1, "c.json": 2, "m.tsv": 1}.items():
        rhetra.write(chosen(target, 3), name)
    for name, tree in zip(("t.rs3", "u.dis"), trees(), strict=True):
        rhetra.write(tree, name)


def test_the_command_votes_on_files_of_any_format(command, files):
    call = ("agree", "a.tsv", "b.jsonl", "c.json", "--machine", "m.tsv")
    done = command(*call, "-o", "merged.jsonl")
    assert done.status == 0
    assert rhetra.read("merged.jsonl")[0].links == (Link(0, 2, 0.5714), Link(1, 3, 1.0))
    assert "a and b" in done.out
    assert "50.0%" in done.out
    table = json.loads(command(*call, "--min-confidence", 0.6, "--json").out)
    assert (table["links"], table["filtered"], table["machine_kept"]) == (1, 1, 0.5)
    assert table["annotators"]["b"]["f1"]["link"] == 50


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("a.tsv", 2, "for each annotator"),
        ("a.tsv ./a.tsv", 2, "twice"),
        ("a.tsv b.jsonl -o b.jsonl", 2, "would be overwritten"),
        ("a.tsv b.jsonl --machine m.tsv -o m.tsv", 2, "would be overwritten"),
        ("a.tsv b.jsonl -o out.rs3", 2, ".jsonl"),
        ("t.rs3 u.dis -o out.jsonl", 2, "trees are not merged"),
        ("a.tsv gone.tsv", 1, "gone.tsv: no such file"),
        ("gone.db", 1, "gone.db: no such file"),
    ],
)
def test_wrong_calls(command, files, arguments, status, message):
    done = command("agree", *arguments.split())
    assert (done.status, done.out) == (status, "")
    assert message in done.err
