"""Pictures of results. They need the `plot` extra."""

import io

import numpy as np

from rhetra._helpers.extras import require_extra
from rhetra.metrics.table import Table


def confusion_picture(table: Table) -> bytes:
    """A confusion matrix as a PNG: each cell has its count, and is shaded by its row's share."""
    require_extra("plot", "Drawing pictures")
    from matplotlib.figure import Figure

    names = [name.replace("$", r"\$") for name in table.columns[1:]]
    counts = np.array([row[1:] for row in table.rows], dtype=int).reshape(len(names), len(names))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    side = 3.2 + 0.3 * len(names)
    figure = Figure(figsize=(side + 0.8, side), layout="constrained")
    axes = figure.subplots()
    if names:
        image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        figure.colorbar(image, shrink=0.6, label="share of the gold label")
    for (row, column), count in np.ndenumerate(counts):
        if count:
            colour = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column, row, str(count), ha="center", va="center", size=8, color=colour)
    axes.set_xticks(range(len(names)), names, rotation=90 if len(names) > 3 else 0)
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="predicted", ylabel="gold", title=table.title.partition(" (")[0])
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=150)
    return picture.getvalue()
