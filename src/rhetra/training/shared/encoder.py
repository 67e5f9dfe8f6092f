"""The lower layers of a pretrained transformer, of which the top few are tuned."""

import math
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from rhetra.inference.windows import size_within
from rhetra.training.pretrained import layers_of, load_encoder, longest_input, run_layers
from rhetra.training.recipe import SharedRecipe


class Encoder(nn.Module):
    """Reads one window at a time, so there is no padding and no mask."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, recipe: SharedRecipe) -> None:
        super().__init__()
        pretrained = load_encoder(recipe.encoder)
        self.window = min(recipe.window, size_within(longest_input(pretrained)))
        layers = layers_of(pretrained)[: recipe.layers]
        share = len(layers) / recipe.layers  # a shallower encoder is divided in proportion
        frozen = int(recipe.frozen_layers * share)
        self.mixed = sorted({math.ceil(round(layer * share, 6)) for layer in recipe.mixed_layers})
        self.summary = f"the first {len(layers)} layers of `{recipe.encoder}`"
        self.width: int = pretrained.config.hidden_size
        self.embeddings = pretrained.embeddings.requires_grad_(False)
        self.frozen = nn.ModuleList(layers[:frozen]).requires_grad_(False)
        self.tuned = nn.ModuleList(layers[frozen:])
        self.register_buffer("mean", torch.zeros(self.width))
        self.register_buffer("deviation", torch.ones(self.width))

    def train(self, mode: bool = True) -> "Encoder":
        # Dropout inside the encoder makes a step on a CPU about 40% slower.
        return super().train(False)

    def fixed_weights(self) -> Iterable[Tensor]:
        return [*self.embeddings.parameters(), *self.frozen.parameters()]

    def lower(self, ids: Tensor) -> Tensor:
        """[tokens] to [tokens, width], by the frozen layers."""
        return run_layers(self.frozen, self.embeddings(input_ids=ids[None]))[0]

    def upper(self, states: Tensor) -> Tensor:
        """The frozen layers' output to the vectors that the heads read, [tokens, width]."""
        outputs = [states[None]]
        for layer in self.tuned:
            outputs.append(run_layers([layer], outputs[-1]))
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
