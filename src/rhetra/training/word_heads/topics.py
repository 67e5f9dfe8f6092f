"""Whether a chain's title mentions the entity that runs through the chain."""

from collections import Counter
from collections.abc import Sequence

from rhetra.document import Chain
from rhetra.formats.corpora.gum_entities import Mention
from rhetra.span import Span

NOUNS = ("NOUN", "PROPN")


def topic_mentions(chain: Chain, mentions: Sequence[Mention]) -> list[Mention]:
    """The chain's noun phrases for the entity that the most of its sentences mention, two at least.

    Pronouns count as mentions, but an entity that the chain never names cannot be its topic. On a
    tie, each of the entities is right.
    """
    inside = [
        (mention, sentence.start)
        for sentence in chain.sentences
        for mention in mentions
        if sentence.start <= mention.head_start < sentence.end
    ]
    spread = Counter(entity for entity, _ in {(m.entity, start) for m, start in inside})
    nouns = [mention for mention, _ in inside if mention.tag in NOUNS]
    widest = max((spread[mention.entity] for mention in nouns), default=0)
    return sorted(
        (mention for mention in nouns if spread[mention.entity] == widest > 1),
        key=lambda mention: mention.start,
    )


def is_mention(title: Span | None, mentions: Sequence[Mention]) -> bool:
    """CorefUD's partial match: the title lies within one of them, and holds its head."""
    return title is not None and any(
        m.start <= title.start <= m.head_start < title.end <= m.end for m in mentions
    )
