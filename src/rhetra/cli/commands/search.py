"""`rhetra search`"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal, cast, get_args

import typer

from rhetra._helpers.files import as_path, open_whole
from rhetra.analysis.hits import Hit
from rhetra.analysis.search import search as find_hits
from rhetra.batch.searching import GROUPS, HIT_COLUMNS, count_hits, hit_record, record_lines
from rhetra.cli import console, options
from rhetra.cli.console import LONG_READING, Bar, Failures
from rhetra.cli.outputs import print_bytes
from rhetra.errors import InputError, WrongCallError
from rhetra.inputs.corpus import Corpus, CorpusReader
from rhetra.render.concordance import draw_line
from rhetra.render.viewer import hits_page

Format = Literal["jsonl", "csv", "html"]
Several = list[str] | None


def _condition(help: str, *flags: str, metavar: str | None = None) -> Any:
    panel = "Conditions. All must hold; repeat one to give alternatives"
    return typer.Option(*flags, help=help, metavar=metavar, rich_help_panel=panel)


def search(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH", help="Treebanks, or the parser's output.")
    ],
    relation: Annotated[
        Several, _condition("A relation or a class.", "--relation", "-r", metavar="NAME")
    ] = None,
    nuclearity: Annotated[Several, _condition("NS, SN or NN.", metavar="KIND")] = None,
    marker: Annotated[Several, _condition("This discourse marker.", metavar="WORDS")] = None,
    any_marker: Annotated[bool, _condition("Any discourse marker.", "--any-marker")] = False,
    no_marker: Annotated[bool, _condition("No discourse marker.", "--no-marker")] = False,
    signal: Annotated[Several, _condition("A signal's type or subtype.", metavar="TYPE")] = None,
    nucleus: Annotated[Several, _condition("Words in a nucleus.", metavar="WORDS")] = None,
    satellite: Annotated[Several, _condition("Words in the satellite.", metavar="WORDS")] = None,
    level: Annotated[
        Several, _condition("Within a sentence, paragraph or document.", metavar="UNIT")
    ] = None,
    min_confidence: Annotated[float | None, _condition("From 0 to 1.")] = None,
    max_confidence: Annotated[float | None, _condition("From 0 to 1.")] = None,
    count_by: Annotated[
        Several, typer.Option(metavar="WHAT", help=f"{', '.join(GROUPS)}; may repeat.")
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", help="A .jsonl, .csv or .html file.")
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", show_default="the output's suffix, or for reading"),
    ] = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
) -> None:
    """Find a corpus's nodes by relation, marker, words, level or confidence; or count them."""
    if bool(marker) + any_marker + no_marker > 1:
        raise WrongCallError("Give only one of --marker, --any-marker and --no-marker.")
    target = None if output in (None, "-") else as_path(output, "--output")
    format = format or _format_of(target)
    if count_by and format == "html":
        raise WrongCallError("The page shows hits, not counts; write counts as .csv or .jsonl.")
    if unknown := set(count_by or ()) - set(GROUPS):
        raise WrongCallError(f"--count-by {min(unknown)} is unknown; use {', '.join(GROUPS)}.")
    failures = Failures()
    corpus = Corpus(paths, encoding=encoding, split=split, on_error=failures.report)
    with Bar("Searching", long_from=LONG_READING) as bar:
        reader = CorpusReader(corpus, bar.show, wanted="treebank")
        if target is not None:
            reader.guard.check(target)
        try:
            hits = find_hits(
                reader.documents(),
                relation=relation,
                nuclearity=nuclearity,
                marker=any_marker if any_marker or no_marker else marker,
                signal=signal,
                nucleus=nucleus,
                satellite=satellite,
                level=level,
                min_confidence=min_confidence,
                max_confidence=max_confidence,
            )
        except InputError as error:
            raise WrongCallError(str(error)) from None
        if format is not None:
            _write(_lines(hits, count_by, format), target, bar)
        elif count_by:
            table = count_hits(hits, count_by)
            with bar.aside():
                console.print_table(table)
        else:
            _print_concordance(hits, bar)
    failures.exit_if_any()


def _format_of(target: Path | None) -> Format | None:
    if target is None:
        return None
    if (suffix := target.suffix.lower().lstrip(".")) in get_args(Format):
        return cast(Format, suffix)
    raise WrongCallError(f"{target} is not a .jsonl, .csv or .html file; rename it, or give -f.")


def _lines(hits: Iterator[Hit], count_by: Several, format: Format) -> Iterable[bytes]:
    if format == "html":
        return [hits_page(hits).encode()]
    if count_by:
        table = count_hits(hits, count_by)
        return record_lines(table.records(), table.columns, format)
    return record_lines(map(hit_record, hits), HIT_COLUMNS, format)


def _write(lines: Iterable[bytes], target: Path | None, bar: Bar) -> None:
    if target is None:
        for line in lines:
            print_bytes(line, bar)
    else:
        with open_whole(target) as file:
            file.writelines(lines)


def _print_concordance(hits: Iterator[Hit], bar: Bar) -> None:
    terminal, total = console.results(), 0
    # Stopping the bar is slow, so it makes room once for each document.
    for _, of_document in groupby(hits, key=lambda hit: id(hit.document)):
        lines = [draw_line(hit, terminal.width) for hit in of_document]
        total += len(lines)
        with bar.aside():
            terminal.print(*lines, sep="\n", soft_wrap=True)
    console.report(f"{console.counted(total, 'hit')}.")
