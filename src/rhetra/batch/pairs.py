"""DISRPT's relation track: labelling the pairs of .rels files, and scoring such files."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from rhetra._helpers.files import as_path, unpacked_name, write_whole
from rhetra.batch.destination import Target, names_a_folder
from rhetra.errors import InputError, WrongCallError
from rhetra.formats.rels_table import RelsTable
from rhetra.inference.parser import Parser, labels_of_pairs
from rhetra.inputs.overwriting import OverwriteGuard
from rhetra.inputs.pairs import is_rels, read_table, read_texts, text_files
from rhetra.inputs.progress import Tracker, Watcher
from rhetra.metrics.pairs import PairReport, score_labels


def label_pairs(
    parser: Parser,
    path: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    progress: Watcher | None = None,
) -> None:
    """Write a .rels file again, with the model's choice of DISRPT's 17 labels for each pair.

    The texts are those of the .conllu or .tok with the same stem.
    """
    call = "label_pairs(parser, path, output)"
    if not isinstance(parser, Parser):
        raise InputError(f"{call} takes a parser first, but got {parser!r:.60}; use rhetra.load().")
    source = as_path(path, call)
    (target,) = choose_outputs([source], output, "rels")
    label_file(parser, source, target, encoding, progress)


def evaluate_pairs(
    gold: str | os.PathLike[str],
    predicted: str | os.PathLike[str] | Parser,
    *,
    encoding: str | None = None,
    progress: Watcher | None = None,
) -> PairReport:
    """Score a .rels file, or a parser, against a gold .rels file."""
    call = "evaluate_pairs(gold, predicted)"
    path = as_path(gold, call)
    table = read_table(path, encoding)
    documents, wanted = [pair.document for pair in table.pairs()], table.labels()
    if isinstance(predicted, Parser):
        return score_labels(documents, wanted, _predict(predicted, path, table, encoding, progress))
    other = read_table(as_path(predicted, call), encoding)
    other.check_same_pairs(table)
    return score_labels(documents, wanted, other.labels())


def choose_outputs(
    paths: Sequence[Path], target: Target, format: str | None
) -> list[Path | Callable[[bytes], None]]:
    """Where each file's result goes. In a folder it keeps its name."""
    is_folder = not callable(target) and names_a_folder(target)
    if len(paths) > 1 and not is_folder:
        raise WrongCallError("Each .rels file gives a file of its own; give a folder with -o.")
    named = "rels" if callable(target) or is_folder or is_rels(target) else None
    if (format or named or "").lower().removeprefix(".") != "rels":
        raise WrongCallError(
            "Labelled pairs can only be written as .rels; give an output with that suffix. For "
            "trees, parse the .conllu or .tok."
        )
    if callable(target):
        return [target]
    place = as_path(target, "The output")
    outputs = [place / unpacked_name(path).name for path in paths] if is_folder else [place]
    if len(set(outputs)) < len(outputs):
        raise WrongCallError(f"Two inputs would have one name in {place}; label them one by one.")
    guard = OverwriteGuard(file for path in paths for file in (path, *text_files(path)))
    for output in outputs:
        guard.check(output)
    return list(outputs)


def label_file(
    parser: Parser,
    path: Path,
    output: Path | Callable[[bytes], None],
    encoding: str | None,
    progress: Watcher | None,
) -> None:
    """The file is written whole or not at all, for the scorer needs every line."""
    table = read_table(path, encoding)
    data = table.with_labels(_predict(parser, path, table, encoding, progress)).encode()
    if isinstance(output, Path):
        write_whole(output, data)
    else:
        output(data)


def _predict(
    parser: Parser, path: Path, table: RelsTable, encoding: str | None, progress: Watcher | None
) -> list[str]:
    texts = read_texts(path, table, encoding)
    tracker = Tracker(progress)
    tracker.add(total=sum(len(document.text) for document, _ in texts))
    by_line: dict[int, str] = {}
    for document, pairs in texts:
        labels = labels_of_pairs(parser, document, list(pairs.values()))
        by_line.update(zip(pairs, labels, strict=True))
        tracker.advance(len(document.text))
    return [by_line[row.line] for row in table.rows]
