"""What `rhetra eval` prints, for people and for programs."""

import json
from dataclasses import asdict
from typing import Any

from rich.text import Text

from rhetra.batch.scoring import Scoreboard
from rhetra.cli import console
from rhetra.metrics.report import SCORES, Report, f1_scores, scores_of
from rhetra.metrics.score import Comparison, compare
from rhetra.metrics.table import Cell, Table


def print_json(board: Scoreboard) -> None:
    table = {"documents": board.documents, **_report_table(board, board.report)}
    if board.baseline is not None:
        table["baseline"] = _report_table(board, board.baseline)
    if board.against is not None:
        table["against"] = _report_table(board, board.against)
        table["comparison"] = {name: asdict(c) for name, c in _comparisons(board).items()}
    if board.analyses:
        table["analyses"] = {kind: found.records() for kind, found in board.analyses.items()}
    print(json.dumps(table, indent=1))


def print_tables(board: Scoreboard) -> None:
    console.print_table(_scores(board))
    for signature in dict.fromkeys(score.signature for score in scores_of(board.report).values()):
        console.results().print(Text(signature, "dim"), soft_wrap=True)
    extras = [_paired_test(board)] if board.against is not None else []
    if tables := [*extras, *board.analyses.values()]:
        print()
    for table in tables:
        console.print_table(table)


def _report_table(board: Scoreboard, report: Report) -> dict[str, Any]:
    table: dict[str, Any] = {"signature": report.signature, **dict.fromkeys(SCORES)}
    for name, score in scores_of(report).items():
        table[name] = {
            key: getattr(score, key) for key in ("precision", "recall", "f1", "signature")
        }
        if board.intervals:
            table[name]["interval"] = score.interval()
    return table


def _comparisons(board: Scoreboard) -> dict[str, Comparison]:
    theirs = scores_of(board.against) if board.against else {}
    return {n: compare(s, theirs[n]) for n, s in scores_of(board.report).items() if n in theirs}


def _scores(board: Scoreboard) -> Table:
    columns = ["score", "precision", "recall", "F1"]
    if board.intervals:
        columns.append("95% interval")
    if board.baseline is not None:
        columns.append("baseline F1")
    rows = []
    for name, score in scores_of(board.report).items():
        row: list[Cell] = [name, score.precision, score.recall, score.f1]
        if board.intervals:
            row.append("{:.1f} to {:.1f}".format(*score.interval()))
        if board.baseline is not None:
            row.append(f1_scores(board.baseline).get(name))
        rows.append(tuple(row))
    title = f"Scores on {console.counted(board.documents, 'document')}"
    return Table(title, tuple(columns), tuple(rows))


def _paired_test(board: Scoreboard) -> Table:
    theirs = f1_scores(board.against) if board.against else {}
    rows = tuple(
        (
            name,
            theirs[name],
            c.difference,
            "{:.1f} to {:.1f}".format(*c.interval),
            f"{c.p_value:.4f}",
        )
        for name, c in _comparisons(board).items()
    )
    return Table("Paired test", ("score", "other's F1", "our lead", "95% interval", "p"), rows)
