"""`rhetra annotate`"""

import shlex
import sys
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from rhetra._helpers.extras import require_extra
from rhetra.annotation.collecting import collect
from rhetra.annotation.exchange import check_export, export_work
from rhetra.annotation.filling import Additions, add_to_project
from rhetra.annotation.project import PROPOSALS, Project, checked_name
from rhetra.annotation.proposals import THRESHOLD, Method
from rhetra.annotation.results import progress_table, tree_progress_table
from rhetra.annotation.settings import lasting_name
from rhetra.annotation.trees.advice import Advisers
from rhetra.annotation.trees.inventory import read_inventory
from rhetra.cli import console, options
from rhetra.cli.console import LONG_PARSING, Bar, Failures, counted
from rhetra.document import Document
from rhetra.errors import InputError, WrongCallError
from rhetra.inputs.corpus import Corpus

_ADJUDICATOR = "final"


def annotate(
    path: Annotated[Path, typer.Argument(metavar="PROJECT", help="Its file, such as news.db.")],
    texts: Annotated[
        list[str] | None,
        typer.Argument(metavar="TEXT", help="Files or folders to add, raw or in any format."),
    ] = None,
    annotator: Annotated[
        str | None, typer.Option("--annotator", "-a", help="Whose page to serve, or to export.")
    ] = None,
    trees: Annotated[
        bool, typer.Option("--trees", help="Open the tree editor first, not the topic links.")
    ] = False,
    adjudicate: Annotated[
        bool,
        typer.Option(
            "--adjudicate",
            help=f"Decide where annotators differ. The result is the work of {_ADJUDICATOR!r}, "
            "or of --annotator.",
        ),
    ] = False,
    copies: Annotated[
        list[Path] | None,
        typer.Option("--collect", help="Take in the work in a copy of the project; may repeat."),
    ] = None,
    relations: Annotated[
        Path | None,
        typer.Option(help="Set the project's relations: an .rs3 or a .rel.", show_default="GUM's"),
    ] = None,
    proposals: Annotated[
        bool | None,
        typer.Option(
            "--proposals/--no-proposals",
            help="Set whether annotators are shown any proposals.",
            show_default=False,
        ),
    ] = None,
    propose: Annotated[
        Method | None,
        typer.Option(help="Where the added texts' first links come from.", show_default="parser"),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The similarity to exceed.", show_default=str(THRESHOLD)),
    ] = None,
    model: options.Model = None,
    paragraphs: options.Paragraphs = "auto",
    input_format: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Take out a document that nobody has begun; may repeat."),
    ] = None,
    export: Annotated[
        Path | None,
        typer.Option(
            "--export",
            "-o",
            help="Write the work: .jsonl, .json, .tsv, .rs3, .rs4, or a folder.",
        ),
    ] = None,
    to: Annotated[
        str | None,
        typer.Option(help="A folder's format: rs3, rs4, dis or rsd.", show_default="rs4"),
    ] = None,
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Export documents that are only begun, too.")
    ] = False,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="0 is any.", show_default="the annotator's own"),
    ] = None,
    opens: Annotated[
        bool, typer.Option("--open/--no-open", help="Open the page in a browser.")
    ] = True,
) -> None:
    """Annotate RST trees and topic chains in a browser: a machine proposes, and people correct.

    Without --annotator, it tells how far the project is.
    """
    if not texts and (propose or threshold is not None or paragraphs != "auto"):
        raise WrongCallError(
            "--propose, --threshold and --paragraphs are for texts that are being added; name some "
            "after the project. --no-proposals is for a whole project."
        )
    if threshold is not None and propose != "similarity":
        raise WrongCallError("--threshold is for --propose similarity; add that.")
    if adjudicate:
        annotator = annotator or _ADJUDICATOR
    if to is not None and export is None:
        raise WrongCallError("--to is for --export; add that.")
    if trees and (annotator is None or export is not None):
        raise WrongCallError("--trees says which page to open; give it with --annotator alone.")
    _check_annotator(annotator, export, unfinished)
    if export is not None:
        check_export(export, to, [path, *map(Path, texts or [])])
    elif annotator is not None:
        require_extra("web", "The annotation page")
    settings = _settings(relations, encoding, proposals, None if texts else model)
    for id in remove or []:
        Project(path).remove(id)
        console.report(f"Removed {id!r}.")
    failures = Failures()
    if texts:
        corpus = Corpus(
            texts,
            format=input_format,
            encoding=encoding,
            split=split,
            text_field=text_field,
            id_field=id_field,
            on_error=failures.report,
        )
        if proposals is None and path.exists():
            proposals = Project(path).settings().proposes
        with Bar("Proposing links", long_from=LONG_PARSING) as bar:
            additions = add_to_project(
                path,
                corpus,
                propose=propose or ("none" if proposals is False else "parser"),
                threshold=threshold,
                model=model,
                paragraphs=paragraphs,
                progress=bar.show,
            )
        _report_additions(additions, path)
    if path.exists() or not failures.count:
        project = Project(path)
        if settings:
            project.configure(**settings)
        for copy in copies or []:
            taken = counted(collect(project, Project(copy)), "piece")
            console.report(f"Collected {taken} of work from {copy}.")
        if annotator is None:
            _describe(project)
        elif export is None:
            _serve(project, annotator, trees, adjudicate, host, port, opens)
        else:
            report_written(export_work(project, annotator, export, unfinished, to), export)
    failures.exit_if_any()


