from itertools import pairwise

import pytest

from rhetra import Document
from rhetra.inference.units import choose_blocks, given_units
from rhetra.text.layout import find_blocks
from rhetra.text.normal_form import normal_form
from rhetra.text.sections import find_sections

TEXT = "Draft.\n\n# Pump\n\n### Parts\n\nA valve.\n\n## Care\n\nOil it.\n\n# Tank\n"


def outline(text, blocks=None):
    sections = find_sections(text, find_blocks(text) if blocks is None else blocks)
    return [(s.level, s.title) for s in Document(text=text, sections=sections).sections]


def test_a_section_runs_from_its_heading_to_the_end_of_its_last_subsection():
    assert [(s.level, s.text) for s in find_sections(TEXT, find_blocks(TEXT))] == [
        (1, "# Pump\n\n### Parts\n\nA valve.\n\n## Care\n\nOil it."),
        (3, "### Parts\n\nA valve."),
        (2, "## Care\n\nOil it."),
        (1, "# Tank"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "= Pump =\nIt lifts water.\n==Care==\nOil it.",
        " = Pump = \r\n It lifts water . \r\n = = Care = = \r\n Oil it . ",
    ],
)
def test_a_wikis_headings_open_sections(text):
    assert outline(text) == [(1, "Pump"), (2, "Care")]
    headings = [block for block in find_blocks(text) if block.level]
    assert [normal_form(text, block).text for block in headings] == ["Pump", "Care"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "No heading.",
        "> # Quoted",
        "- # Listed",
        "```\n# a\n```",
        "== Uneven =",
        "= a + b = c =",
        "== * ==",
    ],
)
def test_these_open_no_section(text):
    assert outline(text) == []


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("\ufeff## The **big** `pump` ##", "The big pump"),
        ("# [Q&amp;A](http://a.example) 1\\. {#qa}", "Q&A 1."),
        ("# <a name='x'></a>C# and snake_case_name", "C# and snake_case_name"),
        ("# ![Logo](a.png)", "Logo"),
        ("The :mod:`pump` module\n----------------------", "The pump module"),
    ],
)
def test_a_title_has_no_marks(heading, title):
    assert outline(heading)[0][1] == title


def test_underlines_have_markdowns_levels_or_else_the_order_of_their_first_use():
    assert outline("Aaa\n---\n\nBbb\n===") == [(2, "Aaa"), (1, "Bbb")]
    text = "====\nAaa\n====\n\nBbb\n^^^\n\nCcc\n===\n\nDdd\n^^^"
    assert outline(text) == [(1, "Aaa"), (2, "Bbb"), (3, "Ccc"), (2, "Ddd")]


def test_the_callers_units_win_over_a_heading():
    cuts = [0, TEXT.index("# Pump"), TEXT.index("A valve"), TEXT.index("# Tank"), len(TEXT)]
    offsets = list(pairwise(cuts))
    edus = given_units(TEXT, offsets, "edus")
    assert outline(TEXT, choose_blocks(TEXT, "auto", [edus])) == [(1, "Pump"), (1, "Tank")]
    assert outline(TEXT, choose_blocks(TEXT, offsets, [])) == [(1, "Pump"), (1, "Tank")]
    assert outline(TEXT, choose_blocks(TEXT, "none", [])) == []
