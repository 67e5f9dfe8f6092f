"""Small documents with known trees and links, for the viewer and the bridge."""

from dataclasses import replace

from support import make

from rhetra import Link
from rhetra.span import spans_from_starts

EDUS = [
    "The kiln cracked",
    "because it cooled too fast.",
    "A mason patched the kiln.",
    "Meanwhile the shop sold mugs,",
    "although few were left.",
    "The kiln works again.",
]
ROWS = [
    (0, 6, "NS", "causal-result", 0.2),
    (0, 5, "NN", "joint-other", 0.6),
    (0, 3, "NS", "elaboration-additional", 0.7),
    (0, 2, "NS", "causal-cause", 0.9),
    (3, 5, "NS", "adversative-concession", 0.8),
]


def with_links(document, first_edus, pairs):
    """Sentences start at these EDUs."""
    sentences = spans_from_starts(document.text, [document.edus[i].start for i in first_edus])
    return replace(document, sentences=sentences, links=tuple(Link(*pair) for pair in pairs))


KILN = with_links(make(EDUS, ROWS, id="kiln"), [0, 2, 3, 5], [(0, 1), (1, 3)])
"""Its four sentences are joined as (((1 2) 3) 4)."""

GUESS = with_links(
    make(
        EDUS,
        [
            (0, 6, "NS", "causal-result"),
            (0, 5, "NN", "joint-other"),
            (0, 2, "NS", "explanation-evidence"),
            (2, 5, "NN", "joint-list"),
            (3, 5, "NS", "adversative-concession"),
        ],
        id="kiln",
    ),
    [0, 2, 3, 5],
    [(0, 1), (2, 3)],
)
"""Against KILN it has one other label, one other span and one other link."""


def staircase(count):
    """As deep as a tree can be, with a sentence an EDU and a link from every other one."""
    rows = [(first, count, "NS", "elaboration-additional") for first in range(count - 1)]
    document = make([f"Step {n} is done." for n in range(1, count + 1)], rows, id="stairs")
    return with_links(document, range(count), [(n, n + 1) for n in range(0, count - 1, 2)])
