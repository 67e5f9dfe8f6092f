"""What `rhetra agree` prints, for people and for programs."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from rich.text import Text

from rhetra.annotation.agreement.report import Agreement
from rhetra.cli import console
from rhetra.metrics.report import f1_scores, scores_of
from rhetra.metrics.table import Cell, Table


def print_json(agreement: Agreement) -> None:
    table = {
        "documents": agreement.documents,
        "kappa": agreement.kappa,
        "f1": agreement.f1,
        "links": _links(agreement),
        "mean_confidence": agreement.mean_confidence,
        "machine_kept": agreement.machine_kept,
        "ties": agreement.ties,
        "filtered": agreement.filtered,
        "annotators": {name: asdict(each) for name, each in agreement.annotators.items()},
        "pairs": [
            {
                "names": p.names,
                "documents": p.documents,
                "kappa": p.kappa,
                "f1": f1_scores(p.report),
            }
            for p in agreement.pairs
        ],
        "signatures": _signatures(agreement),
    }
    print(json.dumps(table, indent=1))


def print_tables(agreement: Agreement) -> None:
    def figures(documents: int, kappa: float | None, f1: Mapping[str, float]) -> list[Cell]:
        return [documents, _share(kappa), *map(f1.get, agreement.f1)]

    columns = ["documents", "kappa", *(f"{name} F1" for name in agreement.f1)]
    pairs = [
        [" and ".join(pair.names), *figures(pair.documents, pair.kappa, f1_scores(pair.report))]
        for pair in agreement.pairs
    ]
    if len(pairs) > 1:
        pairs.append(["mean", *figures(agreement.documents, agreement.kappa, agreement.f1)])
    _print("Agreement", ["pair", *columns], pairs)
    if len(agreement.annotators) > 2 or agreement.machine_kept is not None:
        people = [
            [name, *figures(each.documents, each.kappa, each.f1), _percent(each.machine_kept)]
            for name, each in agreement.annotators.items()
        ]
        _print("Each against the others", ["annotator", *columns, "machine links kept"], people)
    if agreement.merged:
        vote: dict[str, Cell] = {
            "documents": len(agreement.merged),
            "links": _links(agreement),
            "ties": agreement.ties,
            "filtered out": agreement.filtered,
            "mean confidence": _share(agreement.mean_confidence),
            "machine links kept": _percent(agreement.machine_kept),
        }
        _print("The vote", list(vote), [list(vote.values())])
    for signature in _signatures(agreement):
        console.results().print(Text(signature, "dim"), soft_wrap=True)


def _print(title: str, columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
    """Without the columns that are empty."""
    kept = [i for i in range(len(columns)) if any(row[i] is not None for row in rows)]
    cells = tuple(tuple(row[i] for i in kept) for row in rows)
    console.print_table(Table(title, tuple(columns[i] for i in kept), cells))


def _links(agreement: Agreement) -> int:
    return sum(len(document.links or ()) for document in agreement.merged)


def _signatures(agreement: Agreement) -> list[str]:
    scores = (score for pair in agreement.pairs for score in scores_of(pair.report).values())
    return list(dict.fromkeys(score.signature for score in scores))


def _share(value: float | None) -> str | None:
    return None if value is None else f"{value:.2f}"


def _percent(value: float | None) -> str | None:
    return None if value is None else f"{value:.1%}"
