"""Starting from an exported model. Its encoder stays as it is, and its heads go back to torch."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from rhetra.errors import ModelError
from rhetra.inference import onnx_network
from rhetra.inference.loading import open_without_partner
from rhetra.inference.locating import locate
from rhetra.inference.model_folder import WEIGHT_FILES, read_manifest
from rhetra.inference.network import Label, Model

# In a graph, the weights of the Nth module that was exported are named `parts.N.…`.
_UNIT_HEAD = "parts.1."


class ExportedEncoder(nn.Module):
    """In the place of `Encoder`, with nothing to tune."""

    mean: Tensor

    def __init__(self, name: str) -> None:
        super().__init__()
        self.folder = locate(name, None)
        model = open_without_partner(self.folder)
        self.model = _alone(model) if model.settings.partner_from else model
        self.tokenizer = self.model.tokenizer
        self.summary = f"that of the model `{name}`"
        self.width = _weights(self.folder / onnx_network.ENCODER, _UNIT_HEAD)[
            "project.weight"
        ].size(1)
        self.tuned = nn.ModuleList()
        self.register_buffer("mean", torch.zeros(self.width))

    def fixed_weights(self) -> Iterable[Tensor]:
        checksums = read_manifest(self.folder).checksums
        return [torch.tensor(list(checksums[name].encode())) for name in WEIGHT_FILES]

    def lower(self, ids: Tensor) -> Tensor:
        return torch.from_numpy(self.model.network.encode(ids.cpu().numpy())[0])

    def upper(self, *windows: Tensor) -> Tensor:
        return torch.cat(windows)

    def standardise(self, samples: Sequence[Tensor]) -> None:
        """Its vectors are standard already."""

    def load_heads(
        self, units: nn.Module, trees: nn.ModuleList, links: nn.ModuleList, labels: Sequence[Label]
    ) -> None:
        """A label that the model lacks keeps its random start."""
        _load(units, _weights(self.folder / onnx_network.ENCODER, _UNIT_HEAD), self.folder)
        if self.model.settings.labels:
            for index, head in enumerate(trees):
                self._load_tree_head(head, index, labels)
        if self.model.settings.has_links:
            for index, head in enumerate(links):
                _load(head, self._member(onnx_network.LINKS, index), self.folder)

    def repeats(self, trees: nn.ModuleList, links: nn.ModuleList) -> set[nn.Module]:
        """The heads that start as copies, and untrained would give a member a second vote."""
        return {
            head
            for file, heads in ((onnx_network.EDUS, trees), (onnx_network.LINKS, links))
            if (self.folder / file).exists()
            for head in list(heads)[_size(_weights(self.folder / file, "parts.")) :]
        }

    def save(self, units: nn.Module, target: Path) -> None:
        """Copy the encoder's files, with this unit head in place of its own."""
        new = {_UNIT_HEAD + name: weight.numpy() for name, weight in units.state_dict().items()}
        for name in (onnx_network.ENCODER, onnx_network.FLOAT_ENCODER):
            model = onnx.load(self.folder / name, load_external_data=False)
            for tensor in model.graph.initializer:
                if tensor.name in new:
                    tensor.CopyFrom(numpy_helper.from_array(new[tensor.name], tensor.name))
            (target / name).write_bytes(model.SerializeToString())
        for name in WEIGHT_FILES:
            shutil.copyfile(self.folder / name, target / name)

    def _load_tree_head(self, head: nn.Module, index: int, labels: Sequence[Label]) -> None:
        known, weights = self.model.settings.labels, self._member(onnx_network.EDUS, index)
        for part, file in (("splits", onnx_network.SPLITS), ("labels", onnx_network.LABELS)):
            weights |= {f"{part}.{k}": value for k, value in self._member(file, index).items()}
        for name in ("labels.output.weight", "labels.output.bias"):
            rows = zip(labels, head.state_dict()[name], strict=True)
            weights[name] = torch.stack(
                [weights[name][known.index(one)] if one in known else row for one, row in rows]
            )
        _load(head, weights, self.folder)

    def _member(self, file: str, index: int) -> dict[str, Tensor]:
        """A larger ensemble than the model's repeats its members."""
        weights = _weights(self.folder / file, "parts.")
        prefix = f"{index % _size(weights)}."
        return {k.removeprefix(prefix): w for k, w in weights.items() if k.startswith(prefix)}


def _alone(model: Model) -> Model:
    """Without the heads that read a partner's vectors too."""
    settings = replace(model.settings, partner_from=0, salience_weights=())
    return Model(model.tokenizer, model.network, settings)


def _size(ensemble: dict[str, Tensor]) -> int:
    return len({name.partition(".")[0] for name in ensemble})


def _weights(path: Path, prefix: str) -> dict[str, Tensor]:
    stored = {
        tensor.name.removeprefix(prefix): numpy_helper.to_array(tensor).astype(np.float32)
        for tensor in onnx.load(path, load_external_data=False).graph.initializer
        if tensor.name.startswith(prefix)
    }
    for name in [name.removesuffix(".int8") for name in stored if name.endswith(".int8")]:
        stored[name] = stored.pop(f"{name}.int8") * stored.pop(f"{name}.scales")
    return {name: torch.from_numpy(array) for name, array in stored.items()}


def _load(head: nn.Module, weights: dict[str, Tensor], folder: Path) -> None:
    try:
        head.load_state_dict(weights)
    except RuntimeError:
        raise ModelError(
            f"{folder} has heads of another shape than this release trains; start from `default`."
        ) from None
