"""Labelling given pairs of units, with the head that labels a tree's nodes.

That head reads two neighbouring spans, whereas a pair names only the central unit of each. So:

1. The dependent unit's span grows outwards over all that depends on it, by the other pairs.
2. The two spans meet between the units, at the cut that parts the fewest other pairs. Where
   several cuts do, the split head weighs them.
3. Of the labels that fit the pair's direction, the probabilities are summed into the task's 17.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rhetra.document import Document
from rhetra.errors import ModelError
from rhetra.inference.arrays import Floats, Ints, ensemble_softmax
from rhetra.inference.constraints import EduRange, nesting_depths
from rhetra.inference.encoded_text import EncodedText, encode_windows
from rhetra.inference.encoder_input import text_to_windows
from rhetra.inference.network import Label, Model, TreeScorer
from rhetra.inference.splitting import candidate_cuts
from rhetra.inference.units import Units, boundary_codes, complete_units
from rhetra.inference.windows import WindowMap
from rhetra.inputs.pairs import Pair
from rhetra.relations import DISRPT_LABEL_OF, DISRPT_LABELS
from rhetra.span import Span, spans_from_starts

_NOT_SPACE = re.compile(r"\S")
_WITHOUT_A_CUT = "elaboration"
"""For two units that start together. It is the commonest label in GUM."""


class EduPair(NamedTuple):
    """A pair in text order. Each unit is the indices of its EDUs, ascending."""

    earlier: tuple[int, ...]
    later: tuple[int, ...]
    earlier_depends: bool

    @property
    def gap(self) -> EduRange:
        """What lies between the two units, and the EDU on each side of that."""
        return max(edu for edu in self.earlier if edu < self.later[0]), self.later[0] + 1


def choose_labels(
    model: Model, document: Document, pairs: Sequence[Pair], window_map: WindowMap = map
) -> list[str]:
    """One of `DISRPT_LABELS` for each pair. The document's own EDUs are not used."""
    shares = _task_shares(model.settings.labels)
    scorer, edus = _read(model, document, pairs, window_map)
    starts = np.array([edu.start for edu in edus])
    placed = [_edu_pair(starts, pair) for pair in pairs]
    apart = list(dict.fromkeys(pair for pair in placed if pair.earlier[0] < pair.later[0]))
    labels = {}
    for pair, cuts in zip(apart, node_cuts(apart, len(edus), scorer.priors), strict=True):
        probs = _label_probs(scorer, cuts, model.settings.temperature)
        labels[pair] = DISRPT_LABELS[int((probs @ shares[int(pair.earlier_depends)]).argmax())]
    return [labels.get(pair, _WITHOUT_A_CUT) for pair in placed]


def node_cuts(pairs: Sequence[EduPair], edu_count: int, priors: Floats | None) -> list[Ints]:
    """Steps 1 and 2. For each pair [cuts, 3]: the (first, cut, stop) that its node may have."""
    firsts, lasts = _outermost_edus(pairs, last=False), _outermost_edus(pairs, last=True)
    joined = [pair.gap for pair in pairs] + [(unit[0], unit[-1] + 1) for unit in firsts]
    depths = nesting_depths(dict.fromkeys(joined), edu_count)
    nodes = []
    for pair in pairs:
        if pair.earlier_depends:
            first, stop = firsts[pair.earlier], pair.later[-1] + 1
        else:
            first, stop = pair.earlier[0], lasts[pair.later] + 1
        cuts = candidate_cuts(priors, depths, *pair.gap)
        nodes.append(np.array([(first, cut, stop) for cut in cuts], dtype=np.int64))
    return nodes


