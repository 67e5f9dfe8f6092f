"""Why `koto-transformer` has `standardise`: how much its EDU vectors differ before any tuning."""

import argparse
import warnings
from pathlib import Path

import torch
from runs import print_table

import rhetra
from rhetra.training.papers.marked_encoder import MarkedEncoder
from rhetra.training.recipes.files import load_recipe


@torch.no_grad()
def shares(encoder: MarkedEncoder, document: rhetra.Document, dropout: float) -> list[float]:
    """In percent of the vectors' mean square: their variance, and the noise of two dropouts."""
    texts = [edu.text for edu in document.edus]
    vectors = encoder.eval()(texts)
    parts = (
        vectors - vectors.mean(0),
        torch.nn.functional.dropout(vectors, dropout) - vectors,
        encoder.train()(texts) - vectors,
    )
    return [float(100 * part.square().mean() / vectors.square().mean()) for part in parts]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    documents = rhetra.read(arguments.parse_args().gum, split="dev")[::8]
    torch.manual_seed(0)
    rows = []
    for changes in (["window=512"], ["window=96"], ["window=512", "pooling=mean"]):
        recipe = load_recipe("koto-transformer", changes)
        encoder = MarkedEncoder(recipe, {}, alternate=True)
        found = torch.tensor([shares(encoder, d, recipe.dropout) for d in documents]).mean(0)
        rows.append([", ".join(changes), *found.tolist()])
    columns = "Recipe | Between EDUs | Dropout on the vector | BERT's own dropout"
    print_table("Percent of the mean square", columns, rows)


if __name__ == "__main__":
    main()
