"""The one training loop."""

import copy
import math
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch
from torch import nn

from rhetra._helpers.files import open_whole
from rhetra.errors import Error
from rhetra.training.core.objectives import Task, TrainingData
from rhetra.training.recipes.keys import Stage

_OPTIMIZERS = {"adamw": torch.optim.AdamW, "adam": torch.optim.Adam}


class Epoch(NamedTuple):
    """One line of a stage's history: the mean training loss, and the dev scores."""

    loss: float
    seconds: float
    """Of training, without the scoring."""
    scores: dict[str, float]


class Step(NamedTuple):
    """How far a stage has come, counted in examples."""

    stage: str
    done: int
    total: int
    history: list[Epoch] | None = None
    """Given once an epoch, when it has been scored and saved."""


def kept_epoch(stage: Stage, history: list[Epoch]) -> int:
    """Whose weights are kept: with early stopping the best epoch's, and otherwise the last's."""
    if not stage.patience or not history[0].scores:
        return len(history) - 1
    watched = [[*epoch.scores.values()][-1] for epoch in history]
    return watched.index(max(watched))


def train_stage(
    stage: Stage,
    task: Task,
    data: TrainingData,
    *,
    seed: int,
    checkpoint: Path,
    report: Callable[[Step], None],
) -> list[Epoch]:
    """Train, from the checkpoint if there is one, and leave the kept epoch's weights in place."""
    objective, groups = task
    train, dev = objective.examples(data.train), objective.examples(data.dev)
    modules = nn.ModuleList(group.module for group in groups)
    optimizer = _OPTIMIZERS[stage.optimizer](
        [{"params": group.module.parameters()} for group in groups],
        weight_decay=stage.weight_decay,
        eps=stage.epsilon,
        fused=True,
    )
    history: list[Epoch] = []
    best = None
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True, map_location="cpu")
        modules.load_state_dict(saved["weights"])
        optimizer.load_state_dict(saved["optimizer"])
        history, best = [Epoch(*epoch) for epoch in saved["history"]], saved["best"]
    total = stage.epochs * len(train)

    def train_epoch(done: int, rng: random.Random) -> float:
        examples, loss_sum = rng.sample(train, len(train)), 0.0
        for first in range(0, len(examples), stage.batch):
            batch = examples[first : first + stage.batch]
            share = _rate_share(stage, (done + len(batch) / 2) / total)
            for settings, group in zip(optimizer.param_groups, groups, strict=True):
                settings["lr"] = group.rate * share
            for example in batch:
                loss = objective.loss(example, done / total, rng)
                (loss / len(batch)).backward()  # type: ignore[no-untyped-call]
                loss_sum, done = loss_sum + loss.item(), done + 1
                report(Step(stage.name, done, total))
            if not math.isfinite(loss_sum):
                raise Error(
                    f"The loss of stage {stage.name!r} is no longer a number; start a new run "
                    "with a lower head_rate or encoder_rate."
                )
            for module in modules:
                nn.utils.clip_grad_norm_(module.parameters(), stage.clip or math.inf)
            optimizer.step()
            optimizer.zero_grad()
        return loss_sum / len(examples)

    while not _is_over(stage, history):
        # Seeded by epoch, so that a resumed run ends as an unbroken one would.
        rng = random.Random(f"{seed}/{stage.name}/{len(history)}")
        torch.manual_seed(rng.getrandbits(32))
        modules.train()
        start = time.perf_counter()
        loss = train_epoch(len(history) * len(train), rng)
        seconds = time.perf_counter() - start
        modules.eval()
        history.append(Epoch(loss, seconds, objective.score(dev) if dev else {}))
        if stage.patience and kept_epoch(stage, history) == len(history) - 1:
            best = copy.deepcopy(modules.state_dict())
        state = {"weights": modules.state_dict(), "optimizer": optimizer.state_dict(), "best": best}
        with open_whole(checkpoint) as stream:
            torch.save({**state, "history": [tuple(epoch) for epoch in history]}, stream)
        report(Step(stage.name, len(history) * len(train), total, history))
    if best is not None:
        modules.load_state_dict(best)
    return history


def _is_over(stage: Stage, history: list[Epoch]) -> bool:
    if history and stage.patience:
        epochs_since_best = len(history) - 1 - kept_epoch(stage, history)
        if epochs_since_best >= stage.patience:
            return True
    return len(history) == stage.epochs


def _rate_share(stage: Stage, progress: float) -> float:
    if progress < stage.warm_up:
        return progress / stage.warm_up
    return (1 - progress) / (1 - stage.warm_up) if stage.decay else 1.0
