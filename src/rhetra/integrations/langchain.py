"""A LangChain text splitter."""

import os
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from rhetra._helpers.extras import require_extra
from rhetra.analysis.chunks import Chunk, check_sizes, chunk
from rhetra.document import Document as Parsed
from rhetra.errors import InputError
from rhetra.inference.loading import MAX_LENGTH
from rhetra.integrations.functions import PicklableFunction
from rhetra.integrations.metadata import context_text, outline_metadata
from rhetra.integrations.parsers import ParserSettings
from rhetra.text.layout import ParagraphMode

require_extra("langchain", "RhetraTextSplitter")

from langchain_core.documents import Document  # noqa: E402
from langchain_text_splitters import TextSplitter  # noqa: E402

__all__ = ["RhetraTextSplitter"]


class RhetraTextSplitter(TextSplitter):
    """Cuts texts where their discourse is loosest, as `rhetra.chunk` does.

    `add_start_index` puts each chunk's offset in its metadata, and `add_context` the nuclei
    that it depends on. `paragraphs` is the parser's, and the rest are `rhetra.load`'s.
    """

    def __init__(
        self,
        chunk_size: int = 800,
        chunk_overlap: int = 0,
        length_function: Callable[[str], int] = len,
        *,
        add_start_index: bool = False,
        add_context: bool = False,
        paragraphs: ParagraphMode = "auto",
        model: str | os.PathLike[str] | None = None,
        threads: int | None = None,
        device: str = "cpu",
        max_length: int = MAX_LENGTH,
    ) -> None:
        check_sizes(chunk_size, chunk_overlap, ("chunk_size", "chunk_overlap"))
        super().__init__(
            chunk_size, chunk_overlap, length_function, add_start_index=add_start_index
        )
        self._add_context, self._paragraphs = add_context, paragraphs
        self._settings = ParserSettings(model, threads, device, max_length)
        self.split_text("")  # a wrong mode or model fails now, and not at the first text

    def __getstate__(self) -> dict[str, Any]:
        length_function = PicklableFunction(self._length_function, "length_function")
        return {**vars(self), "_length_function": length_function}

    def split_text(self, text: str) -> list[str]:
        parsed = self._settings.parser()(text, paragraphs=self._paragraphs)
        return [piece.text for piece in self._chunks(parsed)]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """Unlike the base class's search, `start_index` is right where a text repeats itself."""
        if metadatas and len(metadatas) != len(texts):
            raise InputError(
                f"There are {len(texts)} texts and {len(metadatas)} metadatas; give one for each."
            )
        documents = []
        for index, parsed in enumerate(
            self._settings.parser().pipe(texts, paragraphs=self._paragraphs)
        ):
            documents += self._documents(parsed, metadatas[index] if metadatas else {})
        return documents

    def split_file(
        self,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        encoding: str | None = None,
    ) -> list[Document]:
        """The chunks of whatever `parser.from_file` reads. Those of a PDF have their `pages`."""
        parsed = self._settings.parser().from_file(
            path, format=format, encoding=encoding, paragraphs=self._paragraphs
        )
        return self._documents(parsed, {"source": os.fspath(path)})

    def _documents(self, parsed: Parsed, inherited: dict[Any, Any]) -> list[Document]:
        documents = []
        for piece in self._chunks(parsed):
            metadata: dict[Any, Any] = {**outline_metadata(piece), **deepcopy(inherited)}
            if self._add_start_index:
                metadata["start_index"] = piece.start
            if self._add_context:
                metadata["context"] = context_text(piece)
            documents.append(Document(page_content=piece.text, metadata=metadata))
        return documents

    def _chunks(self, parsed: Parsed) -> list[Chunk]:
        overlap, size = self._chunk_overlap, self._length_function
        return chunk(parsed, self._chunk_size, overlap=overlap, size=size)
