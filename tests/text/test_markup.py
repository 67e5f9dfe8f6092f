import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rhetra.span import Span, check_cover
from rhetra.text.layout import find_blocks
from rhetra.text.markup.state import MarkupState


def blocks(text):
    return [(block.kind, text[block.start : block.end]) for block in find_blocks(text)]


def assert_reads_as(*expected, between="\n\n"):
    """Join the blocks, with each kind of line end, and find them again."""
    for line_end in ("\n", "\r\n", "\r"):
        text = between.join(source for _, source in expected).replace("\n", line_end)
        assert blocks(text) == [
            (kind, source.strip().replace("\n", line_end)) for kind, source in expected
        ]


def test_a_fence_in_a_list_item_does_not_turn_the_prose_after_it_into_code():
    assert_reads_as(
        ("code", "1. ```sh\n   make\n\n   make test\n   ```"),
        ("prose", "That builds it."),
        ("code", '    name = "No. Not prose."'),
        ("code", "```sh\nls\n```"),
    )


@pytest.mark.parametrize(
    "code",
    [
        "> ```\n> # a\n>\n> b\n> ```",
        "````md\n```\n# a\n```\n````",
        "```md\n- a\n    ```\n    # b\n    ```\n```",
        "~~~\na\n\n# b\n~~~",
        "~~~~\nls\n~~~~",
        "```\nls\n```",
        "      ```\n      a\n\n      ```",
    ],
)
def test_a_fence_ends_at_its_own_closing_mark(code):
    assert_reads_as(("prose", "Try it:"), ("code", code), ("prose", "Done."), between="\n")


@pytest.mark.parametrize(
    "heading",
    ["Why bother?\n===", "Why bother?\n---", "Usage:\n------", "2. Method\n=====", "Go\n=="],
)
def test_an_underlined_line_is_a_heading(heading):
    assert_reads_as(("heading", heading), ("prose", "It saves time."), between="\n")


def test_a_rule_or_a_signature_makes_no_heading():
    assert_reads_as(("prose", "We went home."), ("rule", "-----"), between="\n")
    assert blocks("Hi,\n\nThanks\n--\nAda")[1] == ("prose", "Thanks\n--\nAda")
    assert [kind for kind, _ in blocks("A\n\nwe went\nback home\n---")][1:] == ["prose", "rule"]


@pytest.mark.parametrize(
    "indented",
    [
        "    The tide came in early. Nobody saw it.",
        "\tThe tide came in\nearly that day",
        "    (a) that the tenant has paid the rent in full and on time; or",
        "    - a torch",
    ],
)
def test_indented_prose_is_no_code(indented):
    assert_reads_as(("heading", "# Tides"), ("prose", "She wrote:"), ("prose", indented))


def test_indentation_makes_code_only_in_a_text_that_has_markup():
    verse = "    over the hill\n    and far away"
    assert_reads_as(("prose", "She sang:"), ("prose", verse))
    assert_reads_as(("heading", "# Run"), ("code", "    # first\n    make\n\n    make test"))


def test_restructured_text_is_sliced_as_it_stands():
    assert_reads_as(
        ("heading", "=====\nPumps\n====="),
        ("code", ".. _priming:"),
        ("heading", "Priming\n~~~~~~~"),
        ("code", ".. code-block:: python\n   :linenos:\n\n   pump.fill()\n\n   # then\n   go()"),
        ("heading", "Running\n~~~~~~~"),
        ("prose", "Start it like this::"),
        ("code", "  Press the green button.\n\n  Wait."),
        ("prose", ".. note::"),
        ("prose", "    never dry"),
        ("code", ">>> pump.speed\n3"),
        ("table", "+---+---+\n| a | b |\n+===+===+\n| 1 | 2 |\n+---+---+"),
        ("table", "=== ===\na   b\n=== ===\n1   2\n=== ==="),
    )


@pytest.mark.parametrize(
    "table", ["a | b\n--- | ---\n1 | 2", "| a | b |\n| 1 | 2 |", "> | a |\n> |---|\n> | 1 |"]
)
def test_a_table_needs_neither_borders_nor_a_header(table):
    assert_reads_as(("table", table), ("prose", "That is all."), between="\n")


def test_deep_nesting_does_not_hide_the_rest():
    assert blocks("- " * 500 + "a\n\n" + "> " * 500 + "b\n\n# End")[-1] == ("heading", "# End")


@pytest.mark.parametrize(
    "unit",
    ["> # a\nb\n", "```a\n", "    # a\n", "    a\n\n", ">>> A b.\n", "a::\n\n", "+-+\n", "- > a\n"],
)
def test_lines_are_read_a_bounded_number_of_times(unit, monkeypatch):
    class CountedList(list):
        reads = 0

        def __getitem__(self, index):
            CountedList.reads += 1
            return super().__getitem__(index)

    class CountingState(MarkupState):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.bMarks = CountedList(self.bMarks)

    monkeypatch.setattr("rhetra.text.markup.reader.MarkupState", CountingState)
    reads = []
    for count in (100, 400):
        CountedList.reads = 0
        find_blocks("# Title\n\n" + unit * count + "end")
        reads.append(CountedList.reads)
    assert 0 < reads[1] < 5 * reads[0]


MARKS = ["# ", "- ", "1. ", "> ", ">>> ", "```", "~~~", "|", "---", "===", "== ==", "+-+", "::"]
PIECES = [*MARKS, ".. code:: ", "a", "B c.", "\n", "\n", "\n\n", "\r", "\f", "\u2029", "\ufeff"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, " ", "    ", "\t", "\u00a0", "\x1c"]), max_size=30))
def test_blocks_cover_any_text(pieces):
    text = "".join(pieces)
    spans = [Span(b.start, b.end, text[b.start : b.end]) for b in find_blocks(text)]
    check_cover(text, spans, "paragraphs")
