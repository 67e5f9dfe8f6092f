import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from document_files import lines, pdf, text

from rhetra import InputError, RhetraWarning
from rhetra.inputs.extraction.kinds import extract

PROSE = (
    "The survey covered twelve farms in the north of the valley, and each of them kept a record "
    "of the water that it drew from the river. Most of the farms used less after the new meters "
    "were installed, although two of them grew more than in the year before. The council will "
    "therefore offer the same meters to the farms in the south, where the river often runs dry "
    "in the late summer and the wells have begun to fail."
)
WIDE, NARROW = textwrap.wrap(PROSE, 95), textwrap.wrap(PROSE, 45)
PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q\n"


def read(*pages, **options):
    return extract(pdf(*pages, **options), "pdf", "a.pdf")


def blocks(*pages, **options):
    return read(*pages, **options).text.rstrip("\n").split("\n\n")


def row(y, *cells):
    return "".join(text(72 + 120 * n, y, cell) for n, cell in enumerate(cells) if cell)


def test_a_sentence_and_a_word_go_on_across_a_page_without_its_header_and_number():
    def page(number, texts):
        header = text(72, 40, "Valley Water Report 2024")
        return header + lines(72, 100, texts) + text(300, 750, str(number))

    result = read(
        page(7, ["Each farm kept a record of the irri-", "gation water that it drew in sum-"]),
        page(8, ["mer and in autumn."]),
    )
    assert result.text == (
        "Each farm kept a record of the irrigation water that it drew in summer and in autumn.\n"
    )
    assert result.page_starts == (0, result.text.index("mer and"))


def test_headers_that_change_with_the_chapter_go_and_numbered_headings_stay():
    pages = [
        text(72, 40, title) + text(500, 40, str(n)) + text(72, 100, f"Part {n}", 10, "bold")
        + lines(72, 125, WIDE) + text(280, 750, f"Page {n} of 4")
        for n, title in enumerate(["Rivers", "Wells", "Meters", "Costs"], 1)
    ]  # fmt: skip
    assert blocks(*pages) == [part for n in range(1, 5) for part in (f"# Part {n}", PROSE)]


def test_text_that_every_page_repeats_is_not_a_header():
    assert blocks(*[lines(72, 50, WIDE)] * 3) == [PROSE] * 3


@pytest.mark.parametrize("drawn", ["by column", "right first", "across"])
def test_columns_are_read_in_order_however_they_were_drawn(drawn):
    left = [text(72, 130 + 12 * n, line) for n, line in enumerate(NARROW[:5])]
    right = [text(320, 130 + 12 * n, line) for n, line in enumerate(NARROW[5:])]
    assert len(right) == 5
    across = [piece for pair in zip(left, right, strict=True) for piece in pair]
    order = {"by column": left + right, "right first": right + left, "across": across}[drawn]
    title = text(150, 100, "Water in the valley and who uses it", 18, "bold")
    page = title + "".join(order) + text(72, 230, "Costs", 14, "bold") + lines(72, 250, WIDE)
    assert blocks(page) == ["# Water in the valley and who uses it", PROSE, "## Costs", PROSE]


def test_headings_are_ranked_by_size_and_then_by_number():
    titles = [("Report", 20), ("1 Farms", 12), ("1.1 North", 12), ("Meters", 10), ("2 Wells", 12)]
    page = "".join(
        text(72, 100 + 110 * n, title, size, "bold") + lines(72, 125 + 110 * n, WIDE)
        for n, (title, size) in enumerate(titles)
    )
    assert blocks(page)[::2] == [
        "# Report", "## 1 Farms", "### 1.1 North", "#### Meters", "## 2 Wells"
    ]  # fmt: skip


def test_an_indent_starts_a_paragraph():
    page = lines(72, 100, WIDE) + text(90, 160, WIDE[0]) + lines(72, 172, WIDE[1:])
    assert blocks(page) == [PROSE, PROSE]


def test_lists_keep_their_depth_with_typed_or_drawn_bullets():
    page = (
        text(72, 100, "Before winter, do these things:")
        + text(80, 112, "•") + text(100, 112, "Drain the pump")
        + "110 670 3 3 re f\n" + text(120, 124, "Open the valve")
        + text(80, 136, "• Lock the shed")
        + lines(80, 160, ["1. Wait for spring.", "2. Fill it."])
    )  # fmt: skip
    assert blocks(page)[1].split("\n") == [
        "- Drain the pump", "  - Open the valve", "- Lock the shed",
        "1. Wait for spring.", "2. Fill it.",
    ]  # fmt: skip


