"""Accuracy and speed beside Dipo's, as a table and as the README's figure.

Dipo's scores are the published ones, without paragraph breaks. All speeds are measured here, as
speed.py measures them.
"""

import argparse
import warnings
from pathlib import Path

from accuracy import CONDITIONS, parse_gum, remembering
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, ScalarFormatter
from peers import PUBLISHED
from speed import MODELS, words_a_second

import rhetra

REFERENCE = "Dipo, 400M"
OURS, THEIRS = "#0b6e99", "#8a5a00"

Scores = dict[tuple[str, str], tuple[float, float, float]]
"""For a system and a condition: segmentation, Full from raw text, and Full with gold EDUs."""


def scores_on(gold: list[rhetra.Document]) -> Scores:
    scores = {}
    for name in MODELS:
        model = remembering(name)
        for condition in CONDITIONS:
            raw, given = (rhetra.evaluate(gold, p) for p in parse_gum(model, gold, condition))
            scores[name, condition] = raw.segmentation.f1, raw.full.f1, given.full.f1
    return scores | {(name, CONDITIONS[1]): figures for name, figures in PUBLISHED.items()}


def print_table(scores: Scores, rates: dict[str, float]) -> None:
    print("| System | Text | Segmentation | Full, raw | Full, gold EDUs | Words a second | Times |")
    print("|---" * 7 + "|")
    for (name, condition), figures in scores.items():
        speed = f"{rates[name]:,.0f} | {rates[name] / rates[REFERENCE]:.1f}"
        print(f"| {name} | {condition} | {' | '.join(f'{f1:.1f}' for f1 in figures)} | {speed} |")


def draw(scores: Scores, rates: dict[str, float], path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, rate in rates.items():
        times, colour = rate / rates[REFERENCE], OURS if name in MODELS else THEIRS
        heights = {c: scores[name, c][1] for c in CONDITIONS if (name, c) in scores}
        axes.plot([times] * len(heights), [*heights.values()], color=colour, linewidth=1)
        for condition, full in heights.items():
            fill = "white" if condition == CONDITIONS[0] else colour
            label = condition if name == "default" else None
            axes.plot(times, full, "o", color=colour, markerfacecolor=fill, label=label)
        title = f"Rhetra, {name}" if name in MODELS else name
        place = times, max(heights.values())
        axes.annotate(title, place, (0, 8), textcoords="offset points", ha="center", color=colour)
    axes.set(xscale="log", xticks=[1, 2, 5, 10, 20, 50], xlabel=f"Speed, in times {REFERENCE}")
    axes.set(ylabel="GUM test: Full F1 from raw text")
    axes.xaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
    axes.margins(0.12, 0.18)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path, dpi=150)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("-o", "--output", type=Path, help="the figure: .png, .svg or .pdf")
    options = arguments.parse_args()
    warnings.simplefilter("ignore")
    rates = words_a_second(options.gum, PUBLISHED)
    scores = scores_on(rhetra.read(options.gum, split="test"))
    print_table(scores, rates)
    if options.output:
        draw(scores, rates, options.output)


if __name__ == "__main__":
    main()
