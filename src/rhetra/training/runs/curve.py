"""The picture of a run's losses and dev scores."""

import io
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rhetra.training.core.loop import Epoch


def draw_curve(histories: Mapping[str, Sequence[Epoch]]) -> bytes:
    """A PNG with a column for each stage."""
    figure = Figure(figsize=(1.5 + 3.5 * len(histories), 5.5), layout="constrained")
    grid = figure.subplots(2, len(histories), sharex="col", squeeze=False, height_ratios=(2, 1))
    for (stage, history), (scores, losses) in zip(histories.items(), grid.T, strict=True):
        numbers = range(1, len(history) + 1)
        for name in history[0].scores:
            values = [epoch.scores[name] for epoch in history]
            scores.plot(numbers, values, marker=".", label=f"{name} (best {max(values):.1f})")
        if history[0].scores:
            scores.legend(fontsize="small", framealpha=0.9)
        scores.set(title=stage, ylabel="dev score")
        scores.grid(alpha=0.3)
        losses.plot(numbers, [epoch.loss for epoch in history], marker=".", color="dimgray")
        losses.set(xlabel="epoch", ylabel="training loss")
        losses.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return picture.getvalue()
