"""The whole network in torch, behind the same interface as the exported one."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from rhetra.inference.arrays import Floats, Ints
from rhetra.training.core.cache import EncoderCache
from rhetra.training.multitask.encoder import Encoder
from rhetra.training.multitask.link_head import LinkHead
from rhetra.training.multitask.starting_model import ExportedEncoder
from rhetra.training.multitask.tree_head import TreeHead, count_boundaries, describe_cuts
from rhetra.training.multitask.unit_head import UnitHead
from rhetra.training.recipes.keys import MultitaskRecipe


class TorchNetwork(nn.Module):
    """The encoder and all the heads, with the caches of whichever layers are not being tuned."""

    def __init__(
        self,
        recipe: MultitaskRecipe,
        encoder: Encoder | ExportedEncoder,
        labels: int,
        has_links: bool,
        cache: Path,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        width = self.encoder.width
        self.units = UnitHead(width)
        self.trees, self.links = nn.ModuleList(), nn.ModuleList()
        if labels:
            self.trees.extend(
                TreeHead(width, labels, recipe.dropout) for _ in range(recipe.tree_heads)
            )
        if has_links:
            self.links.extend(LinkHead(width, recipe.dropout) for _ in range(recipe.link_heads))
        self.imitator: nn.Module = nn.Identity()
        """From the encoder's vectors to a teacher's. It is not exported."""
        self.untrained: set[nn.Module] = set()
        """Members that wait for a later stage, and so have no vote yet."""
        self._cache_folder = cache
        self._lower_cache = EncoderCache(cache, encoder.fixed_weights())
        self._upper_cache: EncoderCache | None = None

    def tune_encoder(self, tune: bool) -> None:
        """While the encoder stays as it is, its vectors are cached too."""
        self.encoder.tuned.requires_grad_(tune)
        weights = self.encoder.state_dict().values()
        is_cached = not tune and len(self.encoder.tuned) > 0
        self._upper_cache = EncoderCache(self._cache_folder, weights) if is_cached else None

    def tensor(self, array: Floats | Ints) -> Tensor:
        return torch.from_numpy(array).to(self.encoder.mean.device)

    def lower_states(self, ids: Ints) -> Tensor:
        states = self._lower_cache.get(ids, lambda: self.encoder.lower(self.tensor(ids)))
        return states.to(self.encoder.mean.device)

    def vectors(self, ids: Ints) -> Tensor:
        def compute() -> Tensor:
            return self.encoder.upper(self.lower_states(ids))

        if self._upper_cache is None:
            return compute()
        return self._upper_cache.get(ids, compute).to(self.encoder.mean.device)

    def all_vectors(self, windows: Sequence[Ints]) -> Sequence[Tensor]:
        """As `vectors` for each window, and faster where the encoder has to run."""
        if self._upper_cache is not None:
            return [self.vectors(ids) for ids in windows]
        vectors = self.encoder.upper(*map(self.lower_states, windows))
        return torch.split(vectors, [len(ids) for ids in windows])

    @torch.no_grad()
    def encode(self, ids: Ints) -> tuple[Floats, Floats]:
        vectors = self.vectors(ids)
        return _array(vectors), _array(self.units(vectors))

    def tree_scorer(self, edus: Floats, boundaries: Ints) -> "_TorchTreeScorer":
        return _TorchTreeScorer(self, self.tensor(edus), self.tensor(boundaries))

    @torch.no_grad()
    def link_logits(self, sentences: Floats, cohesion: Floats) -> Floats:
        inputs = self.tensor(sentences), self.tensor(cohesion)
        return np.stack([_array(head(*inputs)) for head in self.link_heads()])

    def link_heads(self) -> list[nn.Module]:
        return [head for head in self.links if head not in self.untrained]

    def tree_heads(self) -> list[TreeHead]:
        return [h for h in self.trees if isinstance(h, TreeHead) and h not in self.untrained]


class _TorchTreeScorer:
    """The decoder's `TreeScorer` on torch, over all the tree heads."""

    @torch.no_grad()
    def __init__(self, network: TorchNetwork, edus: Tensor, codes: Tensor) -> None:
        self._network = network
        self._counts = count_boundaries(codes)
        self._members = [(head, head(edus, codes)) for head in network.tree_heads()]
        self.priors = _array(torch.stack([tables.priors for _, tables in self._members]).mean(0))

    @torch.no_grad()
    def splits(self, cuts: Ints) -> Floats:
        described = describe_cuts(self._counts, self._network.tensor(cuts))
        return np.stack([_array(h.splits(t.splits, described)[:, 0]) for h, t in self._members])

    @torch.no_grad()
    def labels(self, cuts: Ints) -> Floats:
        described = describe_cuts(self._counts, self._network.tensor(cuts))
        return np.stack([_array(h.labels(t.labels, described)) for h, t in self._members])


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy()
