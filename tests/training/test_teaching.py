"""A student of another model, with another tokenizer."""

import random
from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch
from support import STORY

import rhetra
from rhetra.inference.arrays import ensemble_softmax
from rhetra.inference.onnx_network import ENCODER, FLOAT_ENCODER, Graph
from rhetra.inference.pipeline import Analysis
from rhetra.inference.tokens import tokenize
from rhetra.text.layout import find_blocks
from rhetra.training.core.objectives import TrainingData
from rhetra.training.core.pretrained import load_tokenizer
from rhetra.training.exporting.folder import export_run
from rhetra.training.multitask.casing import with_capitals
from rhetra.training.multitask.packed_embedding import PackedEmbedding
from rhetra.training.multitask.teacher import Teacher, TeacherEnsemble
from rhetra.training.recipes.files import load_recipe
from rhetra.training.runs.folder import start_run

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    tiny.save_bert(folder)
    return folder


@pytest.fixture(scope="module")
def recipe(bert, tiny_model):
    keys = [f"encoder={bert}", f"teacher={tiny_model.folder}", "language=en", "head_rate=3e-3"]
    whole = load_recipe("fast", [*keys, "tree_heads=1"])
    return replace(whole, stages=whole.stages[:1])


def one_document_with_every_label():
    return next(
        d for d in tiny.treebank(20, 0) if all(f" {word} " in d.text for word in tiny.CLAUSES)
    )


