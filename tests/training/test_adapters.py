"""An encoder that is tuned through adapters."""

import numpy as np
import pytest
import torch

from rhetra.inference.loading import open_model
from rhetra.training.core.pretrained import load_encoder
from rhetra.training.multitask.adapters import AdaptedLinear
from rhetra.training.multitask.int8 import Int8Product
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


def test_int8_products_and_their_gradients_are_near_the_float_ones():
    torch.manual_seed(0)
    weight, bias, rows = torch.randn(96, 64), torch.randn(96), torch.randn(30, 64)
    rows[:, 5] += 200  # a dimension that is huge in every token
    rows[3] *= 0
    upstream = torch.randn(30, 96) * torch.logspace(-6, 0, 30)[:, None]
    results = []
    for multiply in (Int8Product(weight), lambda rows, bias: rows @ weight.T + bias):
        inputs = rows.clone().requires_grad_()
        outputs = multiply(inputs, bias)
        outputs.backward(upstream)
        results.append((outputs.detach(), inputs.grad))
    (outputs, gradient), (exact_outputs, exact_gradient) = results
    assert (outputs - exact_outputs).abs().median() < 0.02 * weight.size(1) ** 0.5
    assert ((gradient - exact_gradient).norm(dim=1) < 0.03 * exact_gradient.norm(dim=1)).all()
