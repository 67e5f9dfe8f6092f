"""The signals that a drawing shows beside a relation."""

from collections import defaultdict
from collections.abc import Sequence

from rhetra.document import Document
from rhetra.signals import MARKER, ORPHAN, Signal

# What tells a reader most comes first.
_TYPES = (MARKER, "lexical", "graphical", "syntactic")
_LONGEST = 32


def signals_by_node(document: Document) -> dict[range, list[Signal]]:
    """For each relation, by its node's EDUs: the signals that have words, the most telling first.

    An orphan is left out, for its relation is not the node's.
    """
    if not document.signals or document.tree is None:
        return {}
    bearers = {node.edus: node for node in document.tree.walk()}
    ranked = defaultdict(list)
    for signal in document.signals:
        bearer = bearers[signal.source] if isinstance(signal.source, range) else None
        if bearer and bearer.parent and signal.tokens and signal.type != ORPHAN:
            rank = _TYPES.index(signal.type) if signal.type in _TYPES else len(_TYPES)
            is_outside = not bearer.start <= signal.tokens[0].start < bearer.end
            ranked[bearer.parent.edus].append(((rank, is_outside), signal))
    return {
        edus: [signal for _, signal in sorted(own, key=lambda pair: pair[0])]
        for edus, own in ranked.items()
    }


def words_of(signal: Signal, text: str) -> str:
    """Its tokens, with an ellipsis where other words stand between them."""
    words = ""
    for before, token in zip((None, *signal.tokens), signal.tokens, strict=False):
        if before is not None:
            gap = text[before.end : token.start]
            words += " … " if gap.strip() else " " * bool(gap)
        words += token.text
    words = " ".join(words.split())
    return words if len(words) <= _LONGEST else words[: _LONGEST - 1] + "…"


def cue(signals: Sequence[Signal], text: str) -> str:
    """A relation's markers, or else its most telling signal, in quotation marks."""
    shown = [signal for signal in signals if signal.type == MARKER] or signals[:1]
    words = list(dict.fromkeys(words_of(signal, text) for signal in shown))[:3]
    return " ".join(f"“{each}”" for each in words)


def kind_of(signal: Signal) -> str:
    """As a reader would say it."""
    return "marker" if signal.type == MARKER else (signal.subtype or signal.type).replace("_", " ")
