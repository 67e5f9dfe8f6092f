"""Taking annotators' work out of projects and files: one person's, or everyone's vote."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rhetra.annotation.adjudication import Adjudication
from rhetra.annotation.agreement.report import Agreement, agree
from rhetra.annotation.database import is_database
from rhetra.annotation.export import SUFFIXES, TREE_FORMATS, export, export_trees, topics_file
from rhetra.annotation.project import PROPOSALS, Project, name_key
from rhetra.annotation.results import (
    TreeWorks,
    Works,
    documents_of,
    gather,
    gather_trees,
    marks_of,
    over_shared_sentences,
    proposals_for,
)
from rhetra.document import Document
from rhetra.errors import InputError, WrongCallError
from rhetra.formats.writing import is_folder
from rhetra.inputs.corpus import read
from rhetra.inputs.overwriting import OverwriteGuard
from rhetra.inputs.walking import files_under
from rhetra.metrics.report import Granularity, Metric


def export_work(
    project: Project, annotator: str, path: Path, unfinished: bool, format: str | None = None
) -> Sequence[Document]:
    """Write one person's documents, or the proposed links, and give them."""
    tree_format = _tree_format(path, format)
    if name_key(annotator) == PROPOSALS:
        if tree_format is not None:
            raise WrongCallError("The parser's own trees are what `rhetra parse` writes; use that.")
        proposed = [document for document in project.documents() if document.links is not None]
        if not proposed:
            raise InputError(f"{project.path} has no proposals to export.")
        return _write(proposed, {}, path)
    if (account := project.account(annotator)) is None:
        names = ", ".join([*(account.name for account in project.accounts()), PROPOSALS])
        raise InputError(f"{project.path} has no annotator {annotator!r}; use one of {names}.")
    name = account.name
    if name in project.adjudicators():
        Adjudication(project, name).cases()  # takes in what the annotators now agree on
    works: Works = {} if tree_format else gather([project], unfinished, only=name)
    trees: TreeWorks = {}
    if path.suffix.lower() != ".tsv":
        trees = gather_trees([project], unfinished, only=name, untouched=bool(tree_format))
    documents = documents_of(works.get(name, ()), trees.get(name, ()))
    if not documents:
        raise InputError(
            f"{name} has finished no {'tree' if tree_format else 'document'} yet. A tree is "
            "finished when each of its nodes is confirmed, and links are when each sentence is "
            "decided; F on either page keeps the remaining proposals."
        )
    if tree_format is None:
        return _write(documents, works, path)
    export_trees(documents, path, tree_format)
    return documents


def check_export(path: Path, format: str | None, inputs: Sequence[Path]) -> None:
    """Raises unless one person's work can be written there."""
    if _tree_format(path, format) is None:
        check_destination(path, inputs, (*SUFFIXES, *(f".{name}" for name in TREE_FORMATS)))
    else:
        guard = OverwriteGuard(file for given in inputs for file in (given, *files_under(given)))
        for file in (path, *files_under(path)):
            guard.check(file)


def _tree_format(path: Path, format: str | None) -> str | None:
    """The treebank format that is asked for, if one is. A folder gets .rs4, which holds most."""
    if format is not None and format.lower().removeprefix(".") not in TREE_FORMATS:
        raise WrongCallError(f"--to {format} is unknown here; use {', '.join(TREE_FORMATS)}.")
    name = (format or ("rs4" if is_folder(path) else path.suffix)).lower().removeprefix(".")
    return name if name in TREE_FORMATS else None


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
        works = over_shared_sentences(projects, gather(projects, self.unfinished))
        trees = gather_trees(projects, self.unfinished)
        annotations = {
            name: documents_of(works.get(name, ()), trees.get(name, ()))
            for name in {**works, **trees}
        }
        annotations |= zip(_names(files, list(annotations)), map(self._read, files), strict=True)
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
                "These have no links, and trees are not merged; leave out --output. In a project, "
                "`rhetra annotate --adjudicate` makes one tree of several."
            )
        if output is not None:
            _write(agreement.merged, works, output)
        return agreement

    def _read(self, path: Path) -> list[Document]:
        return read(path, encoding=self.encoding)


def check_destination(
    path: Path, inputs: Iterable[Path], suffixes: Sequence[str] = SUFFIXES
) -> None:
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise WrongCallError(f"{path}: name a file that ends in one of {', '.join(suffixes)}.")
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
