"""What `rhetra parse` and `rhetra eval` do with .rels files."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text

from rhetra.batch.machines import Machines
from rhetra.batch.pairs import choose_outputs, evaluate_pairs, label_file
from rhetra.cli import console
from rhetra.cli.console import LONG_PARSING, Bar, Failures
from rhetra.cli.outputs import print_bytes
from rhetra.errors import FormatError, InputError, WrongCallError
from rhetra.metrics.pairs import PairReport
from rhetra.metrics.score import compare
from rhetra.metrics.table import Cell, Table


def refuse_options(is_given: Mapping[str, object]) -> None:
    """Most options are about texts or trees, and one that did nothing would mislead."""
    if given := [option for option in is_given if is_given[option]]:
        raise WrongCallError(f"{given[0]} does not apply to .rels files; leave it out.")


def label(
    paths: Sequence[str],
    output: str | None,
    format: str | None,
    machines: Machines,
    encoding: str | None,
) -> None:
    files, failures = [Path(path) for path in paths], Failures()
    bar = Bar("Labelling", long_from=LONG_PARSING)
    target = partial(print_bytes, bar=bar) if output is None or output == "-" else output
    outputs = choose_outputs(files, target, format)
    parser = machines.load()
    with bar:
        for file, place in zip(files, outputs, strict=True):
            try:
                label_file(parser, file, place, encoding, bar.show)
            except WrongCallError:
                raise
            except (FormatError, InputError) as error:
                failures.report(error)
    failures.exit_if_any()


def score(
    gold: Path,
    system: Path | Machines,
    against: Path | None,
    encoding: str | None,
    *,
    intervals: bool,
    as_json: bool,
) -> None:
    other = None if against is None else evaluate_pairs(gold, against, encoding=encoding)
    predicted = system if isinstance(system, Path) else system.load()
    with Bar("Labelling", long_from=LONG_PARSING) as bar:
        report = evaluate_pairs(gold, predicted, encoding=encoding, progress=bar.show)
    if as_json:
        print(json.dumps(_as_dict(report, other, intervals), indent=1))
        return
    console.print_table(_accuracies(report, intervals))
    console.results().print(Text(report.score.signature, "dim"), end="\n\n", soft_wrap=True)
    if other is not None:
        console.print_table(_paired_test(report, other))
    console.print_table(report.labels)


def _as_dict(report: PairReport, other: PairReport | None, intervals: bool) -> dict[str, Any]:
    table: dict[str, Any] = {
        "pairs": report.pairs,
        "signature": report.score.signature,
        "accuracy": report.accuracy,
        "baseline": {"label": report.commonest_label, "accuracy": report.baseline},
        "labels": report.labels.records(),
    }
    if intervals:
        table["interval"] = report.score.interval()
    if other is not None:
        table["against"] = _as_dict(other, None, intervals)
        table["comparison"] = asdict(compare(report.score, other.score))
    return table


def _accuracies(report: PairReport, intervals: bool) -> Table:
    cells: dict[str, Cell] = {"accuracy": report.accuracy}
    if intervals:
        cells["95% interval"] = "{:.1f} to {:.1f}".format(*report.score.interval())
    cells |= {"commonest label": report.commonest_label, "its accuracy": report.baseline}
    title = f"Scores on {console.counted(report.pairs, 'pair')}"
    return Table(title, tuple(cells), (tuple(cells.values()),))


def _paired_test(report: PairReport, other: PairReport) -> Table:
    found = compare(report.score, other.score)
    interval = "{:.1f} to {:.1f}".format(*found.interval)
    row = (other.accuracy, found.difference, interval, f"{found.p_value:.4f}")
    return Table("Paired test", ("other's accuracy", "our lead", "95% interval", "p"), (row,))
