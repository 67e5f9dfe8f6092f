"""An uploaded file's text, read as the command reads a file."""

import threading
import warnings
from dataclasses import replace
from pathlib import PureWindowsPath

from rhetra.errors import RhetraWarning
from rhetra.inputs.contents import document_from, extracted_kind
from rhetra.inputs.request import Request
from rhetra.web.schemas import ParseUpload

_CATCHING = threading.Lock()  # `catch_warnings` changes the state of the whole process


def read_upload(upload: ParseUpload, max_length: int) -> tuple[Request, list[str]]:
    """What to parse, and the warnings that reading gave, which are the client's to see."""
    name = PureWindowsPath(upload.file.filename or "upload")  # it parts at both kinds of slash
    data = upload.file.file.read()
    kind = extracted_kind(name.name, data, upload.format)
    with _CATCHING, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RhetraWarning)
        document = document_from(data, kind, f"{name.name:.80}", upload.encoding, max_length)
    document = replace(document, id=name.stem if upload.id is None else upload.id)
    messages = [str(each.message) for each in caught if each.category is RhetraWarning]
    return Request(document.text, document.id, upload.paragraphs, stored=document), messages
