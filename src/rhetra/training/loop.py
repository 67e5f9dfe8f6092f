"""The one training loop."""

import io
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import nn

from rhetra.document import Document
from rhetra.files import write_whole
from rhetra.training.objectives import Objective
from rhetra.training.recipe import Stage

_GRADIENT_NORM = 2.0


class Group(NamedTuple):
    """Parameters that share a learning rate."""

    module: nn.Module
    rate: float


class Step(NamedTuple):
    stage: str
    done: int
    total: int
    epoch: dict[str, float] | None
    """After an epoch's last step: its number, its mean loss and the dev scores."""


class Data(NamedTuple):
    train: Sequence[Document]
    dev: Sequence[Document]


def train_stage(
    stage: Stage,
    objective: Objective,
    groups: Sequence[Group],
    data: Data,
    *,
    seed: int,
    checkpoint: Path,
    report: Callable[[Step], None],
) -> list[dict[str, float]]:
    """Train a document a step, resuming from the checkpoint if there is one; give the history."""
    modules = nn.ModuleList(group.module for group in groups)
    optimizer = torch.optim.AdamW(
        [{"params": group.module.parameters()} for group in groups],
        weight_decay=stage.weight_decay,
        fused=True,
    )
    history: list[dict[str, float]] = []
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True, map_location="cpu")
        modules.load_state_dict(saved["weights"])
        optimizer.load_state_dict(saved["optimizer"])
        history = saved["history"]

    total = stage.epochs * len(data.train)
    for epoch in range(len(history), stage.epochs):
        # Seeded by epoch, so that a resumed run ends as an unbroken one would.
        rng = random.Random(f"{seed}/{stage.name}/{epoch}")
        torch.manual_seed(rng.getrandbits(32))
        modules.train()
        loss_sum = 0.0
        documents = rng.sample(data.train, len(data.train))
        for step, document in enumerate(documents, start=epoch * len(documents)):
            share = _rate_share((step + 0.5) / total, stage.warm_up)
            for settings, group in zip(optimizer.param_groups, groups, strict=True):
                settings["lr"] = group.rate * share
            loss = objective.loss(document, step / total, rng)
            loss.backward()  # type: ignore[no-untyped-call]
            for module in modules:
                nn.utils.clip_grad_norm_(module.parameters(), _GRADIENT_NORM)
            optimizer.step()
            optimizer.zero_grad()
            loss_sum += loss.item()
            report(Step(stage.name, step + 1, total, None))
        modules.eval()
        scores = objective.score(data.dev) if data.dev else {}
        history.append({"epoch": epoch + 1, "loss": loss_sum / len(documents), **scores})
        state = {"weights": modules.state_dict(), "optimizer": optimizer.state_dict()}
        _save(checkpoint, {**state, "history": history})
        report(Step(stage.name, (epoch + 1) * len(documents), total, history[-1]))
    return history


def _rate_share(progress: float, warm_up: float) -> float:
    return progress / warm_up if progress < warm_up else (1 - progress) / (1 - warm_up)


def _save(path: Path, state: dict[str, Any]) -> None:
    buffer = io.BytesIO()
    torch.save(state, buffer)
    write_whole(path, buffer.getvalue())
