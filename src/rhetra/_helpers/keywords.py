"""The words that say what a chain is about."""

import math
from collections import Counter
from collections.abc import Sequence

from rhetra._helpers.content_words import ContentWord, content_words_of_each
from rhetra._helpers.stems import stem_of

# These are judgements, with no fit to data on record.
_MOST_KEYWORDS = 4
_LEAST_KEYWORDS = 3
_NAME_WEIGHT = 1.3
_WEAK_WEIGHT = 0.5
_LONGEST_TERM = 6
"""In Chinese characters. A longer run of them is likelier a clause than a term."""

# These do tie sentences together, which links make use of, but they seldom name a topic.
_WEAK_LIST = """
afterward bad best better big despite furthermore good great hence high large long low meanwhile
moreover nevertheless nonetheless old otherwise short small today tomorrow tonight whereas yesterday
"""
_WEAK_STEMS = frozenset(map(stem_of, _WEAK_LIST.split()))


def chain_keywords(
    sentences: Sequence[str], chains: Sequence[Sequence[int]]
) -> list[tuple[str, ...]]:
    """For each chain, the words that run through it and are rare in the rest of the text."""
    words = content_words_of_each(sentences)
    in_text = _sentence_counts(words)
    return [_best_words([words[index] for index in chain], in_text) for chain in chains]


def _sentence_counts(sentences: Sequence[Sequence[ContentWord]]) -> Counter[str]:
    """For each stem, the number of sentences that have it."""
    return Counter(stem for sentence in sentences for stem in {word.stem for word in sentence})


def _best_words(chain: Sequence[Sequence[ContentWord]], in_text: Counter[str]) -> tuple[str, ...]:
    """Words that several of the chain's sentences share; others only to make up the number."""
    in_chain = _sentence_counts(chain)
    uses: dict[str, list[ContentWord]] = {}
    for sentence in chain:
        for word in sentence:
            uses.setdefault(word.stem, []).append(word)

    def weight(stem: str) -> float:
        share_in_chain = in_chain[stem] / in_text[stem]
        return _topic_weight(uses[stem]) * in_chain[stem] * math.sqrt(share_in_chain)

    chosen: list[str] = []

    def choose(stems: Sequence[str], total: int) -> None:
        for stem in stems:
            if len(chosen) >= total:
                return
            keyword = _spelling(uses[stem])
            is_said = uses[stem][0].run and any(stem in k or k in keyword for k in chosen)
            if keyword and not is_said:
                chosen.append(keyword)

    ranked = sorted(uses, key=weight, reverse=True)
    choose([stem for stem in ranked if in_chain[stem] > 1], _MOST_KEYWORDS)
    choose([stem for stem in ranked if in_chain[stem] == 1], _LEAST_KEYWORDS)
    return tuple(chosen)


def _spelling(uses: Sequence[ContentWord]) -> str:
    """The shortest, and in lower case if it is ever written so."""
    if uses[0].run:
        return _shared_term(uses[0].spelling, {word.run for word in uses})
    spellings = (word.spelling for word in uses)
    return min(spellings, key=lambda written: (written[0].isupper(), len(written)))


def _shared_term(pair: str, runs: set[str]) -> str:
    """The pair of characters with those that always stand around it; none if they are too many."""
    sample = min(runs, key=lambda run: (len(run), run))
    start = sample.index(pair)
    end = start + len(pair)

    def is_shared(start: int, end: int) -> bool:
        return end - start <= _LONGEST_TERM + 1 and all(sample[start:end] in run for run in runs)

    while start > 0 and is_shared(start - 1, end):
        start -= 1
    while end < len(sample) and is_shared(start, end + 1):
        end += 1
    return sample[start:end] if end - start <= _LONGEST_TERM else ""


def _topic_weight(uses: Sequence[ContentWord]) -> float:
    """How fit a word of this kind is to name a topic."""
    if any(word.is_name or word.is_noun for word in uses):
        return _NAME_WEIGHT
    # With no tagger, endings are the sign of a verb or an adverb, and topics are nouns.
    is_verb = all(word.spelling.endswith(("ed", "ing", "ly")) for word in uses)
    if is_verb or uses[0].stem in _WEAK_STEMS or len(uses[0].stem) == 1:
        return _WEAK_WEIGHT
    return 1.0