def _settings(
    relations: Path | None,
    encoding: str | None,
    proposals: bool | None,
    model: str | None,
) -> dict[str, object]:
    """Those that the call changes, checked before anything is written."""
    settings: dict[str, object] = {}
    if relations is not None:
        settings["inventory"] = read_inventory(relations, encoding)
    if proposals is not None:
        settings["proposes"] = proposals
    if model is not None and Advisers(model).model:
        settings["model"] = lasting_name(model)
    return settings


def _check_annotator(annotator: str | None, export: Path | None, unfinished: bool) -> None:
    if export is not None and annotator is None:
        raise WrongCallError(
            f"Say whose work to export with --annotator, or --annotator {PROPOSALS} for the "
            "proposals. `rhetra agree PROJECT -o FILE` writes everyone's vote."
        )
    if export is None and unfinished:
        raise WrongCallError("--unfinished is for --export; add that.")
    if export is None and annotator is not None:
        try:
            checked_name(annotator)
        except InputError as error:
            raise WrongCallError(str(error)) from None


def _describe(project: Project) -> None:
    proposers = project.proposers()
    sources = "; ".join(f"{name}, for {count:,}" for name, count in proposers.items())
    print(f"{counted(sum(proposers.values()), 'document')}. Proposals: {sources or 'none'}.")
    settings = project.settings()
    if settings.inventory is not None:
        print(f"It has {counted(len(settings.inventory.relations), 'relation')} of its own.")
    if not settings.proposes:
        print("Annotators are shown no proposals.")
    elif settings.model is not None:
        console.results().print(Text(f"Trees are proposed by {settings.model}."), soft_wrap=True)
    if (table := progress_table(project)).rows:
        print()
        console.print_table(table)
        if (of_trees := tree_progress_table(project)).rows:
            console.print_table(of_trees)
    else:
        console.report(f"Next: rhetra annotate {shlex.quote(str(project.path))} --annotator NAME")


def _report_additions(additions: Additions, path: Path) -> None:
    if added := additions.added:
        links = counted(sum(len(document.links or ()) for document in added), "proposed link")
        console.report(f"Added {counted(len(added), 'document')} to {path}, with {links}.")
    if additions.passed_over:
        console.report(
            f"Passed over {counted(additions.passed_over, 'document')} that {path} has already."
        )


def report_written(documents: Sequence[Document], path: Path) -> None:
    layers = []
    if trees := sum(document.tree is not None for document in documents):
        layers.append(counted(trees, "tree"))
    if not trees or any(document.links is not None for document in documents):
        layers.append(counted(sum(len(document.links or ()) for document in documents), "link"))
    written = counted(len(documents), "document")
    console.report(f"Wrote {written} with {' and '.join(layers)} to {path}.")


def _serve(
    project: Project,
    annotator: str,
    trees: bool,
    adjudicates: bool,
    host: str,
    port: int | None,
    opens: bool,
) -> None:
    from rhetra.web.annotation_serving import serve_page
    from rhetra.web.guards import is_loopback

    others = [account.name for account in project.accounts()]
    account = project.enrol(annotator, adjudicates=adjudicates)
    if others and account.name not in others and not adjudicates:
        console.report(f"{account.name} is new to the project, which has {', '.join(others)}.")
    if not is_loopback(host):
        console.report(
            "The page travels unencrypted, and whoever has its address can read and change it."
        )

    def announce(root: str) -> None:
        address = root + ("tree" if trees else "adjudication" if adjudicates else "")
        console.report(f"{account.name}'s page is at this address. Ctrl-C stops it.")
        print(address, flush=True)
        if opens and sys.stderr.isatty() and console.has_screen():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve_page(project, account, host, port, announce)
