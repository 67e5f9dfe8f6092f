"""What a chunk knows, as strings, since many vector stores take no lists in their metadata."""

from rhetra.analysis.chunks import Chunk


def outline_metadata(piece: Chunk) -> dict[str, str]:
    """`headings` and `pages`, where the chunk has them."""
    values = {"headings": " > ".join(piece.headings), "pages": ", ".join(map(str, piece.pages))}
    return {key: value for key, value in values.items() if value}


def context_text(piece: Chunk) -> str:
    """A span a line."""
    return "\n".join(" ".join(span.text.split()) for span in piece.context)
