"""A LlamaIndex node parser."""

import asyncio
import os
from collections.abc import Callable, Sequence, Sized
from pathlib import Path
from typing import Any

from rhetra._helpers.extras import require_extra
from rhetra.analysis.chunks import Chunk, check_sizes, chunk
from rhetra.document import Document as Parsed
from rhetra.errors import InputError
from rhetra.inference.loading import MAX_LENGTH
from rhetra.inference.parser import Parser
from rhetra.integrations.functions import PicklableFunction
from rhetra.integrations.metadata import context_text, outline_metadata
from rhetra.integrations.parsers import ParserSettings
from rhetra.text.layout import ParagraphMode

require_extra("llamaindex", "RhetraNodeParser")

from llama_index.core.node_parser import MetadataAwareTextSplitter  # noqa: E402
from llama_index.core.node_parser.node_utils import build_nodes_from_splits  # noqa: E402
from llama_index.core.schema import (  # noqa: E402
    BaseNode,
    Document,
    ImageDocument,
    MetadataMode,
    TextNode,
)
from llama_index.core.utils import get_tokenizer, get_tqdm_iterable  # noqa: E402
from pydantic import Field, field_validator  # noqa: E402

__all__ = ["RhetraNodeParser"]


class RhetraNodeParser(MetadataAwareTextSplitter):
    """Cuts documents where their discourse is loosest, as `rhetra.chunk` does.

    `paragraphs` is the parser's, and the fields after it are `rhetra.load`'s.
    """

    chunk_size: int = Field(default=512, description="The most tokens in a node, with metadata.")
    chunk_overlap: int = Field(default=0, description="The most tokens that a node repeats.")
    tokenizer: Callable[[str], Sized] | None = Field(
        default=None, exclude=True, description="By default LlamaIndex's global one."
    )
    add_context: bool = Field(
        default=False, description="Embed a node with its headings and what it depends on."
    )
    paragraphs: ParagraphMode = "auto"
    model: str | None = None
    threads: int | None = None
    device: str = "cpu"
    max_length: int = MAX_LENGTH

    def __init__(self, **fields: Any) -> None:
        super().__init__(**fields)
        if unknown := fields.keys() - type(self).model_fields.keys():
            raise InputError(f"RhetraNodeParser has no option {min(unknown)!r}; leave it out.")
        check_sizes(self.chunk_size, self.chunk_overlap, ("chunk_size", "chunk_overlap"))
        self._parser()  # a wrong model fails now, and not at the first text

    @field_validator("model", mode="before")
    @classmethod
    def _folder_as_text(cls, model: object) -> object:
        return str(model.absolute()) if isinstance(model, Path) else model

    @field_validator("id_func", mode="before")
    @classmethod
    def _stored_id_func(cls, id_func: object) -> object:
        """`to_dict` keeps only the function's name, so `from_dict` gets the default."""
        return None if isinstance(id_func, dict) else id_func

    @classmethod
    def class_name(cls) -> str:
        return "RhetraNodeParser"

    def __getstate__(self) -> dict[str, Any]:
        """The base class deletes what it cannot pickle, even from the original; it gets a copy."""
        functions = {
            name: PicklableFunction(function, name)
            for name in ("tokenizer", "id_func")
            if (function := getattr(self, name)) is not None
        }
        return MetadataAwareTextSplitter.__getstate__(self.model_copy(update=functions))

    def split_text(self, text: str) -> list[str]:
        return self.split_text_metadata_aware(text, "")

    def split_text_metadata_aware(self, text: str, metadata_str: str) -> list[str]:
        parsed = self._parser()(text, paragraphs=self.paragraphs)
        return [piece.text for piece in self._chunks(parsed, metadata_str)]

    def get_nodes_from_file(
        self,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        encoding: str | None = None,
    ) -> list[BaseNode]:
        """The nodes of whatever `parser.from_file` reads. Those of a PDF have their `pages`."""
        parsed = self._parser().from_file(
            path, format=format, encoding=encoding, paragraphs=self.paragraphs
        )
        source = Document(text=parsed.text, id_=os.fspath(path))
        nodes: list[BaseNode] = [*self._children(source, parsed)]
        return self._postprocess_parsed_nodes(nodes, {source.id_: source})

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        texts = ((node.node_id, node.get_content(MetadataMode.NONE)) for node in nodes)
        documents = self._parser().pipe(texts, paragraphs=self.paragraphs)
        parents = get_tqdm_iterable(nodes, show_progress, "Parsing nodes")
        found: list[BaseNode] = []
        for parent, parsed in zip(parents, documents, strict=True):
            found += self._children(parent, parsed)
        return found

    def _children(self, parent: BaseNode, parsed: Parsed) -> list[TextNode]:
        pieces = self._chunks(parsed, self._get_metadata_str(parent))
        if not pieces and _holds_more_than_white_space(parent):
            pieces = [Chunk(0, 0, "", ())]  # as LlamaIndex's own splitters do
        splits = [piece.text for piece in pieces]
        children = build_nodes_from_splits(splits, parent, id_func=self.id_func)
        # A node of another parser's gives way to its own source, so offsets count from there.
        origin = getattr(parent, "start_char_idx", None) if parent.source_node else 0
        for child, piece in zip(children, pieces, strict=True):
            if origin is not None:
                child.start_char_idx = origin + piece.start
                child.end_char_idx = origin + piece.end
            if self.add_context and piece.context:
                child.metadata["context"] = context_text(piece)
            added = {k: v for k, v in outline_metadata(piece).items() if k not in parent.metadata}
            child.metadata.update(added)
            # What a model is given must stay within `chunk_size`, unless context is asked for.
            hidden = [key for key in added if key == "pages" or not self.add_context]
            child.excluded_embed_metadata_keys = [*child.excluded_embed_metadata_keys, *hidden]
            child.excluded_llm_metadata_keys = [*child.excluded_llm_metadata_keys, *hidden]
        return children

    async def _aparse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        return await asyncio.to_thread(self._parse_nodes, nodes, show_progress, **kwargs)

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]
    ) -> list[BaseNode]:
        """The base class overwrites offsets by searching, which is wrong for repeated text."""
        ours = [(n, n.start_char_idx, n.end_char_idx) for n in nodes if isinstance(n, TextNode)]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in ours:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes

    def _parser(self) -> Parser:
        return ParserSettings(self.model, self.threads, self.device, self.max_length).parser()

    def _chunks(self, parsed: Parsed, metadata: str) -> list[Chunk]:
        tokenize = self.tokenizer or get_tokenizer()
        taken = len(tokenize(metadata)) if metadata and self.include_metadata else 0
        if taken >= self.chunk_size - self.chunk_overlap:
            raise InputError(
                f"The metadata of {parsed.id or 'the text'} takes {taken} tokens, which leaves no "
                f"room in chunk_size={self.chunk_size}; raise that, or shorten the metadata."
            )
        room, overlap = self.chunk_size - taken, self.chunk_overlap
        return chunk(parsed, room, overlap=overlap, size=lambda text: len(tokenize(text)))


def _holds_more_than_white_space(node: BaseNode) -> bool:
    """A node with no text at all stands for something else: an image, a vector, or just its id."""
    return isinstance(node, ImageDocument) or bool(node.metadata) or not node.get_content()
