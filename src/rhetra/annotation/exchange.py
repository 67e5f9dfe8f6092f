"""Taking annotators' work out of projects and files: one person's, or everyone's vote."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rhetra.annotation.agreement.report import Agreement, agree
from rhetra.annotation.database import is_database
from rhetra.annotation.export import SUFFIXES, export, topics_file
from rhetra.annotation.project import PROPOSALS, Project, name_key
from rhetra.annotation.results import Works, gather, marks_of, proposals_for
from rhetra.document import Document
from rhetra.errors import InputError, WrongCallError
from rhetra.inputs.corpus import read
from rhetra.inputs.overwriting import OverwriteGuard
from rhetra.inputs.walking import files_under
from rhetra.metrics.report import Granularity, Metric


def export_work(
    project: Project, annotator: str, path: Path, unfinished: bool
) -> Sequence[Document]:
    """Write one person's documents, or the proposals, and give them."""
    if name_key(annotator) == PROPOSALS:
        proposed = [document for document in project.documents() if document.links is not None]
        if not proposed:
            raise InputError(f"{project.path} has no proposals to export.")
        return _write(proposed, {}, path)
    if project.account(annotator) is None:
        names = ", ".join([*(account.name for account in project.accounts()), PROPOSALS])
        raise InputError(f"{project.path} has no annotator {annotator!r}; use one of {names}.")
    works = gather([project], unfinished, only=annotator)
    if not works:
        raise InputError(
            f"{annotator} has finished no document yet. One is finished when each of its "
            "sentences is decided; F on the page keeps the remaining proposals."
        )
    return _write([work.document() for own in works.values() for work in own], works, path)


@dataclass(frozen=True, kw_only=True)
class Vote:
    """How annotators' work is merged and compared."""

    machine: Path | None
    min_confidence: float
    unfinished: bool
    metric: Metric
    labels: Granularity
    encoding: str | None

    def hold(self, paths: Sequence[Path], output: Path | None) -> Agreement:
        """Each path is a project, or one annotator's file or folder."""
        projects = [Project(path) for path in paths if is_database(path)]
        files = [path for path in paths if not is_database(path)]
        if not projects and len(files) < 2 and files[0].exists():
            raise WrongCallError("Give a file or a folder for each annotator, or a project.")
        if len({path.resolve() for path in paths}) < len(paths):
            raise WrongCallError("A path is given twice, and would vote twice; give each once.")
        if output is not None:
            check_destination(output, paths if self.machine is None else [*paths, self.machine])
        works = gather(projects, self.unfinished)
        annotations = {name: [work.document() for work in own] for name, own in works.items()}
        annotations |= zip(_names(files, list(works)), map(self._read, files), strict=True)
        if len(annotations) < 2:
            raise InputError(
                f"A vote needs two annotators who have finished a document, but there is "
                f"{f'only {next(iter(annotations))}' if annotations else 'none'}. For one "
                "person's work, use `rhetra annotate PROJECT --annotator NAME --export FILE`."
            )
        proposed = proposals_for(works) or None
        agreement = agree(
            annotations,
            machine=proposed if self.machine is None else self._read(self.machine),
            min_confidence=self.min_confidence,
            metric=self.metric,
            labels=self.labels,
        )
        if output is not None and not agreement.merged:
            raise WrongCallError(
                "These have no links, and trees are not merged; leave out --output."
            )
        if output is not None:
            _write(agreement.merged, works, output)
        return agreement

    def _read(self, path: Path) -> list[Document]:
        return read(path, encoding=self.encoding)


def check_destination(path: Path, inputs: Iterable[Path]) -> None:
    if path.suffix.lower() not in SUFFIXES or path.is_dir():
        raise WrongCallError(f"{path}: name a file that ends in one of {', '.join(SUFFIXES)}.")
    guard = OverwriteGuard(file for given in inputs for file in (given, *files_under(given)))
    guard.check(path)
    guard.check(topics_file(path))


def _write(documents: Sequence[Document], works: Works, path: Path) -> Sequence[Document]:
    if len(documents) > 1 and path.suffix.lower() == ".json":
        raise WrongCallError(f"{path}: .json holds one document; write several as .jsonl or .tsv.")
    export(documents, marks_of(works), path)
    return documents


def _names(files: Sequence[Path], taken: Sequence[str]) -> list[str]:
    """The files' stems where those tell them apart, and otherwise their paths."""
    choices = (
        [path.stem or str(path) for path in files],
        [str(path) for path in files],
        [str(path.absolute()) for path in files],
    )
    size = len(files) + len(taken)
    return next((names for names in choices if len({*names, *taken}) == size), choices[-1])
