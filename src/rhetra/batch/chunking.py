"""Chunking a whole corpus, with the workers and the resuming that parsing has."""

import os
from contextlib import closing
from dataclasses import replace
from typing import Literal

from rhetra._helpers.files import as_path
from rhetra.analysis.chunks import SIZES, check_sizes
from rhetra.batch.machines import Machines
from rhetra.batch.parsing import Parsing
from rhetra.batch.result_lines import ChunkLines
from rhetra.batch.results import Results
from rhetra.errors import WrongCallError
from rhetra.inputs.corpus import CorpusLike, PathLike
from rhetra.inputs.progress import Progress, Watcher
from rhetra.inputs.request import MAX_LENGTH
from rhetra.text.layout import ParagraphMode

Unit = Literal["characters", "words"]


def chunk_corpus(
    corpus: CorpusLike,
    output: PathLike,
    max_size: int = 800,
    *,
    overlap: int = 0,
    unit: Unit = "characters",
    resume: bool = False,
    model: str | os.PathLike[str] | None = None,
    paragraphs: ParagraphMode = "auto",
    jobs: int | None = None,
    device: str = "cpu",
    max_length: int = MAX_LENGTH,
    progress: Watcher | None = None,
) -> Progress:
    """Write a corpus's chunks to a .jsonl file, a chunk a line. Gives the final counts.

    `resume` does only the texts that the file lacks. A stored document keeps its units and tree.
    """
    check_sizes(max_size, overlap)
    if unit not in SIZES:
        raise WrongCallError(f"unit={unit!r} is unknown; use {' or '.join(SIZES)}.")
    path = as_path(output, "The output")
    if path.suffix.lower() != ".jsonl" or (path.exists() and not path.is_file()):
        raise WrongCallError(f"{path}: chunks are written a line each; name a .jsonl file.")
    machines = Machines(model, jobs, device, max_length)
    parsing = Parsing(machines, paragraphs, keep_units=True, keep_trees=True)
    reader = parsing.open(corpus, progress, path if resume else None)
    reader.guard.check(path)
    lines = ChunkLines(max_size, overlap, unit)
    with closing(Results(path, resume, parsing.settings(), lines)) as results:
        parsing.fill(results, reader, lines)
    return replace(reader.tracker.progress)
