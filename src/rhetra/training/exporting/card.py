"""The card that goes into a model folder."""

from collections.abc import Mapping
from pathlib import Path

from rhetra.training.recipes.keys import Recipe


def write_card(
    path: Path,
    recipe: Recipe,
    summary: str,
    data: Mapping[str, Mapping[str, int]],
    scores: Mapping[str, float],
) -> None:
    """Write what the model is, the size of its data and its dev scores, as Markdown."""
    train, dev = data["train"], data["dev"]
    lines = [
        "# A Rhetra model",
        "",
        f"Architecture: `{recipe.architecture}`. Language: `{recipe.language}`. Open it with "
        "`rhetra.load(FOLDER)`; `manifest.json` has its whole recipe.",
        "",
        summary,
        "",
        *([recipe.notes.strip(), ""] if recipe.notes else []),
        "| Data | Train | Dev |",
        "|---|---|---|",
        *(f"| {name} | {train[name]:,} | {dev[name]:,} |" for name in train if train[name]),
        "",
        "| Dev score | % |",
        "|---|---|",
        *(f"| {name} | {score:.1f} |" for name, score in scores.items()),
        "",
        "Settings were chosen on these same dev documents, so expect a little less on new ones.",
    ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
