"""The papers' equations, against hand calculations and plainer code."""

import math
import random

import numpy as np
import pytest
import tiny
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from support import make

import rhetra
from rhetra.training.core.pretrained import layers_of
from rhetra.training.data.words import split_words
from rhetra.training.papers.bilinear import BilinearScorer
from rhetra.training.papers.folders import build_model
from rhetra.training.papers.koto_loss import split_loss
from rhetra.training.papers.koto_segmenter import SpanScorer, SpanTransformer
from rhetra.training.papers.marked_encoder import MarkedEncoder
from rhetra.training.papers.sequences import BiLstm, over_ranges
from rhetra.training.papers.word_vectors import WordEmbedding, build_vocabulary
from rhetra.training.recipes.files import load_recipe
from rhetra.training.recipes.keys import BertSettings, WordSettings

pytestmark = pytest.mark.heavy

ranges = st.lists(st.tuples(st.integers(0, 9), st.integers(1, 11)), min_size=1, max_size=8)


@pytest.mark.parametrize(
    ("form", "penalty", "weights", "divisor"),
    [
        ("authors", "none", (1, 1), 6),
        ("authors", "length", (1 + 4**0.35, 1 + 2**0.35), 6),
        ("authors", "depth", (1 + 2**0.35, 2), 6),
        ("printed", "none", (1, 1), 2),
        ("printed", "length", (1 + 3**0.35, 2), 2),
        ("balanced", "none", (1, 1), 6),
        ("balanced", "depth", (1 + 2**0.35, 2), 4 * (1 + 2**0.35) + 2 * 2),
    ],
)
def test_the_split_loss_by_hand(form, penalty, weights, divisor):
    probabilities = torch.tensor([0.2, 0.5, 0.1, 0.3, 0.8, 0.4])
    whole = -math.log(0.8 * 0.5 * 0.9 * 0.7)  # four EDUs, split after the second
    half = -math.log(0.8 * 0.6)
    recipe = load_recipe("koto-lstm", [f"penalty={penalty}", f"split_loss={form}"])
    loss = split_loss(probabilities.logit(), [(0, 2, 4), (0, 1, 2)], recipe)
    assert loss.item() == pytest.approx((weights[0] * whole + weights[1] * half) / divisor)


def small_parser(document, *changes):
    sizes = ["lstm_width=8", "segmenter_width=4", "dropout=0"]
    recipe = load_recipe("koto-lstm", [*sizes, *changes])
    torch.manual_seed(0)
    model = build_model(recipe, {}, [document])
    return model, model.task(recipe.stages[0]).objective


def test_the_whole_loss_of_a_parser_that_knows_nothing():
    document = make("abc", [(0, 3, "NS", "r"), (1, 3, "NN", "s")])
    model, objective = small_parser(document, "split_weight=1.2", "label_weight=0.6")
    for parameter in model.segmenter.parameters():
        torch.nn.init.zeros_(parameter)
    splits = ((1 + 3**0.35) * 3 + (1 + 2**0.35) * 2) * math.log(2) / 5
    loss = objective.loss(document, 0, random.Random(0))
    assert loss.item() == pytest.approx(1.2 * splits + 0.6 * math.log(2))


def test_the_loss_with_alpha_zero_is_the_static_oracles():
    (document,) = tiny.treebank(1, 0)

    def loss(alpha, progress):
        _, objective = small_parser(document, f"oracle_alpha={alpha}")
        return objective.loss(document, progress, random.Random(0)).item()

    assert loss(0, progress=1) == loss(1, progress=0) != loss(1, progress=1)


def test_parsing_is_the_papers_greedy_queue_however_long_the_span():
    document = make([f"w{i % 7}" for i in range(50)], [(i, 50, "NS", "r") for i in range(49)])
    model, _ = small_parser(document)
    scorer = SpanScorer(model.segmenter, model.encoder(model.describe(document)))
    queue, spans = [(0, 50)], set()
    while queue:
        first, stop = queue.pop()
        spans.add(range(first, stop))
        if stop - first > 1:
            (cut,) = scorer.best_cuts([(first, stop)])
            queue += [(first, cut), (cut, stop)]
    assert {node.edus for node in model.annotate(document).tree.walk()} == spans


