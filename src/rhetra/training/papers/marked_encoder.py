"""BERT over units that each stand between [CLS] and [SEP], as both papers have it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from rhetra.errors import InputError
from rhetra.training import pretrained
from rhetra.training.papers.model import Inventory
from rhetra.training.papers.sequences import Range, over_ranges, ranges_of
from rhetra.training.recipe import BertSettings


class MarkedEncoder(nn.Module):
    def __init__(self, settings: BertSettings, inventory: Inventory, alternate: bool) -> None:
        """With `alternate`, odd and even units get different segment ids, if BERT has two."""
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
        self._frozen_outputs: dict[bytes, Tensor] = {}
        pretrained.set_dropout(self.bert, settings.encoder_dropout)
        if self._frozen:
            for part in (self.bert.embeddings, *self._frozen):
                pretrained.set_dropout(part.requires_grad_(False), 0)

    def forward(self, units: Sequence[str]) -> Tensor:
        """[units, width]: the vector of each unit's [CLS]."""
        rows, places, partial_documents = self.inputs(units)
        tokens = torch.tensor(rows, device=self.bert.device)
        if self._frozen:
            states = torch.cat([self._read_one(tokens[a:b]) for a, b in partial_documents])
        else:
            states = over_ranges(self._read, tokens, partial_documents)
        return states[[first for first, _ in places]]

    def inputs(self, units: Sequence[str]) -> tuple[list[list[int]], list[Range], list[Range]]:
        """Each token's id and segment; the tokens of each unit; those of each partial document."""
        bodies = (self._tokenizer.encode(" " + u, add_special_tokens=False).ids for u in units)
        marked = [[self._start, *body[: self._window - 2], self._end] for body in bodies]
        rows = [[token, index % 2] for index, unit in enumerate(marked) for token in unit]
        sizes = [0]
        for unit in marked:
            if sizes[-1] + len(unit) > self._window:
                sizes.append(0)
            sizes[-1] += len(unit)
        return rows, ranges_of(map(len, marked)), ranges_of(sizes)

    def _read(self, tokens: Tensor, mask: Tensor) -> Tensor:
        output = self.bert(**self._named(tokens), attention_mask=mask.long())
        states: Tensor = output.last_hidden_state
        return states

    def _read_one(self, tokens: Tensor) -> Tensor:
        """In training, the frozen layers read each partial document only once."""
        outputs = self._frozen_outputs if self.training else {}
        if (key := tokens.cpu().numpy().tobytes()) not in outputs:
            embedded = self.bert.embeddings(**self._named(tokens[None]))
            outputs[key] = pretrained.run_layers(self._frozen, embedded).half().cpu()
        return pretrained.run_layers(self._tuned, outputs[key].to(tokens.device).float())[0]

    def _named(self, tokens: Tensor) -> dict[str, Tensor]:
        segments = {"token_type_ids": tokens[:, :, 1]} if self._alternate else {}
        return {"input_ids": tokens[:, :, 0], **segments}
