import textwrap

import pytest
from support import CASES, STORY

from rhetra import InputError
from rhetra.text.layout import find_blocks
from rhetra.text.normal_form import normal_form


def paragraphs(text, mode="auto"):
    return [text[block.start : block.end] for block in find_blocks(text, mode)]


def seen(text):
    """What the model reads."""
    return [normal_form(text, block).text for block in find_blocks(text)]


def wrapped(text, width):
    return "\n\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", range(24, 110, 7))
def test_wrapping_and_line_ends_do_not_change_what_the_model_reads(width, line_end):
    assert seen(wrapped(STORY, width).replace("\n", line_end) + line_end) == seen(STORY)
    first = STORY.split("\n\n")[0]
    assert seen(textwrap.fill(first, width).replace("\n", line_end)) == seen(first)


def test_a_line_a_paragraph_reads_as_blank_lines_do():
    assert seen("\n" + STORY.replace("\n\n", "\n") + "\n\n") == seen(STORY)


@pytest.mark.parametrize(
    "lines",
    [
        ["The gate was mended today.", "The pump was mended later.", "The barn must wait a while."],
        [
            "Notes from the spring meeting",
            "Questions for the treasurer",
            "Plans for the summer fair",
        ],
        ["Tides", "The sea comes in twice a day, and it goes out as often."],
    ],
)
def test_lines_that_only_happen_to_be_even_are_paragraphs(lines):
    assert paragraphs("\n".join(lines)) == lines


def test_markdown_headings_and_bullets_stand_alone():
    assert seen((CASES / "hard-wrapped.md").read_text()) == [
        "Drying herbs",
        "Bundles that hang near the stove lose their colour quickly, so most growers "
        "pre-fer a dark loft.",
        "What you need",
        "cotton string",
        "a spare hook",
        "The leaves are ready when they crumble.",
    ]


def test_marks_begin_blocks_without_blank_lines_around_them():
    text = "Title\n=====\nYou need:\n1. a pot that\n   holds water\n2. a lid\n"
    text += "## Next\n> Boil\n> it.\n\nDone."
    assert seen(text) == [
        "Title",
        "You need:",
        "a pot that holds water",
        "a lid",
        "Next",
        "Boil it.",
        "Done.",
    ]


def test_a_dash_or_a_number_that_wrapping_put_first_is_no_bullet():
    text = "The orchard gave us less fruit than\n- to be honest - we had hoped, only\n"
    text += "12. The rest fell.\n\nSo."
    assert len(paragraphs(text)) == 2


def test_code_and_tables_are_whole():
    code, table = "```py\nx = 1\n\n# not a heading\n```", "| a | b |\n|---|---|\n| 1. | 2. |"
    text = f"See:\n{code}\nAnd:\n{table}\nEnd."
    assert [(text[b.start : b.end], b.whole) for b in find_blocks(text)] == [
        ("See:", False),
        (code, True),
        ("And:", False),
        (table, True),
        ("End.", False),
    ]


def test_a_fence_that_never_closes_does_not_swallow_the_text():
    assert paragraphs("```\n\nOne.\n\nTwo.") == ["```", "One.", "Two."]


def test_the_modes_override_the_guess():
    text = "a\nb\n\nc"
    assert paragraphs(text, "lines") == ["a", "b", "c"]
    assert paragraphs("a\nb", "blank-lines") == ["a\nb"]
    assert paragraphs(text, "none") == [text]
    with pytest.raises(InputError, match="blank-lines"):
        find_blocks(text, "sometimes")


def test_invisible_characters_and_inline_marks_are_hidden():
    text = "\ufeff\x1b[1mThe **ﬁrst**\u00a0gla\u00adze\u200b, see [the cafe\u0301’s `menu`](http://a.example/b_c)."
    assert seen(text) == ["The first glaze, see the café's menu."]


def test_a_unit_starts_with_its_opening_marks():
    text = "- We *left* early"
    form = normal_form(text, find_blocks(text)[0])
    assert [form.offsets[form.text.index(word)] for word in ("We", "left", "early")] == [0, 5, 12]


@pytest.mark.parametrize(
    "matter",
    [
        "---\ntitle: Tides\ntags:\n- sea\nnote: >\n  It is wet.\n---",
        '+++\r\ntitle = "Tides"\r\n+++',
    ],
)
def test_front_matter_is_one_unit(matter):
    first, second = find_blocks(f"{matter}\nThe sea comes in.")
    assert (first.end, first.kind, second.kind) == (len(matter), "code", "prose")


def test_prose_between_two_rules_is_no_front_matter():
    lines = ["---", "Note: the sea is in.", "We wait for it to go out.", "---"]
    assert paragraphs("\n".join(lines), "lines") == lines


def test_the_marks_of_restructured_text_are_hidden():
    text = "=====\nPumps\n=====\n\n.. note:: Call :py:func:`~pump.go` or ``stop``, as "
    text += "`the guide <http://a.example>`_ and `Pumps`_ say::"
    assert seen(text) == ["Pumps", "note: Call pump.go or stop, as the guide and Pumps say:"]