def test_the_paragraph_feature_marks_last_edus_and_can_be_turned_off():
    document = next(d for d in tiny.treebank(9, 0) if len(d.edus) == 6)
    assert small_parser(document)[0].describe(document).ends_paragraph == [0, 0, 0, 1, 0, 1]
    assert not any(small_parser(document, "paragraphs=false")[0].describe(document).ends_paragraph)


@settings(max_examples=15)
@given(ranges)
def test_batched_spans_equal_each_span_alone(sizes):
    torch.manual_seed(0)
    spans, rows = [(first, first + size) for first, size in sizes], torch.randn(20, 8)
    ours, theirs = BiLstm(8, 3), torch.nn.LSTM(8, 3, bidirectional=True)
    backwards = {f"{name}_reverse": w for name, w in ours.backwards.state_dict().items()}
    theirs.load_state_dict(ours.forwards.state_dict() | backwards)
    alone = torch.cat([theirs(rows[first:stop])[0] for first, stop in spans])
    torch.testing.assert_close(over_ranges(ours, rows, spans), alone)
    transformer = SpanTransformer(8, load_recipe("koto-transformer", ["dropout=0"]))
    alone = torch.cat([over_ranges(transformer, rows, [span]) for span in spans])
    torch.testing.assert_close(over_ranges(transformer, rows, spans), alone)


def test_units_are_marked_alternate_and_fill_partial_documents(tmp_path):
    tiny.save_bert(tmp_path)
    encoder = MarkedEncoder(
        BertSettings(encoder=str(tmp_path), window=8), {}, alternate=True
    ).eval()
    units = ["we fixed", "the gate", "old", "gate " * 9]
    rows, places, windows = encoder.tokenize(units)
    assert (places, windows) == ([(0, 4), (4, 8), (8, 11), (11, 19)], [8, 3, 8])
    assert [(rows[first][0], rows[stop - 1][0]) for first, stop in places] == [(2, 3)] * 4
    assert [segment for _, segment in rows] == [0] * 4 + [1] * 4 + [0] * 3 + [1] * 8
    ids, segments = torch.tensor(rows[:8]).T[:, None]
    states = encoder.bert(input_ids=ids, token_type_ids=segments).last_hidden_state[0]
    torch.testing.assert_close(encoder(units)[:2], states[[0, 4]])
    settings = BertSettings(encoder=str(tmp_path), window=8, pooling="mean")
    averaging = MarkedEncoder(settings, {}, alternate=True).eval()
    torch.testing.assert_close(averaging(units)[:2], states.view(2, 4, -1).mean(1))


@pytest.mark.parametrize("pooling", ["cls", "mean"])
def test_bfloat16_is_for_training_alone_and_changes_little(pooling, tmp_path):
    tiny.save_bert(tmp_path)
    documents = tiny.treebank(1, 0)
    changes = [f"encoder={tmp_path}", f"pooling={pooling}", "standardise=false", "window=24"]
    changes += ["bfloat16=true", "dropout=0", "encoder_dropout=0", "feed_forward_width=16"]
    recipe = load_recipe("koto-transformer", changes)
    model = build_model(recipe, {}, documents).train()
    objective, words = model.task(recipe.stages[0]).objective, model.encoder.marked.bert.embeddings

    def gradient():
        model.zero_grad()
        objective.loss(documents[0], 0, random.Random(0)).backward()
        return words.word_embeddings.weight.grad.clone()

    exact = gradient()
    model.prepare_training(tmp_path / "cache")
    assert 1e-4 < (gradient() - exact).norm() / exact.norm() < 0.2


@pytest.mark.parametrize("family", ["bert", "distilbert"])
def test_frozen_layers_read_a_text_once_and_change_no_vector(family, tmp_path):
    tiny.save_bert(tmp_path, family)
    settings = {"encoder": str(tmp_path), "window": 8, "encoder_dropout": 0}
    whole, frozen = (
        MarkedEncoder(BertSettings(**settings, frozen_layers=count), {}, alternate=True).train()
        for count in (0, 1)
    )
    frozen.prepare_training(tmp_path / "cache")
    readings, units = [], ["we fixed", "the gate", "old"]
    frozen.bert.embeddings.register_forward_hook(lambda *_: readings.append(1))
    for _ in range(2):
        torch.testing.assert_close(frozen(units), whole(units), atol=0.01, rtol=0)
    assert len(readings) == 2  # one for each partial document


