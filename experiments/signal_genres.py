"""Markers' F1 on GUM's dev documents, each from a head that has seen no text of its genre."""

import argparse
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

import rhetra
from rhetra.document import genre_of
from rhetra.inference.loading import open_model
from rhetra.inference.locating import locate
from rhetra.inference.onnx_network import Graph
from rhetra.inference.word_heads import SIGNAL_FILES, open_word_heads
from rhetra.training.core.objectives import TrainingData
from rhetra.training.exporting.word_heads import Schedule, add_signal_head
from rhetra.training.word_heads.texts import EncodedDocument, gather

FOLDS = 3


def without_own_genre(data: TrainingData, epochs: int) -> rhetra.Report:
    genres = sorted({genre_of(document.gold) for document in data.dev})
    predicted = []
    for fold in range(FOLDS):
        unseen = genres[fold::FOLDS]
        rest = TrainingData(*([d for d in s if genre_of(d.gold) not in unseen] for s in data))
        with tempfile.TemporaryDirectory() as folder:
            add_signal_head(Path(folder), rest, Schedule(epochs, 0, lambda step: None))
            head = open_word_heads(Path(folder), SIGNAL_FILES, Graph).signals
            for document in (d for d in data.dev if genre_of(d.gold) in unseen):
                windows = [head.read(window) for window in document.windows]
                signals = head.signals(document.parsed, document.words, windows)
                predicted.append(replace(document.parsed, id=document.gold.id, signals=signals))
    return rhetra.evaluate([document.gold for document in data.dev], predicted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gum", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument("--epochs", type=int, default=8)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    model = open_model(locate(arguments.model, None))
    sides = (gather(arguments.gum, split) for split in ("train", "dev"))
    data = TrainingData(*([EncodedDocument(model, gold) for gold in side] for side in sides))
    score = without_own_genre(data, arguments.epochs).marker
    print("{:.1f} ({:.1f} to {:.1f})".format(score.f1, *score.interval()))


if __name__ == "__main__":
    main()
