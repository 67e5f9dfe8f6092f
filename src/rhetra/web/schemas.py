"""What the service takes and gives. The names and descriptions are those of its OpenAPI file."""

from typing import Literal

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field

from rhetra.text.layout import ParagraphMode

_EXAMPLE = "The trial failed, so we will repeat it. The new trial starts tonight."


class ParseOptions(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    id: str | None = Field(default=None, description="Given back in the answer.")
    paragraphs: ParagraphMode = Field(default="auto", description="What ends a paragraph.")


class ChunkOptions(ParseOptions):
    max_size: int = Field(default=800, ge=1, description="The largest size of a chunk.")
    overlap: int = Field(default=0, ge=0, description="How much of the last chunk to repeat.")
    unit: Literal["characters", "words"] = Field(
        default="characters", description="What sizes count."
    )


class SummarizeOptions(ParseOptions):
    max_words: int = Field(default=60, ge=1, description="The most words in the summary.")
    cover_chains: bool = Field(
        default=False, description="Reach more of the text's main topic chains."
    )


class ParseRequest(ParseOptions):
    text: str = Field(examples=[_EXAMPLE])


class ChunkRequest(ParseRequest, ChunkOptions):
    """A text, and how to chunk it."""


class SummarizeRequest(ParseRequest, SummarizeOptions):
    """A text, and how to summarise it."""


class ParseUpload(ParseOptions):
    """A file. Its id is its name without the suffix, unless one is given."""

    model_config = ConfigDict(strict=False)  # a form's numbers come as text

    file: UploadFile
    format: Literal["text", "pdf", "docx", "html", "epub", "eml", "srt", "vtt"] | None = Field(
        default=None, description="By default, the file's name and first bytes tell."
    )
    encoding: str | None = Field(default=None, description="By default, declared or guessed.")


class ChunkUpload(ParseUpload, ChunkOptions):
    """A file, and how to chunk it."""

    model_config = ParseUpload.model_config


class SummarizeUpload(ParseUpload, SummarizeOptions):
    """A file, and how to summarise it."""

    model_config = ParseUpload.model_config


class Offsets(BaseModel):
    """Half-open, in code points. JavaScript's strings count UTF-16 units instead."""

    start: int
    end: int


class Span(Offsets):
    """A slice of the text. Offsets are half-open, in code points."""

    text: str


class Section(Offsets):
    """From a heading's first mark to the end of its last subsection."""

    title: str
    level: int


class Node(BaseModel):
    """An inner node of the RST tree, over the EDUs from `first` up to, but without, `stop`."""

    first: int
    stop: int
    nuclearity: Literal["NS", "SN", "NN"]
    relation: str | None
    confidence: float | None = Field(description="That span, nuclearity and relation are right.")
    added: bool


class Link(BaseModel):
    """Sentence `target` carries on the topic of the earlier sentence `source`."""

    source: int
    target: int
    confidence: float | None


class Chain(BaseModel):
    """The sentences that carry one topic."""

    sentences: list[int] = Field(description="Indices into the document's sentences.")
    keywords: list[str]
    title: Span | None = Field(default=None, description="The phrase that names the topic.")


class Signal(BaseModel):
    """Words that show a relation."""

    node: list[int] = Field(description="`[first, stop]` of the satellite or member that bears it.")
    type: str
    subtype: str
    tokens: list[Offsets]
    status: str | None


class Document(BaseModel):
    """Rhetra's JSON, which `rhetra.from_dict` reads. A layer that the model lacks is null."""

    format: Literal["rhetra"]
    version: Literal[1]
    id: str | None
    text: str
    paragraphs: list[Offsets]
    sentences: list[Offsets]
    edus: list[Offsets]
    tree: list[Node] | None = Field(description="Parents first; null for a blank text.")
    links: list[Link] | None
    chains: list[Chain] | None
    signals: list[Signal] | None = None
    sections: list[Section] | None = None
    pages: list[Offsets] | None = Field(default=None, description="Only for a paged file.")
    salience: list[float] | None = Field(default=None, description="A score for each EDU.")


class Chunk(Span):
    context: list[Span] = Field(description="What the chunk depends on outside itself.")
    headings: list[str] = Field(description="Of the sections that hold it, outermost first.")
    pages: list[int] = Field(description="Counted from 1; empty unless the file has pages.")


class Chunks(BaseModel):
    id: str | None
    chunks: list[Chunk]


class Summary(BaseModel):
    id: str | None
    spans: list[Span] = Field(description="EDUs, in text order.")


class Health(BaseModel):
    status: Literal["ok"]
    version: str = Field(description="Rhetra's release.")
    requests: int = Field(description="How many are being received or parsed, or are waiting.")
    capacity: int = Field(description="With this many requests, the next gets 503.")


class Refusal(BaseModel):
    detail: str = Field(description="What was wrong, and what to do.")