@pytest.mark.parametrize("family", ["bert", "distilbert"])
def test_an_encoder_cut_short_opens_again_as_short(family, tmp_path):
    tiny.save_bert(tmp_path, family)
    settings, inventory = BertSettings(encoder=str(tmp_path), window=8, layers=1), {}
    first, again = (MarkedEncoder(settings, inventory, alternate=True).eval() for _ in range(2))
    again.load_state_dict(first.state_dict())
    assert len(layers_of(again.bert)) == 1
    torch.testing.assert_close(again(["we fixed"]), first(["we fixed"]))


@pytest.mark.parametrize("standardise", [True, False])
def test_standardising_hides_what_all_of_a_documents_edus_share(standardise, tmp_path):
    tiny.save_bert(tmp_path)
    documents = tiny.treebank(2, 0)
    changes = [f"encoder={tmp_path}", f"standardise={str(standardise).lower()}"]
    model = build_model(load_recipe("koto-transformer", changes), {}, documents).eval()
    edus = model.describe(documents[0])
    plain = model.encoder(edus)
    model.encoder.marked.register_forward_hook(lambda _, __, vectors: vectors + 1)
    assert torch.allclose(model.encoder(edus), plain, atol=1e-3) == standardise


def test_the_bilinear_scores_by_hand():
    scorer = BilinearScorer(width=1, dropout=0)
    weights = {"source.weight": [[2]], "source.bias": [1], "between.weight": [[3]]}
    weights |= {"target.weight": [[-1]], "target.bias": [5]}
    scorer.load_state_dict({name: torch.tensor(weight) for name, weight in weights.items()})
    scores = scorer(torch.tensor([[1.0], [2.0]])).tolist()
    assert scores == [[-math.inf, 3 * 3 * 3, 3 * 3 * 5], [-math.inf, -math.inf, 5 * 3 * 5]]


def test_the_bilinear_scorer_can_be_told_distances():
    scorer = BilinearScorer(width=1, dropout=0, distance=True)
    for parameter in scorer.parameters():
        parameter.data.zero_()
    scorer.by_distance.bias.data = torch.arange(9.0)
    first, second, *_ = scorer(torch.ones(11, 1)).tolist()
    assert first == [-math.inf, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8, 0]
    assert second == [-math.inf, -math.inf, 1, 2, 3, 4, 5, 6, 7, 8, 8, 0]


def test_words_are_split_as_in_treebanks():
    words = split_words("She didn’t pay $1,200.50 -- the U.S. firm's well-known 车门...")
    assert (
        " ".join(words) == "She did n't pay $ 1,200.50 -- the U.S. firm 's well - known 车 门 ..."
    )


@given(st.text().filter(str.strip))
def test_any_unit_has_a_word(text):
    assert split_words(text.strip())


@pytest.mark.parametrize("heading", ["", "4 2\r\n"])
def test_vectors_from_a_file_are_kept_for_its_first_words_and_the_treebanks(tmp_path, heading):
    path = tmp_path / "glove.txt"
    path.write_text(heading + "the 1 -1\nrare 9 9\nGate 2 0\n. . . 3 3\n1999 0 4\n")
    chosen = WordSettings(vectors=str(path), vector_words=1)
    embedding = WordEmbedding(chosen, build_vocabulary(chosen, ["gate", "2024"]))
    vectors = embedding(["The", "gate", "1066", "rare"])
    assert not vectors.requires_grad
    np.testing.assert_allclose(vectors / vectors[0, 0], [[1, -1], [2, 0], [0, 4], [0, 0]], 1e-6)
    path.write_text("the 1 -1\ngate 2\n")
    with pytest.raises(rhetra.FormatError, match=r"glove\.txt, line 2"):
        build_vocabulary(chosen, ["gate"])