def test_a_table_has_wrapped_and_empty_cells_and_goes_on_over_the_page():
    header = row(100, "Plan", "Price", "Notes")
    wrapped = lines(72, 140, ["Large", "Business"]) + text(312, 146, "Ask us")
    result = read(
        header + row(120, "Free", "0", "Resets at midnight") + wrapped,
        header + row(120, "School", "5", "A|B"),
    )
    assert result.text.splitlines() == [
        "| Plan | Price | Notes |",
        "| --- | --- | --- |",
        "| Free | 0 | Resets at midnight |",
        "| Large Business |  | Ask us |",
        "| School | 5 | A\\|B |",
    ]
    assert result.page_starts == (0, result.text.index("| School"))


def test_a_footnote_stays_on_its_page_and_out_of_the_sentence():
    note = text(72, 700, "The count is from the spring of last year.", 8)
    result = read(lines(72, 640, WIDE[:3]) + note, lines(72, 100, WIDE[3:]))
    assert result.text == f"The count is from the spring of last year.\n\n{PROSE}\n"
    assert result.text[result.page_starts[1] :].startswith(WIDE[3])


def test_a_raised_mark_does_not_change_a_number():
    page = "BT /plain 10 Tf 72 700 Td (It fell by 20) Tj /plain 7 Tf 4 Ts (3) Tj ET"
    assert blocks(page) == ["It fell by 20³"]


@pytest.mark.parametrize(
    ("above", "below", "joined"),
    [
        ("the new me-", "ters", "the new meters"),
        ("a well-", "known farm", "a well-known farm"),
        ("the Anglo-", "Saxon farm", "the Anglo-Saxon farm"),
        ("in 2019-", "2020", "in 2019-2020"),
        ("the pre-", "and post-war years", "the pre- and post-war years"),
        ("one co-op and a co-", "op", "one co-op and a co-op"),
    ],
)
def test_a_hyphen_goes_only_where_it_splits_a_word(above, below, joined):
    assert blocks(lines(72, 100, [above, below])) == [joined]


def test_code_keeps_its_indents():
    code = text(72, 180, "if dry:", font="code") + text(96, 192, "# stop", font="code")
    assert blocks(lines(72, 100, WIDE) + code) == [PROSE, "```\nif dry:\n    # stop\n```"]


def test_a_table_of_contents_goes_and_a_price_list_stays():
    def dotted(numbers):
        return lines(72, 100, [f"{a} {'.' * 30} {n}" for a, n in zip("ABC", numbers, strict=True)])

    result = read(dotted([2, 2, 3]), lines(72, 100, WIDE), dotted([40, 15, 3]))
    assert result.text == f"{PROSE}\n\nA … 40\n\nB … 15\n\nC … 3\n"


def test_a_turned_page_is_read_and_a_watermark_is_not():
    turned = f"q 0 1 -1 0 800 0 cm {lines(72, 300, WIDE)} Q\n"
    watermark = "BT /bold 60 Tf 0.7 0.7 -0.7 0.7 200 300 Tm (DRAFT) Tj ET"
    assert blocks(turned + watermark, page_entries="/Rotate 90") == [PROSE]


def test_every_page_has_a_start_and_a_scanned_one_is_named():
    with pytest.warns(RhetraWarning, match="a.pdf: page 3 has a picture but no text"):
        result = read("", text(72, 300, "One."), PICTURE, text(72, 300, "Two."), "")
    assert result == ("One.\n\nTwo.\n", (0, 0, 6, 6, 11))


def test_a_scan_is_refused_even_with_stamped_page_numbers():
    with pytest.raises(InputError, match=r"^a\.pdf: it has no text.*OCR"):
        read(PICTURE + text(300, 750, "1"), PICTURE + text(300, 750, "2"))


def test_a_locked_file_is_refused():
    key = "<" + "ab" * 32 + ">"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key} >> /ID [{key} {key}]"
    with pytest.raises(InputError, match=r"^a\.pdf: it is locked with a password"):
        read(text(72, 100, "Secret."), trailer_entries=lock)


def test_threads_get_their_own_text_from_files_that_are_opened_more_than_once():
    files = [pdf(*(text(72, 300, f"File {n}, page {p}.") for p in range(55))) for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda data: extract(data, "pdf", "a.pdf"), files))
    for n, result in enumerate(results):
        assert result.text == "\n\n".join(f"File {n}, page {p}." for p in range(55)) + "\n"


def test_the_example_that_chromium_printed_has_the_text_of_its_source():
    examples = Path(__file__).parents[3] / "docs" / "examples"
    printed = extract((examples / "handbook.pdf").read_bytes(), "pdf", "a.pdf")
    assert printed.text == extract((examples / "handbook.html").read_bytes(), "html", "a").text
    assert len(printed.page_starts) == 3