def _outermost_edus(pairs: Sequence[EduPair], *, last: bool) -> dict[tuple[int, ...], int]:
    """For each unit, the first or the last EDU of it and of all that depends on it.

    The pairs need not make a tree: a unit may have several heads, and they may form a cycle.
    """
    heads = defaultdict(list)
    for earlier, later, earlier_depends in pairs:
        dependent, head = (earlier, later) if earlier_depends else (later, earlier)
        heads[dependent].append(head)
    edges = {unit: unit[-1 if last else 0] for p in pairs for unit in (p.earlier, p.later)}
    outermost: dict[tuple[int, ...], int] = {}
    # The outermost unit goes first, so the first edge to reach a head is the one that it keeps.
    for source in sorted(edges, key=edges.__getitem__, reverse=last):
        pending = [source]
        while pending:
            if (unit := pending.pop()) not in outermost:
                outermost[unit] = edges[source]
                pending += heads[unit]
    return outermost


def _label_probs(scorer: TreeScorer, cuts: Ints, temperature: float) -> Floats:
    """[labels]: the mean over the cuts, each weighted by its probability."""
    probs = ensemble_softmax(scorer.labels(cuts) / temperature)
    weights = ensemble_softmax(scorer.splits(cuts) / temperature)
    return np.asarray((weights[:, None] * probs).sum(axis=0))


def _task_shares(labels: Sequence[Label]) -> Floats:
    """Step 3. [2, labels, 17], by whether the earlier unit depends: 1 where a label counts.

    In a list, each member depends on an earlier one.
    """
    shares = np.zeros((2, len(labels), len(DISRPT_LABELS)), dtype=np.float32)
    for index, (nuclearity, relation) in enumerate(labels):
        if (label := DISRPT_LABEL_OF.get(relation.lower())) is not None:
            shares[int(nuclearity == "SN"), index, DISRPT_LABELS.index(label)] = 1
    if 2 * shares.sum() <= len(labels):  # other schemes share a name or two with GUM
        raise ModelError(
            "This model's relations are not GUM's, so it cannot label pairs; use a bundled one, "
            "or one trained on GUM's relations."
        )
    return shares


def _read(
    model: Model, document: Document, pairs: Sequence[Pair], window_map: WindowMap
) -> tuple[TreeScorer, Units]:
    """One pass of the encoder, and of the tree head over EDUs that fit the pairs' units."""
    text = document.text
    parts = list({part for pair in pairs for unit in (pair.dependent, pair.head) for part in unit})
    # A text of tokens has no Markdown, so its paragraphs are only those that its file marks.
    read = text_to_windows(model, text, document.paragraphs or "none")
    given = [*parts, *(document.sentences or ())]
    encoded = encode_windows(model, read.tokens, read.windows, given, window_map)
    paragraph_starts = [block.start for block in read.blocks]
    fixed = {*paragraph_starts, *(span.start for span in given)}
    edus = spans_from_starts(text, sorted(fixed | _starts_outside(text, encoded, parts)))
    sentences, _ = complete_units(text, encoded, document.sentences, edus)
    codes = boundary_codes(
        edus, sentences, paragraph_starts if model.settings.has_paragraphs else ()
    )
    return model.network.tree_scorer(encoded.pool(edus), codes), edus


def _starts_outside(text: str, encoded: EncodedText, parts: Sequence[Span]) -> set[int]:
    """An EDU starts after each part, and where the segmenter says in what no part covers."""
    is_covered = np.zeros(len(text), dtype=bool)
    for part in parts:
        is_covered[part.start : part.end] = True
    _, found = complete_units(text, encoded, None, None)
    following = (_NOT_SPACE.search(text, part.end) for part in parts)
    return {match.start() for match in following if match} | {
        edu.start for edu in found if not is_covered[edu.start]
    }


def _edu_pair(edu_starts: Ints, pair: Pair) -> EduPair:
    def edus_of(unit: Sequence[Span]) -> tuple[int, ...]:
        runs = (range(*np.searchsorted(edu_starts, (part.start, part.end))) for part in unit)
        return tuple(sorted({edu for run in runs for edu in run}))

    dependent, head = edus_of(pair.dependent), edus_of(pair.head)
    return EduPair(min(dependent, head), max(dependent, head), dependent < head)
