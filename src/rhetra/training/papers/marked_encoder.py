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
from rhetra.training.core.objectives import ParameterGroup, layer_groups
from rhetra.training.papers.model import Inventory
from rhetra.training.papers.sequences import Range, means, ranges_of
from rhetra.training.recipes.keys import BertSettings, Stage

_MASK_TOKENS = ("[MASK]", "<mask>")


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
        self._mask = self._find_mask() if settings.masking else None
        pretrained.set_dropout(self.bert, settings.encoder_dropout)
        if not settings.drop_attention:
            for layer in layers:
                pretrained.keep_attention_whole(layer)
        if self._frozen:
            for part in (self.bert.embeddings, *self._frozen):
                pretrained.set_dropout(part.requires_grad_(False), 0)

    def prepare_training(self, cache: Path) -> None:
        """Take the recipe's savings. A model that is only loaded has neither."""
        self._bfloat16 = self._settings.bfloat16
        is_read_alike_each_epoch = not (self._settings.masking or self._settings.shift_windows)
        if self._frozen and is_read_alike_each_epoch:
            fixed = nn.ModuleList([self.bert.embeddings, *self._frozen])
            self._cache = EncoderCache(cache, fixed.parameters())

    def parameter_groups(self, stage: Stage) -> list[ParameterGroup]:
        if not self._settings.rates_by_layer:
            return [ParameterGroup(self, stage.encoder_rate)]
        return layer_groups([self.bert.embeddings, *self._frozen, *self._tuned], stage)

    def forward(self, units: Sequence[str]) -> Tensor:
        """[units, width]: the vector of each unit's [CLS], or the mean of its tokens'."""
        # The loop sets the mode of the parameter groups alone, and this module need not be one.
        is_training = self.bert.embeddings.training
        tokens = self._training_tokens(units) if is_training else self.tokenize(units)
        is_rounded = self._bfloat16 and is_training
        with torch.autocast(self.bert.device.type, torch.bfloat16, enabled=is_rounded):
            if self._cache is None:
                states = self._lower_states(tokens)
            else:
                key = np.concatenate([np.ravel(tokens.rows), tokens.windows])
                states = self._cache.get(key, lambda: self._lower_states(tokens))
            return self._unit_vectors(states.to(self.bert.device), tokens)

    def tokenize(
        self, units: Sequence[str], first_segment: int = 0, first_window: int | None = None
    ) -> MarkedTokens:
        """`first_window` gives the first partial document less room than the others."""
        bodies = (self._tokenizer.encode(" " + u, add_special_tokens=False).ids for u in units)
        marked = [[self._start, *body[: self._window - 2], self._end] for body in bodies]
        rows = [[token, i % 2] for i, unit in enumerate(marked, first_segment) for token in unit]
        windows, room = [0], first_window or self._window
        for unit in marked:
            if windows[-1] and windows[-1] + len(unit) > room:
                windows.append(0)
                room = self._window
            windows[-1] += len(unit)
        return MarkedTokens(rows, ranges_of(map(len, marked)), windows)

    def _training_tokens(self, units: Sequence[str]) -> MarkedTokens:
        """Varied at each reading, if the recipe asks, so that BERT cannot learn them by heart."""
        if self._settings.shift_windows:
            first_segment = int(torch.randint(2, ()))
            first_window = int(torch.randint(self._window // 4, self._window + 1, ()))
            tokens = self.tokenize(units, first_segment, first_window)
        else:
            tokens = self.tokenize(units)
        if self._mask is not None:
            hidden = (torch.rand(len(tokens.rows)) < self._settings.masking).tolist()
            for row, is_hidden in zip(tokens.rows, hidden, strict=True):
                if is_hidden and row[0] not in (self._start, self._end):
                    row[0] = self._mask
        return tokens

    def _find_mask(self) -> int:
        for name in _MASK_TOKENS:
            if (token := self._tokenizer.token_to_id(name)) is not None:
                return int(token)
        raise InputError(f"{self._settings.encoder} has no mask token; set masking to 0.")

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
