"""Writing documents to a file or a folder."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rhetra._helpers.files import open_whole, write_whole
from rhetra.document import Document
from rhetra.errors import FormatError, RhetraWarning
from rhetra.formats.losses import encodable, find_losses
from rhetra.formats.registry import FORMATS, Format

_NOT_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f\ud800-\udfff<>:"/\\|?*]|^\.')
_LAYER_NAMES = {"edus": "EDUs", "tree": "a tree", "links": "topic links"}


class Writer:
    """Turns documents into a format, and afterwards says once what that format could not hold."""

    def __init__(self, format: Format) -> None:
        self.format = format
        self._losses: dict[str, None] = {}
        self._count = 0

    def encode(self, document: Document) -> bytes:
        """One document as the file has it, without the format's header."""
        self._count += 1
        name = self.format.name
        if self.format.holds_everything:
            return encodable(self.format.write(document)).encode()
        if not document.text.strip() and not self.format.holds_blank:
            if self.format.holds_many:
                self._losses["blank documents"] = None
                return b""
            raise FormatError(
                f"The document {document.id!r} is blank, and .{name} cannot hold that; use .json."
            )
        for layer in self.format.needs:
            if getattr(document, layer) is None:
                raise FormatError(
                    f"A .{name} file holds {_LAYER_NAMES.get(layer, layer)}, which the document "
                    f"{document.id!r} lacks; choose another format, or parse its text first."
                )
        if document.id is None:
            document = replace(document, id=f"document-{self._count}")
        written = encodable(self.format.write(document))
        self._losses.update(dict.fromkeys(find_losses(document, self.format, written)))
        return written.encode()

    def report_losses(self, stacklevel: int = 2) -> None:
        if self._losses:
            warnings.warn(
                f".{self.format.name} cannot hold: {'; '.join(self._losses)}. "
                "Write .json to keep everything.",
                RhetraWarning,
                stacklevel=stacklevel + 1,
            )
            self._losses.clear()


class FileNames:
    """Names in a folder that are safe, and distinct even where case is ignored."""

    def __init__(self, format: Format) -> None:
        self._suffix = f".{format.name}"
        self._taken: set[str] = set()

    def claim(self, id: str | None, folder: Path) -> Path:
        stem = safe_name("document" if id is None else id)
        path, number = folder / f"{stem}{self._suffix}", 1
        while str(path).casefold() in self._taken:
            number += 1
            path = folder / f"{stem}-{number}{self._suffix}"
        self._taken.add(str(path).casefold())
        return path


def safe_name(id: str) -> str:
    """An id as a file's stem. It cannot lead out of its folder, or hide the file."""
    stem = _NOT_IN_A_FILE_NAME.sub("_", str(id))
    # File systems allow a name 255 bytes, and a number and a suffix may follow.
    return stem.encode()[:200].decode(errors="ignore") or "document"


def is_folder(path: Path) -> bool:
    """Whether the path is a folder, or is new and has no suffix."""
    return path.is_dir() or not (path.suffix or path.exists())


def several_in_one_file(path: Path | str, format: Format) -> str:
    """The message for a second document in a format that holds one."""
    many = ", ".join(f".{name}" for name, other in FORMATS.items() if other.holds_many)
    return f"{path}: .{format.name} holds one document; write several to a folder/, or as {many}."


def write_folder(documents: Iterable[Document], folder: Path, writer: Writer) -> None:
    """A file for each document, named by its id."""
    names = FileNames(writer.format)
    for document in documents:
        write_whole(
            names.claim(document.id, folder),
            writer.format.header.encode() + writer.encode(document),
        )


def write_file(documents: Iterable[Document], path: Path, writer: Writer) -> None:
    """All the documents in one file, which is written whole or not at all."""
    with open_whole(path) as stream:
        stream.write(writer.format.header.encode())
        count = 0
        for count, document in enumerate(documents, start=1):
            if count > 1 and not writer.format.holds_many:
                raise FormatError(several_in_one_file(path, writer.format))
            stream.write(writer.encode(document))
        if not count:
            raise FormatError(f"{path}: there are no documents to write.")
