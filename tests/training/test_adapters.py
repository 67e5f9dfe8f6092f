"""An encoder that is tuned through adapters."""

import numpy as np
import pytest
import torch

from rhetra.inference.loading import open_model
from rhetra.training.core.pretrained import load_encoder
from rhetra.training.multitask.adapters import AdaptedLinear
from rhetra.training.runs.folder import open_run

pytestmark = pytest.mark.heavy


def test_the_matrices_stay_and_their_adapters_learn(adapted_model, tiny_inputs):
    (layer,) = open_run(adapted_model.run).learner.network.encoder.tuned
    public = load_encoder(str(tiny_inputs.encoder)).encoder.layer[1]
    assert torch.equal(layer.output.dense.weight, public.output.dense.weight)
    adapters = [part for part in layer.modules() if isinstance(part, AdaptedLinear)]
    assert len(adapters) == 6
    assert all(adapter.up.abs().max() > 0.01 for adapter in adapters)


def test_the_export_holds_what_the_adapters_learned(adapted_model):
    ids = np.random.default_rng(0).integers(4, 280, size=40)
    network = open_run(adapted_model.run).learner.network
    exported = open_model(adapted_model.folder).network.encode(ids)[0]

    def distance():
        return np.sqrt(np.mean((network.encode(ids)[0] - exported) ** 2)) / exported.std()

    assert distance() < 0.06
    for part in network.modules():
        if isinstance(part, AdaptedLinear):
            torch.nn.init.zeros_(part.up)
    assert distance() > 0.2
