"""The keys that keep BERT from learning a small treebank by heart."""

import pytest
import tiny
import torch

from rhetra.errors import InputError
from rhetra.training.core.loop import train_stage
from rhetra.training.core.objectives import TrainingData
from rhetra.training.core.pretrained import layers_of
from rhetra.training.papers.folders import build_model
from rhetra.training.papers.marked_encoder import MarkedEncoder
from rhetra.training.recipes.files import load_recipe
from rhetra.training.recipes.keys import BertSettings

pytestmark = pytest.mark.heavy

START, END, MASK = 2, 3, 4
UNITS = ["we fixed", "the gate", "old", "gate " * 9] * 10


def encoder_in(folder, family="bert", mask="[MASK]", **keys):
    tiny.save_bert(folder, family, extra_marks=[mask])
    settings = BertSettings(encoder=str(folder), window=24, **keys)
    return MarkedEncoder(settings, {}, alternate=True)


def watch(encoder):
    """A list that gets the token ids and the segment ids of each window that BERT reads."""
    windows = []

    def record(_module, _arguments, inputs):
        windows.append([inputs[name][0].tolist() for name in ("input_ids", "token_type_ids")])

    encoder.bert.embeddings.register_forward_pre_hook(record, with_kwargs=True)
    return windows


def read(encoder):
    windows = watch(encoder)
    encoder(UNITS)
    return windows[:]


def token_ids(windows):
    return [token for ids, _ in windows for token in ids]


@pytest.mark.parametrize("mask", ["[MASK]", "<mask>"])
def test_masking_hides_its_share_of_the_words_and_no_mark(mask, tmp_path):
    encoder = encoder_in(tmp_path, mask=mask, masking=0.3)
    plain, masked = token_ids(read(encoder.eval())), token_ids(read(encoder.train()))
    changes = [(old, new) for old, new in zip(plain, masked, strict=True) if old != new]
    assert {new for _, new in changes} == {MASK}
    assert not {old for old, _ in changes} & {START, END}
    assert 0.2 < len(changes) / (len(plain) - 2 * len(UNITS)) < 0.4


def test_shifted_windows_differ_at_each_reading_and_still_hold_whole_units(tmp_path):
    encoder = encoder_in(tmp_path, shift_windows=True)
    plain = token_ids(read(encoder.eval()))
    readings = [read(encoder.train()) for _ in range(12)]
    for windows in readings:
        assert token_ids(windows) == plain
        assert all((ids[0], ids[-1]) == (START, END) and len(ids) <= 24 for ids, _ in windows)
    firsts = [windows[0] for windows in readings]
    assert len({len(ids) for ids, _ in firsts}) > 1
    assert {segments[0] for _, segments in firsts} == {0, 1}


def test_a_first_unit_may_be_longer_than_a_shifted_first_window(tmp_path):
    assert encoder_in(tmp_path).tokenize(["gate " * 9, "old"], first_window=6).windows == [11, 3]


def test_parsing_reads_the_text_as_it_is(tmp_path):
    varied = encoder_in(tmp_path, masking=0.5, shift_windows=True)
    torch.testing.assert_close(varied.eval()(UNITS), encoder_in(tmp_path).eval()(UNITS))


@pytest.mark.parametrize("keys", [{"masking": 0.5}, {"shift_windows": True}])
def test_readings_that_will_not_recur_are_not_cached(keys, tmp_path):
    encoder = encoder_in(tmp_path, frozen_layers=1, **keys).train()
    encoder.prepare_training(tmp_path / "cache")
    encoder(UNITS)
    assert not (tmp_path / "cache").exists()


def test_masking_needs_a_mask_token_and_a_share(tmp_path):
    with pytest.raises(InputError, match="no mask token; set masking to 0"):
        encoder_in(tmp_path, mask="[OTHER]", masking=0.1)
    with pytest.raises(InputError, match="masking is 10, but must be from 0 to 1"):
        load_recipe("koto-transformer", ["masking=10"])


@pytest.mark.parametrize("family", ["bert", "distilbert"])
def test_attention_can_go_without_dropout_while_the_states_keep_theirs(family, tmp_path):
    def dropouts(**keys):
        modules = layers_of(encoder_in(tmp_path, family, **keys).bert)[1].named_modules()
        return {name: m.p for name, m in modules if isinstance(m, torch.nn.Dropout)}

    on_attention = {"bert": "attention.self.dropout", "distilbert": "attention.dropout"}[family]
    assert set(dropouts().values()) == {0.1}
    assert dropouts(drop_attention=False) == dropouts() | {on_attention: 0}


@pytest.mark.parametrize("name", ["koto-transformer", "edtc-bilinear"])
@pytest.mark.parametrize(
    ("by_layer", "rates"), [("true", [0.125, 0.25, 0.5]), ("false", [0.5] * 3)]
)
def test_lower_layers_learn_more_slowly_only_when_asked(name, by_layer, rates, tmp_path):
    tiny.save_bert(tmp_path)
    changes = [f"encoder={tmp_path}", f"rates_by_layer={by_layer}"]
    recipe = load_recipe(name, [*changes, "encoder_rate=0.5", "layer_decay=0.5"])
    model = build_model(recipe, {}, tiny.treebank(2, 0))
    groups = model.task(recipe.stages[0]).groups
    rate_of = {module: group.rate for group in groups for module in group.module.modules()}
    bert = getattr(model.encoder, "marked", model.encoder).bert
    assert [rate_of[part] for part in (bert.embeddings, *layers_of(bert))] == rates


def test_the_cpu_recipe_trains_on_masked_text_and_scores_on_plain_text(tmp_path):
    tiny.save_bert(tmp_path, extra_marks=["[MASK]"])
    changes = [f"encoder={tmp_path}", "epochs=1", "masking=1", "feed_forward_width=16"]
    recipe, documents = load_recipe("koto-transformer-cpu", changes), tiny.treebank(1, 0)
    model, (stage,) = build_model(recipe, {}, documents).eval(), recipe.stages
    windows, read_by_step = watch(model.encoder.marked), []

    def report(_step):
        read_by_step.append(set(token_ids(windows)))
        windows.clear()

    data = TrainingData(documents, documents)
    train_stage(stage, model.task(stage), data, seed=0, checkpoint=tmp_path / "c", report=report)
    in_training, in_scoring = read_by_step
    assert in_training == {START, END, MASK}
    assert in_scoring > {START, END}
    assert MASK not in in_scoring
