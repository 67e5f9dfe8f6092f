"""Reading order: a page is cut at the gutters between its columns, until each part has one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from rhetra.inputs.extraction.pdf.geometry import Fragment, PrintedLine, group_lines

_MAX_GUTTERS_TRIED = 16
_MAX_CUTS = 20
_NARROWEST_COLUMN = 7  # ems
_OVERHANG = 4  # points; a quotation mark may hang out of its column


class _Cut(NamedTuple):
    """Two columns side by side, in the order of reading with what lies above and below them."""

    above: list[Fragment]
    left: list[Fragment]
    right: list[Fragment]
    below: list[Fragment]


def find_columns(fragments: list[Fragment]) -> list[list[PrintedLine]]:
    """The lines of each column, or part of a page without columns, in the order of reading."""
    columns = []
    waiting = [fragments]
    cuts = 0
    while waiting:
        part = waiting.pop()
        cut = None
        if cuts < _MAX_CUTS:
            cut = max(_cuts(part), key=lambda cut: len(cut.left) + len(cut.right), default=None)
        if cut is not None:
            waiting += reversed(cut)
            cuts += 1
        elif part:
            columns.append(group_lines(part))
    return columns


def _cuts(fragments: list[Fragment]) -> Iterator[_Cut]:
    """Try a gutter just before each place at which several lines start."""
    ordered = sorted(fragments, key=lambda fragment: fragment.baseline)
    margin = min((fragment.left for fragment in fragments), default=0)
    starts = Counter(
        round(fragment.left)
        for fragment in fragments
        if fragment.left > margin + _NARROWEST_COLUMN * fragment.style.size
    )
    for start, _ in starts.most_common(_MAX_GUTTERS_TRIED):
        gutter = start - _OVERHANG
        crossing = [i for i, f in enumerate(ordered) if _crosses(f, gutter)]
        for before, after in pairwise([-1, *crossing, len(ordered)]):
            if after - before > 3:
                cut = _cut_at(ordered, before + 1, after, gutter)
                if cut is not None and _are_columns(cut.left, cut.right):
                    yield cut


def _crosses(fragment: Fragment, gutter: float) -> bool:
    """Whether it lies on both sides, and does not only stick out of its column a little."""
    return fragment.left < gutter < fragment.right - 0.25 * (fragment.right - fragment.left)


def _cut_at(ordered: list[Fragment], first: int, stop: int, gutter: float) -> _Cut | None:
    # The rest of a line that crosses the gutter stays with that line.
    top = ordered[first - 1].baseline + 2 if first else -float("inf")
    bottom = ordered[stop].baseline - 2 if stop < len(ordered) else float("inf")
    between = [fragment for fragment in ordered[first:stop] if top < fragment.baseline < bottom]
    left = [fragment for fragment in between if fragment.left < gutter]
    right = [fragment for fragment in between if fragment.left >= gutter]
    if not left or not right:
        return None
    # If what crosses is a line of the right column, this is an indent, and not the gutter.
    left_edge = max(fragment.right for fragment in left)
    crossing = ordered[max(first - 1, 0) : first] + ordered[stop : stop + 1]
    if any(fragment.left > left_edge and abs(fragment.left - gutter) < 40 for fragment in crossing):
        return None
    # A short line under both columns, such as the next heading, is drawn after both.
    last_drawn = max(fragment.order for fragment in right)
    lowest = right[-1]
    for fragment in left:
        clearance = fragment.baseline - lowest.baseline
        if clearance > 1.6 * lowest.style.size and fragment.order > last_drawn:
            bottom = fragment.baseline - 2
            break
        if clearance > 0:
            lowest = fragment
    # And one over both, such as a date at the right, is drawn before both.
    first_drawn = min(fragment.order for fragment in left)
    for fragment in right:
        if fragment.baseline < left[0].baseline - 2 and fragment.order < first_drawn:
            top = fragment.baseline + 2
    return _Cut(
        [fragment for fragment in ordered if fragment.baseline <= top],
        [fragment for fragment in left if top < fragment.baseline < bottom],
        [fragment for fragment in right if top < fragment.baseline < bottom],
        [fragment for fragment in ordered if fragment.baseline >= bottom],
    )


def _are_columns(left: Sequence[Fragment], right: Sequence[Fragment]) -> bool:
    """Whether two sides are read one after the other, and not across, as a table's are."""
    if len(left) < 2 or not right:
        return False
    if left[0].baseline > right[-1].baseline + 2 or right[0].baseline > left[-1].baseline + 2:
        return False
    sides = sorted([(f.order, True) for f in left] + [(f.order, False) for f in right])
    crossings = sum(one != other for (_, one), (_, other) in pairwise(sides))
    if crossings <= 1 + len(sides) // 25:
        # Two narrow sides are more likely the labels and the values of a form.
        return _is_wide(left) and _is_wide(right)
    return _is_running_text(left) and _is_running_text(right)


def _is_wide(side: Sequence[Fragment]) -> bool:
    """Whether it has long lines, or is a table in its own right."""
    return _has_long_lines(side) or len(side) > 1.8 * len(group_lines(side))


def _has_long_lines(side: Sequence[Fragment]) -> bool:
    long = [f for f in side if f.right - f.left >= _NARROWEST_COLUMN * f.style.size]
    return 2 * sum(len(f.text) for f in long) > sum(len(f.text) for f in side)


def _is_running_text(side: Sequence[Fragment]) -> bool:
    """Whether most lines are full, and many go on with the sentence of the line before."""
    if len(side) < 3 or not _has_long_lines(side):
        return False
    widths = sorted(fragment.right - fragment.left for fragment in side)
    is_full = median(widths) > 0.75 * widths[len(widths) * 9 // 10]
    continued = sum(fragment.text[0].islower() for fragment in side)
    sentences = sum(". " in fragment.text or fragment.text.endswith(".") for fragment in side)
    return is_full and continued >= 0.4 * len(side) and sentences > 0