@pytest.fixture(scope="module")
def student(recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    texts = [rhetra.Document(text=document.text) for document in tiny.treebank(40, 5)]
    data = TrainingData([one_document_with_every_label(), *texts], tiny.treebank(3, 1))
    run = start_run(folder / "run", recipe, data)
    run.train(recipe.stages[0])
    export_run(run, folder / "model")
    return run.learner, folder / "model"


def test_a_student_learns_from_plain_texts(student):
    """Its one tree, seen twice, would teach it next to nothing."""
    gold = tiny.treebank(10, seed=2)
    report = rhetra.evaluate(gold, rhetra.load(student[1]).pipe(d.text for d in gold))
    assert report.segmentation.f1 > 95
    assert report.full.f1 > 80


@pytest.mark.parametrize("graph", [ENCODER, FLOAT_ENCODER])
def test_capitals_and_packed_embeddings_survive_the_export(student, graph):
    learner, folder = student
    outputs = []
    for text in ("we fixed the gate", "We fixed the GATE"):
        ids = np.array(learner.model.tokenizer.encode(text).ids)
        outputs.append(Graph(folder / graph)({"ids": ids})["vectors"])
        np.testing.assert_allclose(outputs[-1], learner.model.network.encode(ids)[0], atol=0.15)
    assert np.abs(outputs[0] - outputs[1]).max() > 0.3


def test_a_capitalised_word_keeps_its_piece(bert, tiny_inputs):
    uncased = load_tokenizer(str(bert))[0]
    tokenizer, pieces, cases = with_capitals(uncased)
    ids = tokenizer.encode("We fixed the GÀTE.").ids
    assert [pieces[i] for i in ids] == uncased.encode("we fixed the gate.").ids
    assert [cases[i] for i in ids] == [1, 0, 0, 2, 0]
    assert with_capitals(load_tokenizer(str(tiny_inputs.recipe.parent / "encoder"))[0]) is None


def test_packed_embeddings_stay_near_their_values_and_keep_outliers():
    weights = torch.randn(3000, 64, generator=torch.Generator().manual_seed(0))
    weights[7, 3] = 40
    packed = PackedEmbedding(weights)
    errors = (packed(torch.arange(3000)) - weights).norm(dim=1) / weights.norm(dim=1)
    assert (packed.codes.dtype, packed.codes.shape) == (torch.uint8, (3000, 32))
    assert errors.max() < 0.15
    assert errors[7] < 0.001


@pytest.fixture(scope="module")
def teachers(tmp_path_factory):
    """With different tokenizers, and different numbers of tree heads."""
    return [Teacher(name, tmp_path_factory.mktemp("cache")) for name in ("default", "fast")]


def test_two_teachers_have_one_vote_each_on_a_tree(teachers):
    document, together = TeacherEnsemble(teachers).parse(STORY)
    given = {"sentences": document.sentences, "edus": document.edus}
    alone = [Analysis(teacher.model, STORY, **given).tree_scorer() for teacher in teachers]
    cuts = np.array([(0, cut, len(document.edus)) for cut in range(1, len(document.edus))])
    for scores in ("splits", "labels"):
        both, first, second = (
            ensemble_softmax(getattr(s, scores)(cuts)) for s in (together, *alone)
        )
        assert np.abs(first - second).max() > 0.01
        np.testing.assert_allclose(both, (first + second) / 2, atol=1e-5)


def test_two_teachers_have_one_vote_each_on_a_token_that_both_have(teachers):
    document = TeacherEnsemble(teachers).parse(f"{STORY} Unsurprisingly, Zbigniew overslept.")[0]
    model, blocks = teachers[0].model, find_blocks(document.text)
    tokens = tokenize(model.tokenizer, document.text, blocks, model.settings.special_tokens.unknown)
    first, second = (teacher.token_targets(document, tokens) for teacher in teachers)
    expected = first.unit_probs.clone()
    expected[second.tokens] = (expected[second.tokens] + second.unit_probs) / 2
    assert len(second.tokens) < len(first.tokens) == len(tokens)
    torch.testing.assert_close(
        TeacherEnsemble(teachers).token_targets(document, tokens).unit_probs, expected
    )


def test_two_teachers_have_one_vote_each_on_links(teachers):
    document = TeacherEnsemble(teachers).parse(STORY)[0]
    first, second = (
        Analysis(teacher.model, STORY, sentences=document.sentences).link_probs()
        for teacher in teachers
    )
    choices = TeacherEnsemble(teachers).link_choices(document)
    assert np.abs(first - second).max() > 0.01
    np.testing.assert_allclose(choices[:, 1:], (first + second) / 2, atol=1e-5)
    np.testing.assert_allclose(choices.sum(1), 1, atol=1e-5)


@pytest.mark.parametrize("are_links_given", [True, False])
def test_links_teach_the_encoder_too(recipe, tmp_path, are_links_given):
    """They are the text's own, or else the teacher's."""
    stage = replace(recipe.stages[0], parts=["encoder", "units", "links"], imitation=0.0)
    (linked,) = tiny.link_corpus(1, 0)
    data = TrainingData([one_document_with_every_label(), linked], tiny.treebank(1, 1))
    learner = start_run(tmp_path, replace(recipe, stages=[stage]), data).learner
    document = linked if are_links_given else rhetra.Document(text=tiny.treebank(1, 5)[0].text)
    weights = learner.network.encoder.tuned[0].output.dense.weight
    with_links = learner.task(stage).objective
    gradients = [
        torch.autograd.grad(objective.loss(document, 0, random.Random(0)), weights)[0]
        for objective in (with_links, with_links, replace(with_links, link_heads=()))
    ]
    assert torch.equal(gradients[0], gradients[1])
    assert not torch.allclose(gradients[0], gradients[2])


def test_links_cannot_share_a_stage_that_has_no_teacher(recipe, tmp_path):
    stage = replace(recipe.stages[0], parts=["units", "links"], teacher_labels=False)
    data = TrainingData([one_document_with_every_label()], tiny.treebank(1, 1))
    with pytest.raises(rhetra.InputError, match="links can join those only with teacher_labels"):
        start_run(tmp_path, replace(recipe, stages=[stage]), data)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"teacher": ""}, "give --set teacher=MODEL"),
        ({"teacher": "default"}, "'default' has other labels .* --set teacher=MODEL"),
        ({"second_teacher": "fast"}, "'fast' has other labels .* --set second_teacher=MODEL"),
    ],
)
def test_a_missing_or_unfit_teacher_stops_the_run(recipe, tmp_path, keys, message):
    data = TrainingData([one_document_with_every_label()], tiny.treebank(1, 1))
    with pytest.raises(rhetra.InputError, match=message):
        start_run(tmp_path / "run", replace(recipe, **keys), data)


def test_a_plain_text_of_one_edu_has_nothing_to_teach_a_tree_head(recipe, tmp_path):
    stage, word = replace(recipe.stages[0], parts=["trees"]), rhetra.Document(text="We")
    data = TrainingData([one_document_with_every_label(), word], tiny.treebank(1, 1))
    run = start_run(tmp_path, replace(recipe, stages=[stage]), data)
    assert run.learner.task(stage).objective.loss(word, 0, random.Random(0)) == 0
    run.train(stage)
    assert run.unfinished() == []
