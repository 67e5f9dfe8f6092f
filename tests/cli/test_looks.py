"""Tables and help on a terminal of ordinary width."""

import io

import pytest
from rich.console import Console

from rhetra import Table
from rhetra.render.tables import draw_table

COLUMNS = ("gold", "predicted", "segmentation F1", "example")
ROW = (
    "adversative-contrast NN",
    "elaboration-additional NS",
    91.5,
    "We tried, and we failed. " * 4,
)


@pytest.mark.parametrize("width", [45, 60, 72, 80, 200])
def test_a_table_fits_the_screen_with_no_word_broken(width):
    screen = io.StringIO()
    Console(file=screen, width=width).print(draw_table(Table("", COLUMNS, (ROW,)), width))
    shown = screen.getvalue()
    assert max(map(len, shown.splitlines())) <= width
    words = " ".join(map(str, COLUMNS + ROW)).split()
    assert sorted(shown.replace("─", "").split()) == sorted(words)


@pytest.mark.parametrize("name", ["parse", "view", "eval", "annotate", "agree"])
def test_help_shows_no_value_for_a_flag_and_no_doubled_brackets(command, name):
    shown = command(name, "--help").out
    assert "Usage" in shown
    assert [mark for mark in ("<bool>", "[[", "...}") if mark in shown] == []
