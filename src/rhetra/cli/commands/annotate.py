"""`rhetra annotate`"""

import shlex
import sys
import threading
import webbrowser
import zlib
from pathlib import Path
from typing import Annotated

import typer

from rhetra._helpers.extras import require_extra
from rhetra.annotation.project import PROPOSALS, Project, checked_name, name_key
from rhetra.annotation.proposals import THRESHOLD, Method, Proposer
from rhetra.annotation.results import gather, progress_table
from rhetra.cli import console, options
from rhetra.cli.annotation_files import add_texts, check_destination, counted, tell, write_result
from rhetra.cli.console import WrongCallError
from rhetra.errors import Error, InputError

_PORTS = range(20_000, 30_000)  # below those that systems hand out by themselves


def annotate(
    path: Annotated[Path, typer.Argument(metavar="PROJECT", help="Its file, such as news.db.")],
    texts: Annotated[
        list[str] | None,
        typer.Argument(metavar="TEXT", help="Files or folders to add, raw or in any format."),
    ] = None,
    annotator: Annotated[
        str | None, typer.Option("--annotator", "-a", help="Whose page to serve, or to export.")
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
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Take out a document that nobody has begun; may repeat."),
    ] = None,
    export: Annotated[
        Path | None,
        typer.Option("--export", "-o", help="Write the annotator's work: .jsonl, .json or .tsv."),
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
    """Annotate topic chains in a browser: a machine proposes links, and people correct them.

    Without --annotator, it tells how far the project is.
    """
    if not texts and (propose or model or threshold is not None or paragraphs != "auto"):
        raise WrongCallError(
            "--propose, --threshold, --model and --paragraphs are for texts that are being added; "
            "name some after the project."
        )
    if threshold is not None and propose != "similarity":
        raise WrongCallError("--threshold is for --propose similarity; add that.")
    _check_annotator(annotator, export, unfinished)
    if export is not None:
        check_destination(export, [path, *map(Path, texts or [])])
    elif annotator is not None:
        require_extra("web", "The annotation page")
    for id in remove or []:
        Project(path).remove(id)
        tell(f"Removed {id!r}.")
    failures = console.Failures()
    if texts:
        add_texts(
            path, texts, Proposer(propose or "parser", model, threshold), paragraphs, failures
        )
    if path.exists() or not failures.count:
        project = Project(path)
        if annotator is None:
            _describe(project)
        elif export is None:
            _serve(project, annotator, host, port, opens)
        else:
            _export(project, annotator, export, unfinished)
    failures.exit_if_any()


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
    if (table := progress_table(project)).rows:
        print()
        console.print_table(table)
    else:
        tell(f"Next: rhetra annotate {shlex.quote(str(project.path))} --annotator NAME")


def _export(project: Project, annotator: str, path: Path, unfinished: bool) -> None:
    if name_key(annotator) == PROPOSALS:
        proposed = [document for document in project.documents() if document.links is not None]
        if not proposed:
            raise InputError(f"{project.path} has no proposals to export.")
        write_result(proposed, {}, path)
        return
    if project.account(annotator) is None:
        names = ", ".join([*(account.name for account in project.accounts()), PROPOSALS])
        raise InputError(f"{project.path} has no annotator {annotator!r}; use one of {names}.")
    works = gather([project], unfinished, only=annotator)
    if not works:
        raise InputError(
            f"{annotator} has finished no document yet. One is finished when each of its "
            "sentences is decided; F on the page keeps the remaining proposals."
        )
    write_result([work.document() for own in works.values() for work in own], works, path)


def _serve(project: Project, annotator: str, host: str, port: int | None, opens: bool) -> None:
    from rhetra.web.annotation import make_app
    from rhetra.web.guards import is_loopback
    from rhetra.web.server import run_server

    others = [account.name for account in project.accounts()]
    account = project.enrol(annotator)
    if others and account.name not in others:
        tell(f"{account.name} is new to the project, which has {', '.join(others)}.")
    if not is_loopback(host):
        tell("The page travels unencrypted, and whoever has its address can read and change it.")

    def announce(url: str) -> None:
        address = f"{url}/{account.key}/"
        tell(f"{account.name}'s page is at this address. Ctrl-C stops it.")
        print(address, flush=True)
        if opens and sys.stderr.isatty() and console.has_screen():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    app = make_app(project, account, host)
    # The same port each time lets a tab that stayed open save what it holds.
    usual = _PORTS[zlib.crc32(account.key.encode()) % len(_PORTS)]
    try:
        run_server(app, host, usual if port is None else port, announce)
    except Error:
        if port is not None:
            raise
        run_server(app, host, 0, announce)
