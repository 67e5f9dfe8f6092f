from dataclasses import replace

import pytest
from support import CASES, linked, make

import rhetra
from rhetra import InputError
from rhetra.metrics.confidence import auroc, calibration_error, judge_nodes
from rhetra.metrics.report import f1_scores

GOLD = make(
    "abcd",
    [(0, 4, "NS", "causal-cause"), (0, 2, "NS", "mode-means"), (2, 4, "SN", "topic-question")],
)
GUESS = make(
    "abcd",
    [(0, 4, "NS", "causal-result", 0.9), (0, 3, "NS", "x", 0.2), (0, 2, "SN", "mode-means", 0.6)],
)


def tree_scores(gold, predicted, **options):
    report = rhetra.evaluate(gold, predicted, **options)
    return [
        round(f1, 1) for f1 in f1_scores(report, "span", "nuclearity", "relation", "full").values()
    ]


def test_original_parseval_by_hand():
    assert tree_scores(GOLD, GUESS) == [66.7, 33.3, 33.3, 0]
    assert tree_scores(GOLD, GUESS, labels="coarse") == [66.7, 33.3, 66.7, 33.3]


def test_rst_parseval_by_hand():
    # Five spans of six are shared. Only "ab" is a nucleus on both sides, and "c" a satellite.
    assert tree_scores(GOLD, GUESS, metric="rst") == [83.3, 33.3, 16.7, 16.7]


@pytest.mark.parametrize(
    ("metric", "average", "span"),
    [
        ("original", "micro", 85.7),
        ("original", "macro", 75),
        ("rst", "micro", 92.9),
        ("rst", "macro", 87.5),
    ],
)
def test_micro_and_macro(metric, average, span):
    gold, predicted = (rhetra.read(CASES / "micro-macro" / side) for side in ("gold", "pred"))
    report = rhetra.evaluate(gold, predicted, metric=metric, average=average)
    assert round(report.span.f1, 1) == span
    assert report.signature == report.span.signature
    assert (
        report.signature
        == f"parseval:{metric}|edus:gold|labels:fine|average:{average}|v:{rhetra.__version__}"
    )


def test_raw_text_is_scored_against_tokens_and_other_edus():
    gold = make(
        ["It rained ,", "so we left", "at once ."], [(0, 3, "SN", "Cause"), (1, 3, "NS", "manner")]
    )
    report = rhetra.evaluate(
        gold, make(["It rained,", "so we left at once."], [(0, 2, "SN", "cause")])
    )
    assert (report.full.precision, report.full.recall) == (100, 50)
    assert report.segmentation.f1 == 80
    assert "edus:predicted" in report.signature


def test_a_list_scores_as_its_right_branching_chain():
    chain = make("abc", [(0, 3, "NN", "list"), (1, 3, "NN", "list")])
    assert tree_scores(make("abc", [(0, 3, "NN", "list")]), chain) == [100] * 4


@pytest.mark.parametrize("metric", ["original", "rst"])
def test_the_node_that_joins_roots_is_not_scored(metric):
    def loose(relation):
        return make("abcd", [(0, 4, "NN", None, None, True), (2, 4, "NS", relation)])

    assert tree_scores(loose("r"), loose("s"), metric=metric)[3] == (
        0 if metric == "original" else 50
    )


def test_one_leaf_and_blank_documents_are_accepted():
    documents = [make(["Alone."], [], id="leaf"), make([], id="blank")]
    assert tree_scores(documents, documents) == [100] * 4
    assert tree_scores([*documents, GOLD], [*documents, GUESS], average="macro")[0] == 66.7


def test_links_and_exact_chains():
    report = rhetra.evaluate(
        linked("abcde", [(0, 1), (1, 2), (3, 4)]), linked("abcde", [(0, 1), (3, 4)])
    )
    assert (report.link.f1, report.chain.f1, report.full, report.segmentation) == (
        80,
        50,
        None,
        None,
    )
    assert report.signature.startswith("chains:exact|sentences:gold")


def test_documents_pair_by_id_and_otherwise_by_text():
    other = make("xy", [(0, 2, "NS", "r")], id="other")
    assert tree_scores([GOLD, other], [other, replace(GOLD, id=None)]) == [100] * 4


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([GOLD], "no prediction for 'other'"),
        ([GOLD, make("xy", id="other")], "'other' has no tree"),
        (
            [GOLD, make("xz", id="other")],
            "at gold's character 2: gold has 'x y' and the prediction 'x z'",
        ),
        ([GOLD, make("xy", id="other"), make("q", id="extra")], "no gold document for 'extra'"),
        (["a b c d"], "found a str"),
    ],
)
def test_nothing_unmatched_improves_a_score_quietly(predicted, message):
    with pytest.raises(InputError, match=message):
        rhetra.evaluate([GOLD, make("xy", [(0, 2, "NS", "r")], id="other")], predicted)


def corpus(right, size=40):
    return [
        make([f"a{n}", "b"], [(0, 2, "NS", "r" if n in right else "s")], id=str(n))
        for n in range(size)
    ]


def test_an_interval_is_about_as_wide_as_the_binomials():
    score = rhetra.evaluate(corpus(range(100), 100), corpus(range(50), 100)).full
    assert score.interval() == pytest.approx((40.2, 59.8), abs=1.5)
    assert score.interval() == score.interval()


def test_the_paired_test_agrees_with_the_sign_test():
    better, worse = (rhetra.evaluate(corpus(range(40)), corpus(range(n))).full for n in (25, 20))
    comparison = rhetra.compare(better, worse, samples=4000)
    assert comparison.difference == 12.5
    assert comparison.p_value == pytest.approx(2 / 2**5, abs=0.015)
    assert 0 < comparison.interval[0] < 12.5 < comparison.interval[1]
    assert rhetra.compare(better, better, samples=50).p_value == 1
    with pytest.raises(InputError, match="same gold documents"):
        rhetra.compare(better, rhetra.evaluate(GOLD, GUESS).full)


def test_confidence_measures_by_hand():
    assert judge_nodes(make("abcd", [(0, 4, "NN", "x"), (0, 2, "SN", "mode-means")]), GUESS) == [
        (0.9, False),
        (0.2, False),
        (0.6, True),
    ]
    nodes = [(0.95, True), (0.95, False), (0.25, True), (0.15, False)]
    assert auroc(nodes) == (0.5 + 1 + 0 + 1) / 4
    assert calibration_error(nodes) == pytest.approx((0.9 + 0.75 + 0.15) / 4)
