"""The card that goes into a model folder."""

from collections.abc import Mapping
from pathlib import Path

from rhetra.training.loop import Data
from rhetra.training.recipe import Recipe


def describe_data(data: Data) -> dict[str, dict[str, int]]:
    return {
        split: {
            "documents with trees": sum(document.tree is not None for document in documents),
            "EDUs": sum(len(document.edus or ()) for document in documents),
            "documents with links": sum(document.links is not None for document in documents),
            "links": sum(len(document.links or ()) for document in documents),
        }
        for split, documents in data._asdict().items()
    }


def write_card(
    path: Path, recipe: Recipe, data: Mapping[str, Mapping[str, int]], scores: Mapping[str, float]
) -> None:
    train, dev = data["train"], data["dev"]
    lines = [
        "# A Rhetra model",
        "",
        f"Language: {recipe.language}. Encoder: the first {recipe.layers} layers of "
        f"`{recipe.encoder}`, in int8. Open it with `rhetra.load(FOLDER)`.",
        "",
        *([recipe.notes.strip(), ""] if recipe.notes else []),
        "| Data | Train | Dev |",
        "|---|---|---|",
        *(f"| {name} | {train[name]:,} | {dev[name]:,} |" for name in train),
        "",
        "| Dev score | F1 |",
        "|---|---|",
        *(f"| {name} | {score:.1f} |" for name, score in scores.items()),
        "",
        "Trees are scored from raw text, by original Parseval over the fine labels, and links",
        "given the corpus's sentences. The link threshold and the confidences were fitted on these",
        "same documents.",
    ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
