"""The lower layers of a pretrained transformer, of which the top few are tuned."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel
from transformers.utils import logging

from rhetra.errors import ModelError


class Encoder(nn.Module):
    """Reads one window at a time, so there is no padding and no mask."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, name: str, layers: int, frozen: int, mixed: Sequence[int]) -> None:
        super().__init__()
        pretrained = _load_pretrained(name, layers)
        self.width: int = pretrained.config.hidden_size
        self.attention_heads: int = pretrained.config.num_attention_heads
        self.embeddings = pretrained.embeddings.requires_grad_(False)
        self.frozen = nn.ModuleList(pretrained.encoder.layer[:frozen]).requires_grad_(False)
        self.tuned = nn.ModuleList(pretrained.encoder.layer[frozen:])
        self.mixed = tuple(mixed)
        self.register_buffer("mean", torch.zeros(self.width))
        self.register_buffer("deviation", torch.ones(self.width))

    def train(self, mode: bool = True) -> "Encoder":
        # Dropout inside the encoder makes a step on a CPU about 40% slower.
        return super().train(False)

    def lower(self, ids: Tensor) -> Tensor:
        """[tokens] to [tokens, width], by the frozen layers."""
        states: Tensor = self.embeddings(input_ids=ids[None])
        for layer in self.frozen:
            states = _run(layer, states)
        return states[0]

    def upper(self, states: Tensor) -> Tensor:
        """The frozen layers' output to the vectors that the heads read, [tokens, width]."""
        outputs = [states[None]]
        for layer in self.tuned:
            outputs.append(_run(layer, outputs[-1]))
        mix = torch.stack([outputs[layer - len(self.frozen)][0] for layer in self.mixed]).mean(0)
        return (mix - self.mean) / self.deviation

    @torch.no_grad()
    def standardise(self, samples: Sequence[Tensor]) -> None:
        """Scale the vectors, from some of the frozen layers' outputs, to mean 0 and deviation 1."""
        vectors = torch.cat([self.upper(states) for states in samples]) * self.deviation + self.mean
        deviation = vectors.std(0)
        self.mean.copy_(vectors.mean(0))
        # Some encoders have constant dimensions, which dividing would turn into noise.
        self.deviation.copy_(deviation.clamp(min=deviation.median().item() / 2))


def _run(layer: nn.Module, states: Tensor) -> Tensor:
    output: Tensor | tuple[Tensor, ...] = layer(states)
    return output[0] if isinstance(output, tuple) else output


def _load_pretrained(name: str, layers: int) -> Any:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # the layers that we leave out would be reported as unused
    logging.disable_progress_bar()
    try:
        model = AutoModel.from_pretrained(name, add_pooling_layer=False, use_safetensors=True)
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(
            f"The encoder {name!r} cannot be loaded ({str(error).splitlines()[0]}); give the hub "
            "id or the folder of a BERT- or RoBERTa-family model with safetensors weights."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
    if len(model.encoder.layer) < layers:
        raise ModelError(
            f"The encoder {name!r} has {len(model.encoder.layer)} layers, but the recipe asks "
            f"for {layers}; lower `layers`, `frozen_layers` and `mixed_layers`."
        )
    model.encoder.layer = model.encoder.layer[:layers]
    return model.eval()
