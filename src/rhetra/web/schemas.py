"""What the service takes and gives. The names and descriptions are those of its OpenAPI file."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from rhetra.text.layout import ParagraphMode

_EXAMPLE = "The trial failed, so we will repeat it. The new trial starts tonight."


class ParseRequest(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    text: str = Field(examples=[_EXAMPLE])
    id: str | None = Field(default=None, description="Given back in the answer.")
    paragraphs: ParagraphMode = Field(default="auto", description="What ends a paragraph.")


class ChunkRequest(ParseRequest):
    max_size: int = Field(default=800, ge=1, description="The largest size of a chunk.")
    overlap: int = Field(default=0, ge=0, description="How much of the last chunk to repeat.")
    unit: Literal["characters", "words"] = Field(
        default="characters", description="What sizes count."
    )


class SummarizeRequest(ParseRequest):
    max_words: int = Field(default=60, ge=1, description="The most words in the summary.")
    cover_chains: bool = Field(
        default=False, description="Take a clause from each main topic chain first."
    )


class Offsets(BaseModel):
    """Half-open, in code points. JavaScript's strings count UTF-16 units instead."""

    start: int
    end: int


class Span(Offsets):
    """A slice of the text. Offsets are half-open, in code points."""

    text: str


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


class Chunk(Span):
    context: list[Span] = Field(description="The nuclei outside the chunk that it depends on.")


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
