import pytest
from document_files import docx, epub, word_paragraph, word_style, zipped

from rhetra import InputError
from rhetra.inputs.extraction import archives
from rhetra.inputs.extraction.kinds import extract


def read_word(*paragraphs, **parts):
    return extract(docx("".join(paragraphs), **parts), "docx", "a.docx").text.rstrip("\n")


def numbering(*levels):
    """Lists 1 and 2 share these levels, and 2 starts again."""
    definitions = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
        for depth, (style, pattern) in enumerate(levels)
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    return f'<w:abstractNum w:abstractNumId="0">{definitions}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{list_id}"><w:abstractNumId w:val="0"/>{more}</w:num>'
        for list_id, more in ((1, ""), (2, restart))
    )


def test_word_headings_come_from_the_outline_whatever_their_styles_are_called():
    styles = (
        word_style("Title")
        + word_style("toc 1")
        + word_style("heading 1")
        + word_style("Ann's", '<w:basedOn w:val="heading1"/>')
        + word_style("Klausel", '<w:pPr><w:outlineLvl w:val="1"/></w:pPr>')
    )
    paragraphs = [("Pumps", "Title"), ("Care 2", "toc1"), ("Care", "Ann's"), ("Frost", "Klausel")]
    text = read_word(*(word_paragraph(*p) for p in [*paragraphs, ("# 1 rule",)]), styles=styles)
    assert text == "# Pumps\n\n## Care\n\n### Frost\n\n\\# 1 rule"


def test_word_lists_have_the_numbers_that_word_shows():
    items = [("Drain", (1, 0)), ("slowly", (1, 1)), ("Note.", None), ("Dry", (1, 0))]
    items += [("well", (1, 1)), ("really", (1, 2)), ("Again:", None), ("Fill", (2, 0))]
    levels = numbering(("decimal", "%1."), ("lowerLetter", "(%2)"), ("bullet", "o"))
    assert read_word(*(word_paragraph(w, numbering=n) for w, n in items), numbering=levels) == (
        "1. Drain\n   - (a) slowly\n\nNote.\n\n2. Dry\n   - (a) well\n     - really\n\n"
        "Again:\n\n1. Fill"
    )


def test_word_headings_have_the_numbers_of_their_styles():
    styles = "".join(
        word_style(
            f"heading {depth + 1}",
            f'<w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr></w:pPr>',
        )
        for depth in (0, 1)
    )
    levels = numbering(("upperRoman", "Part %1"), ("decimal", "%1.%2"))
    headings = [word_paragraph("A", f"heading{level}") for level in (1, 1, 2)]
    assert read_word(*headings, styles=styles, numbering=levels) == (
        "# Part I A\n\n# Part II A\n\n## II.1 A"
    )


def test_a_word_table_survives_and_deleted_text_does_not():
    rows = "".join(
        "<w:tr>" + "".join(f"<w:tc>{word_paragraph(cell)}</w:tc>" for cell in row) + "</w:tr>"
        for row in (("Plan", "Price"), ("Free", "0"))
    )
    changed = "<w:p><w:del><w:r><w:delText>Old</w:delText></w:r></w:del><w:ins><w:r><w:t>New"
    assert read_word(f"<w:tbl>{rows}</w:tbl>{changed}</w:t></w:r></w:ins></w:p>") == (
        "| Plan | Price |\n| --- | --- |\n| Free | 0 |\n\nNew"
    )


def test_a_file_that_an_entity_names_is_not_read(tmp_path):
    (tmp_path / "other.txt").write_text("Other text.")
    prolog = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(InputError, match=r"^a\.docx: it declares XML entities"):
        read_word(word_paragraph("&e;"), prolog=prolog)
    book = epub([f"{prolog}<p>See &e;</p>"])
    assert "Other" not in extract(book, "epub", "a.epub").text


@pytest.mark.parametrize("kind", ["docx", "epub"])
def test_an_archive_that_unpacks_past_the_limit_is_refused(kind, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 10**6)
    with pytest.raises(InputError, match=r"^a: it unpacks to 2 MB, past the limit of 1 MB"):
        extract(zipped({"word/document.xml": " " * 2_000_000}), kind, "a")


def test_an_old_or_locked_word_file_is_named():
    with pytest.raises(InputError, match=r"locked with a password, or is in Word's old format"):
        extract(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "docx", "a.docx")


def test_a_book_is_read_in_the_order_of_its_spine_without_its_contents():
    contents = '<div class="toc"><a href="part%201.xhtml">One</a></div>'
    one = '<html><head><title/></head><h1>One</h1><p>It <span epub:type="pagebreak">7</span>rained.'
    two = '<?xml version="1.0" encoding="windows-1251"?><h1>Два</h1>'.encode("cp1251")
    book = epub([contents, one, two])
    assert extract(book, "epub", "a.epub") == ("# One\n\nIt rained.\n\n# Два\n", None)


def test_a_book_is_locked_only_if_its_chapters_are():
    def book(locked):
        listing = f'<encryption><CipherReference URI="{locked}"/></encryption>'
        return epub(["<p>Text."], {"META-INF/encryption.xml": listing})

    assert extract(book("book/font.otf"), "epub", "a.epub").text == "Text.\n"
    with pytest.raises(InputError, match=r"^a\.epub: the book is locked"):
        extract(book("book/text/part%200.xhtml"), "epub", "a.epub")
