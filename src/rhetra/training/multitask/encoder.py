"""The lower layers of a pretrained transformer, of which the top few are tuned."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from rhetra.inference.windows import size_within
from rhetra.training.core.pretrained import (
    layers_of,
    load_encoder,
    load_tokenizer,
    longest_input,
    replace_modules,
    run_layers,
    run_windows,
    set_dropout,
)
from rhetra.training.multitask.adapters import AdaptedLinear
from rhetra.training.multitask.casing import CasedEmbeddings, with_capitals
from rhetra.training.multitask.int8 import Int8Linear
from rhetra.training.multitask.packed_embedding import PackedEmbedding
from rhetra.training.multitask.pruning import add_gates, remove_gates
from rhetra.training.recipes.keys import MultitaskRecipe


class Encoder(nn.Module):
    """Windows are never padded, so there is no mask."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, recipe: MultitaskRecipe) -> None:
        super().__init__()
        pretrained = load_encoder(recipe.encoder)
        self.window = min(recipe.window, size_within(longest_input(pretrained)))
        layers = layers_of(pretrained)[: recipe.layers]
        share = len(layers) / recipe.layers  # a shallower encoder is divided in proportion
        frozen = int(recipe.frozen_layers * share)
        self.mixed = sorted({math.ceil(round(layer * share, 6)) for layer in recipe.mixed_layers})
        self.summary = f"the first {len(layers)} layers of `{recipe.encoder}`"
        if recipe.is_pruned:
            self.summary += ", pruned"
        self.width: int = pretrained.config.hidden_size
        self.tokenizer, self.special_tokens = load_tokenizer(recipe.encoder)
        if recipe.packed_embeddings:
            words = pretrained.embeddings.word_embeddings
            pretrained.embeddings.word_embeddings = PackedEmbedding(words.weight)
        self.embeddings: nn.Module = pretrained.embeddings
        if recipe.capitals and (vocabulary := with_capitals(self.tokenizer)):
            self.tokenizer = vocabulary.tokenizer
            self.embeddings = CasedEmbeddings(self.embeddings, vocabulary)
        self.embeddings.requires_grad_(False)
        self.frozen = nn.ModuleList(layers[:frozen]).requires_grad_(False)
        self.tuned = nn.ModuleList(layers[frozen:])
        self._gated = list(self.tuned) if recipe.is_pruned else []
        for layer in self._gated:
            add_gates(layer, recipe.attention_heads, recipe.feed_forward_units)
        if recipe.adapter_rank:
            adapt = partial(AdaptedLinear, rank=recipe.adapter_rank, in_int8=recipe.int8)
            replace_modules(self.tuned, nn.Linear, adapt)
        if recipe.int8:
            replace_modules(self.frozen, nn.Linear, Int8Linear)
        self._in_bfloat16 = recipe.bfloat16
        set_dropout(self.tuned, recipe.encoder_dropout)
        self.register_buffer("mean", torch.zeros(self.width))
        self.register_buffer("deviation", torch.ones(self.width))

    def fixed_weights(self) -> Iterable[Tensor]:
        return [*self.embeddings.state_dict().values(), *self.frozen.parameters()]

    def lower(self, ids: Tensor) -> Tensor:
        """[tokens] to [tokens, width], by the frozen layers."""
        with self._precision():
            return run_layers(self.frozen, self.embeddings(input_ids=ids[None]))[0]

    def upper(self, *windows: Tensor) -> Tensor:
        """The frozen layers' outputs to the vectors that the heads read, [all tokens, width]."""
        outputs = [torch.cat(windows)]
        lengths = [len(window) for window in windows]
        with self._precision():
            for layer in self.tuned:
                outputs.append(run_windows(layer, outputs[-1], lengths))
        mix = torch.stack([outputs[layer - len(self.frozen)] for layer in self.mixed]).mean(0)
        return (mix - self.mean) / self.deviation

    @torch.no_grad()
    def standardise(self, samples: Sequence[Tensor]) -> None:
        """Scale the vectors, from some of the frozen layers' outputs, to mean 0 and deviation 1."""
        vectors = torch.cat([self.upper(states) for states in samples]) * self.deviation + self.mean
        deviation = vectors.std(0)
        self.mean.copy_(vectors.mean(0))
        # Some encoders have constant dimensions, which dividing would turn into noise.
        self.deviation.copy_(deviation.clamp(min=deviation.median().item() / 2))

    def cut_pruned(self) -> None:
        """Drop the parts that pruning has silenced, so that they cost no more time."""
        while self._gated:
            remove_gates(self._gated.pop())

    def finish(self) -> None:
        """Become what is exported: plain layers, in float32."""
        replace_modules(self.tuned, AdaptedLinear, AdaptedLinear.merged)
        replace_modules(self.frozen, Int8Linear, lambda wrapper: wrapper.linear)
        self.cut_pruned()
        self._in_bfloat16 = False

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.mean.device.type, torch.bfloat16, enabled=self._in_bfloat16)
