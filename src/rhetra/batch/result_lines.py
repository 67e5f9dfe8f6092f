"""The lines of a growing output, and how a resumed run knows the text that each came from."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Protocol

from rhetra.analysis.chunks import SIZES, chunk
from rhetra.document import Document
from rhetra.formats.json_format import dump_json, from_dict


class Origin(NamedTuple):
    """The text that a line came from, and the line's place among that text's."""

    id: object
    key: str
    place: int = 0
    line_count: int = 1


class ResultLines(Protocol):
    """How resuming recognises its texts in one kind of JSON Lines output."""

    def key(self, text: str) -> str:
        """What an `Origin` has for this text."""

    def origin(self, line: Mapping[str, Any]) -> Origin | None:
        """`None` for a line of another kind."""


class DocumentLines:
    """A document a line."""

    def key(self, text: str) -> str:
        return text

    def origin(self, line: Mapping[str, Any]) -> Origin | None:
        if line.get("format") != "rhetra":
            return None
        # The layers are taken on trust, since building them would take far longer.
        from_dict({key: line.get(key) for key in ("format", "version", "id", "text")})
        return Origin(line.get("id"), line["text"])


@dataclass(frozen=True)
class ChunkLines:
    """A chunk a line."""

    max_size: int
    overlap: int
    unit: str

    def __call__(self, document: Document) -> bytes:
        chunks = chunk(document, self.max_size, overlap=self.overlap, size=SIZES[self.unit])
        shared = {"chunks": len(chunks), "digest": self.key(document.text)}
        return "".join(
            dump_json({"id": document.id, "chunk": index, **shared, **asdict(piece)}) + "\n"
            for index, piece in enumerate(chunks)
        ).encode()

    def key(self, text: str) -> str:
        """The sizes count too, so that chunks of other sizes do not pass for done."""
        content = f"{self.max_size} {self.overlap} {self.unit} {text}"
        return hashlib.sha256(content.encode(errors="surrogatepass")).hexdigest()[:16]

    def origin(self, line: Mapping[str, Any]) -> Origin | None:
        key, place, count = (line.get(name) for name in ("digest", "chunk", "chunks"))
        if isinstance(key, str) and isinstance(place, int) and isinstance(count, int):
            return Origin(line.get("id"), key, place, count)
        return None
