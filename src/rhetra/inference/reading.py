"""Former names, until their last importers have moved."""

from rhetra.inference.encoded_text import EncodedText as Reading
from rhetra.inference.windows import WindowMap

__all__ = ["Reading", "WindowMap"]
