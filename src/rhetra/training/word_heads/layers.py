"""The layers of the signal head and of the title head."""

from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetra.inference import signal_places
from rhetra.inference.signal_head import OTHER_KINDS
from rhetra.inference.title_head import LONGEST, OVERLAPS

_SPELLING, _STATE = 24, 48
_INPUT_DROPOUT, _DROPOUT = 0.25, 0.15


class WordLayers(nn.Module):
    """Gives each word a state, from its tokens, its spelling and two words on each side."""

    def __init__(self, width: int, vocabulary: int, hidden: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, hidden)
        self.spellings = nn.Embedding(vocabulary + 1, _SPELLING)
        self.first = nn.Linear(3 * (hidden + _SPELLING), hidden)
        self.second = nn.Linear(3 * hidden, hidden)
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.normal_(self.spellings.weight, std=0.3)

    def forward(self, vectors: Tensor, tokens: Tensor, ids: Tensor) -> Tensor:
        """From `WindowWords.inputs` to [words, hidden]."""
        if self.training:  # several times faster than `nn.Dropout` on a CPU
            vectors = vectors * (torch.rand_like(vectors) > _INPUT_DROPOUT) / (1 - _INPUT_DROPOUT)
        own = functional.embedding(tokens, self.project(vectors)).mean(dim=1)
        spelled = torch.cat([functional.relu(own), self.spellings(ids)], dim=1)
        states = own + self.first(_with_neighbours(self.dropout(spelled)))
        states = states + self.second(_with_neighbours(self.dropout(functional.relu(states))))
        found: Tensor = self.dropout(functional.relu(states))
        return found


class SignalWords(nn.Module):
    """What kind of signal each word might be, whatever the tree."""

    def __init__(self, width: int, vocabulary: int, kinds: int) -> None:
        super().__init__()
        hidden = 8 * (3 + width // 96)  # a narrow encoder is fast, and its heads must be too
        self.words = WordLayers(width, vocabulary, hidden)
        self.output = nn.Linear(hidden, OTHER_KINDS + kinds - 1)
        self.state = nn.Linear(hidden, _STATE)
        nn.init.constant_(self.output.bias, -4)

    def forward(self, vectors: Tensor, tokens: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The logits that `signal_head` names, and a state for `SignalNodes`."""
        states = self.words(vectors, tokens, ids)
        return self.output(states), self.state(states)


class SignalNodes(nn.Module):
    """Which relation a word signals, if any."""

    def __init__(self, relations: int, kinds: int) -> None:
        super().__init__()
        # One table for all features. A relation has a row for each side, since each label is
        # signalled on a side of its own.
        sizes = [(relations + 1) * 2, signal_places.SIDES * signal_places.ROLES]
        sizes += [signal_places.SIZES**2, signal_places.PLACES, signal_places.POSITIONS]
        self._starts = list(accumulate(sizes[:-1], initial=0))
        self.features = nn.Embedding(sum(sizes), _STATE)
        self.hidden = nn.Linear(_STATE, _STATE)
        self.output = nn.Linear(_STATE, kinds)
        nn.init.normal_(self.features.weight, std=0.2)

    def forward(self, states: Tensor, positions: Tensor, levels: Tensor, places: Tensor) -> Tensor:
        """Logits [rows, kinds] against having no place. A row is a word in one of its places."""
        relation, side, role, size, other_size = places.unbind(1)
        rows = [
            2 * relation + side % 2,
            side * signal_places.ROLES + role,
            size * signal_places.SIZES + other_size,
            levels,
            positions,
        ]
        for start, row in zip(self._starts, rows, strict=True):
            states = states + self.features(start + row)
        logits: Tensor = self.output(functional.relu(self.hidden(functional.relu(states))))
        return logits


class TitleWords(nn.Module):
    """Which phrases are mentions."""

    def __init__(self, width: int, vocabulary: int) -> None:
        super().__init__()
        hidden = 16 * max(2, width // 192)
        self.key = hidden // 2
        self.words = WordLayers(width, vocabulary, hidden)
        self.parts = nn.Linear(hidden, 5 * self.key)
        self.lengths = nn.Parameter(torch.zeros(LONGEST, self.key))
        self.output = nn.Linear(self.key, 3)

    def forward(
        self, vectors: Tensor, tokens: Tensor, ids: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Logits [words, LONGEST, 3] for the phrases that start at each word, by their length.

        Then what each word gives to the key of a phrase that it opens, and of one that it closes.
        """
        parts = self.parts(self.words(vectors, tokens, ids))
        first, last, inner, opening, closing = parts.split(self.key, dim=1)
        ahead = torch.arange(ids.size(0))[:, None] + torch.arange(LONGEST)
        # The sum of `inner` over a phrase's later words is a difference of running sums.
        sums = inner.cumsum(0)
        lasts = functional.embedding(ahead, functional.pad(last + sums, (0, 0, 0, LONGEST)))
        phrases = (first - sums)[:, None] + lasts + self.lengths
        return self.output(functional.relu(phrases)), opening, closing


class TitlePairs(nn.Module):
    """Which mentions are of the same entity."""

    def __init__(self, key: int) -> None:
        super().__init__()
        self.own = nn.Linear(key, key)
        self.both = nn.Linear(key + OVERLAPS, key)
        self.output = nn.Linear(key, 1)

    def forward(self, keys: Tensor, pairs: Tensor, overlaps: Tensor) -> Tensor:
        """A logit for each of the pairs [pairs, 2], which are indices into `keys`."""
        own, squashed = self.own(keys), keys.tanh()
        first, second = pairs.unbind(1)
        alike = functional.embedding(first, squashed) * functional.embedding(second, squashed)
        each = functional.embedding(first, own) + functional.embedding(second, own)
        hidden = each + self.both(torch.cat([alike, 4 * overlaps], dim=1))
        logits: Tensor = self.output(functional.relu(hidden))[:, 0]
        return logits


def _with_neighbours(states: Tensor) -> Tensor:
    padded = functional.pad(states, (0, 0, 1, 1))
    return torch.cat([padded[:-2], states, padded[2:]], dim=1)
