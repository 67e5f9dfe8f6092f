"""What `rhetra eval` prints, for people and for programs."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from rich.text import Text

from rhetra.cli import console
from rhetra.metrics.report import SCORES, Report, f1_scores, scores_of
from rhetra.metrics.score import Comparison, compare
from rhetra.metrics.table import Cell, Table


@dataclass(frozen=True)
class Scoreboard:
    report: Report
    documents: int
    intervals: bool
    baseline: Report | None
    against: Report | None
    analyses: Mapping[str, Table]

    def print_json(self) -> None:
        table = {"documents": self.documents, **self._report_table(self.report)}
        if self.baseline is not None:
            table["baseline"] = self._report_table(self.baseline)
        if self.against is not None:
            table["against"] = self._report_table(self.against)
            table["comparison"] = {name: asdict(c) for name, c in self._comparisons().items()}
        if self.analyses:
            table["analyses"] = {kind: found.records() for kind, found in self.analyses.items()}
        print(json.dumps(table, indent=1))

    def print_tables(self) -> None:
        console.print_table(self._scores())
        for signature in dict.fromkeys(
            score.signature for score in scores_of(self.report).values()
        ):
            console.results().print(Text(signature, "dim"), soft_wrap=True)
        extras = [self._paired_test()] if self.against is not None else []
        if tables := [*extras, *self.analyses.values()]:
            print()
        for table in tables:
            console.print_table(table)

    def _report_table(self, report: Report) -> dict[str, Any]:
        table: dict[str, Any] = {"signature": report.signature, **dict.fromkeys(SCORES)}
        for name, score in scores_of(report).items():
            table[name] = {
                key: getattr(score, key) for key in ("precision", "recall", "f1", "signature")
            }
            if self.intervals:
                table[name]["interval"] = score.interval()
        return table

    def _comparisons(self) -> dict[str, Comparison]:
        theirs = scores_of(self.against) if self.against else {}
        return {n: compare(s, theirs[n]) for n, s in scores_of(self.report).items() if n in theirs}

    def _scores(self) -> Table:
        columns = ["score", "precision", "recall", "F1"]
        columns += ["95% interval"] * self.intervals + ["baseline F1"] * bool(self.baseline)
        rows = []
        for name, score in scores_of(self.report).items():
            row: list[Cell] = [name, score.precision, score.recall, score.f1]
            if self.intervals:
                row.append("{:.1f} to {:.1f}".format(*score.interval()))
            if self.baseline is not None:
                row.append(f1_scores(self.baseline).get(name))
            rows.append(tuple(row))
        title = f"Scores on {self.documents} document{'s' * (self.documents != 1)}"
        return Table(title, tuple(columns), tuple(rows))

    def _paired_test(self) -> Table:
        theirs = f1_scores(self.against) if self.against else {}
        rows = tuple(
            (
                name,
                theirs[name],
                c.difference,
                "{:.1f} to {:.1f}".format(*c.interval),
                f"{c.p_value:.4f}",
            )
            for name, c in self._comparisons().items()
        )
        return Table("Paired test", ("score", "other's F1", "our lead", "95% interval", "p"), rows)
