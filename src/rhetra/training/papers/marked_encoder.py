"""BERT over units that each stand between [CLS] and [SEP], as both papers have it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from rhetra.errors import InputError
from rhetra.training.core import pretrained
from rhetra.training.core.cache import EncoderCache
from rhetra.training.papers.model import Inventory
from rhetra.training.papers.sequences import Range, means, ranges_of
from rhetra.training.recipes.keys import BertSettings


class MarkedTokens(NamedTuple):
    """A document as BERT reads it."""

    rows: list[list[int]]
    """Each token's id and segment."""
    units: list[Range]
    """The tokens of each unit, from its [CLS] to its [SEP]."""
    windows: list[int]
    """The length of each partial document. They lie end to end, and hold whole units."""


class MarkedEncoder(nn.Module):
    """Gives each unit one vector. With `alternate`, odd and even units differ in segment id."""

    def __init__(self, settings: BertSettings, inventory: Inventory, alternate: bool) -> None:
        super().__init__()
        if "encoder" in inventory:
            self.bert = pretrained.blank_encoder(inventory["encoder"])
        else:
            self.bert = pretrained.load_encoder(settings.encoder)
            if settings.layers < self.bert.config.num_hidden_layers:
                del pretrained.layers_of(self.bert)[settings.layers :]
                self.bert.config.num_hidden_layers = settings.layers
            tokenizer, special = pretrained.load_tokenizer(settings.encoder)
            inventory["encoder"] = self.bert.config.to_dict() | {"_name_or_path": ""}
            inventory |= {"tokenizer": tokenizer.to_str(), "marks": [special.start, special.end]}
        self._settings = settings
        self._tokenizer = pretrained.tokenizer_from(inventory["tokenizer"])
        self._start, self._end = inventory["marks"]
        self._window = min(settings.window, pretrained.longest_input(self.bert))
        self._alternate = alternate and getattr(self.bert.config, "type_vocab_size", 0) > 1
        self.width: int = self.bert.config.hidden_size
        layers = pretrained.layers_of(self.bert)
        if settings.frozen_layers > len(layers):
            raise InputError(f"{settings.encoder} has {len(layers)} layers; lower frozen_layers.")
        self._frozen = list(layers[: settings.frozen_layers])
        self._tuned = list(layers[settings.frozen_layers :])
        self._cache: EncoderCache | None = None
        self._bfloat16 = False
        pretrained.set_dropout(self.bert, settings.encoder_dropout)
        if self._frozen:
            for part in (self.bert.embeddings, *self._frozen):
                pretrained.set_dropout(part.requires_grad_(False), 0)

    def prepare_training(self, cache: Path) -> None:
        """Take the recipe's savings. A model that is only loaded has neither."""
        self._bfloat16 = self._settings.bfloat16
        if self._frozen:
            fixed = nn.ModuleList([self.bert.embeddings, *self._frozen])
            self._cache = EncoderCache(cache, fixed.parameters())

    def forward(self, units: Sequence[str]) -> Tensor:
        """[units, width]: the vector of each unit's [CLS], or the mean of its tokens'."""
        tokens = self.tokenize(units)
        is_rounded = self._bfloat16 and self.training
        with torch.autocast(self.bert.device.type, torch.bfloat16, enabled=is_rounded):
            if self._cache is None:
                states = self._lower_states(tokens)
            else:
                key = np.concatenate([np.ravel(tokens.rows), tokens.windows])
                states = self._cache.get(key, lambda: self._lower_states(tokens))
            return self._unit_vectors(states.to(self.bert.device), tokens)

    def tokenize(self, units: Sequence[str]) -> MarkedTokens:
        bodies = (self._tokenizer.encode(" " + u, add_special_tokens=False).ids for u in units)
        marked = [[self._start, *body[: self._window - 2], self._end] for body in bodies]
        rows = [[token, index % 2] for index, unit in enumerate(marked) for token in unit]
        windows = [0]
        for unit in marked:
            if windows[-1] + len(unit) > self._window:
                windows.append(0)
            windows[-1] += len(unit)
        return MarkedTokens(rows, ranges_of(map(len, marked)), windows)

    def _lower_states(self, tokens: MarkedTokens) -> Tensor:
        """[tokens, width], from the embeddings and the frozen layers."""
        rows = torch.tensor(tokens.rows, device=self.bert.device)
        states = torch.cat([self._embed(window) for window in torch.split(rows, tokens.windows)])
        for layer in self._frozen:
            states = pretrained.run_windows(layer, states, tokens.windows)
        return states

    def _embed(self, window: Tensor) -> Tensor:
        inputs = {"input_ids": window[None, :, 0]}
        if self._alternate:
            inputs["token_type_ids"] = window[None, :, 1]
        embedded: Tensor = self.bert.embeddings(**inputs)[0]
        return embedded

    def _unit_vectors(self, states: Tensor, tokens: MarkedTokens) -> Tensor:
        if self._settings.pooling == "mean":
            for layer in self._tuned:
                states = pretrained.run_windows(layer, states, tokens.windows)
            return means(states, tokens.units)
        marks = [first for first, _ in tokens.units]
        if not self._tuned:
            return states[marks]
        for layer in self._tuned[:-1]:
            states = pretrained.run_windows(layer, states, tokens.windows)
        return pretrained.run_windows(self._tuned[-1], states, tokens.windows, only=marks)
