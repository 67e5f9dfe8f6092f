"""`rhetra.write`: documents to a file or a folder."""

import os

from rhetra._helpers.files import as_path
from rhetra.document import Document, Documents, each_document
from rhetra.errors import FormatError
from rhetra.formats.registry import FORMATS, Format, choose_format
from rhetra.formats.writing import Writer, is_folder, write_file, write_folder
from rhetra.inference.bundled_segmenter import add_sentences


def ready_for(format: Format, document: Document) -> Document:
    return add_sentences(document) if "sentences" in format.needs else document


def write(documents: Documents, path: str | os.PathLike[str], *, format: str | None = None) -> None:
    """Write a document, or several, to a file or a folder.

    The suffix, or `format`, picks the format. A folder gets a file a document; for a list, a
    new path with no suffix is one. One warning lists what the format could not hold.
    """
    target = as_path(path, "write(documents, path)")
    to_folder = target.is_dir() if isinstance(documents, Document) else is_folder(target)
    to_folder |= os.fspath(path).endswith(("/", os.sep))
    if to_folder and format is None:
        raise FormatError(
            f"{target}: for a folder, give format= as one of {', '.join(FORMATS)}; for a file, "
            "add one as its suffix."
        )
    writer = Writer(choose_format(target, format))
    prepared = (ready_for(writer.format, document) for document in each_document(documents))
    (write_folder if to_folder else write_file)(prepared, target, writer)
    writer.report_losses()
