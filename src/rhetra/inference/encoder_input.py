"""The one way from a text to the windows that the encoder reads, for parsing and for training."""

from collections.abc import Iterable
from dataclasses import dataclass

from rhetra.inference.network import Model
from rhetra.inference.tokens import Tokens, tokenize
from rhetra.inference.units import Units, choose_blocks
from rhetra.inference.windows import Window, plan_windows
from rhetra.inputs.request import Offsets
from rhetra.text.layout import Block


@dataclass(frozen=True)
class EncoderInput:
    """A text's paragraphs, their tokens, and those tokens cut into windows."""

    blocks: list[Block]
    tokens: Tokens
    windows: list[Window]


def text_to_windows(
    model: Model, text: str, paragraphs: str | Offsets = "auto", given: Iterable[Units] = ()
) -> EncoderInput:
    """`given` holds the layers that are known already; no paragraph is found inside their units."""
    settings = model.settings
    blocks = choose_blocks(text, paragraphs, given)
    tokens = tokenize(model.tokenizer, text, blocks, settings.special_tokens.unknown)
    windows = list(plan_windows(tokens, settings.window, settings.special_tokens))
    return EncoderInput(blocks, tokens, windows)
