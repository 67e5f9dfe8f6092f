"""The texts that a command's paths stand for."""

import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rhetra.cli.console import WrongCallError
from rhetra.cli.outputs import place_of
from rhetra.errors import InputError, RhetraWarning
from rhetra.files import files_under
from rhetra.formats.gum import is_gum
from rhetra.formats.reading import read_file
from rhetra.formats.registry import format_of
from rhetra.parser import Request
from rhetra.text.encoding import check_is_text, decode, read_bytes

_MOST_BYTES_A_CHARACTER = 4


class Input(NamedTuple):
    """A file, or standard input."""

    path: Path | None
    folder: Path = Path()

    @property
    def name(self) -> str:
        return "Standard input" if self.path is None else str(self.path)

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path and self.path.is_file() else 0


def find_inputs(paths: Sequence[str]) -> Iterator[Input | InputError]:
    if not paths and sys.stdin.isatty():
        raise WrongCallError("Give a file or a folder, or pipe a text in; or try `rhetra demo`.")
    for name in paths or ["-"]:
        path = Path(name)
        if name == "-" or not path.is_dir():
            yield Input(None if name == "-" else path)
        elif is_gum(path):
            yield InputError(
                f"{path} is GUM; score on it with `rhetra eval`, or parse its dep folder."
            )
        elif files := files_under(path):
            # Where there are plain texts, files in our formats are earlier results.
            texts = [file for file in files if format_of(file) is None] or files
            if len(texts) < len(files):
                warnings.warn(
                    f"{path}: left out {len(files) - len(texts)} file(s) in treebank formats; name "
                    "them to parse their text.",
                    RhetraWarning,
                    stacklevel=1,
                )
            yield from (Input(file, file.parent.relative_to(path)) for file in texts)
        else:
            yield InputError(f"{path} has no files; check the path.")


def read_requests(
    source: Input, paragraphs: str, keep_units: bool, max_length: int
) -> list[tuple[Request, Path]]:
    """What to parse in one input, each with its place in an output folder."""
    path = source.path
    if path is None:
        return [
            (Request(decode(sys.stdin.buffer.read(), source.name), None, paragraphs), Path("stdin"))
        ]
    format = format_of(path)
    if format is None:
        if source.size > _MOST_BYTES_A_CHARACTER * (max_length + 1):
            with path.open("rb") as stream:
                check_is_text(stream.read(4096), source.name)
            raise InputError(
                f"{path}: its {source.size:,} bytes are past the limit of {max_length:,} "
                "characters; split it, or raise --max-length."
            )
        text = decode(read_bytes(path), source.name)
        return [(Request(text, path.stem, paragraphs), source.folder / path.stem)]
    documents = read_file(path)
    requests = []
    for document in documents:
        request = Request(document.text, document.id, paragraphs)
        if keep_units or format.name == "edus":
            request = request._replace(sentences=document.sentences, edus=document.edus)
        requests.append((request, place_of(document, path, source.folder, len(documents) == 1)))
    return requests
