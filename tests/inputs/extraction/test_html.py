import html

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from rhetra import InputError, RhetraWarning
from rhetra.inputs.extraction.kinds import extract


def read(markup, **options):
    data = markup if isinstance(markup, bytes) else markup.encode()
    return extract(data, "html", "a.html", **options).text.rstrip("\n")


def test_the_site_around_a_page_is_left_out():
    page = """<!doctype html><title>Shop</title><style>p {margin: 0}</style>
        <header><h1><a href="/">Shop</a></h1></header><nav><a href="/">Home</a></nav>
        <div class="cookie-banner">We use cookies to make this site better for you.</div>
        <ul><li><a href="/a">Pumps</a><li><a href="/b">Pipes</a><li><a href="/c">Taps</a></ul>
        <div class="has-sidebar"><h1>Pump care<a href="#top">¶</a></h1><script>go()</script>
        <p>Drain the <a href="/p">pump</a><span hidden>!</span> before
        <em>winter</em>.<p style="display: none">Old text.
        <section id="navigation"><h2>Navigation</h2>
        <ul><li><a href="/x">Maps</a><li><a href="/y">Stars</a><li><a href="/z">Tides</a></ul>
        </section></div><aside>Buy now</aside><footer>All rights reserved.</footer>"""
    assert read(page) == (
        "# Pump care\n\nDrain the pump before winter.\n\n## Navigation\n\n- Maps\n- Stars\n- Tides"
    )


def test_only_the_main_part_is_read_with_its_title():
    page = "<p>Sign in</p><h1>Pumps</h1><main><p>Drain the pump before winter.</p></main>Jobs"
    assert read(page) == "# Pumps\n\nDrain the pump before winter."


def test_lists_quotations_and_code_keep_their_shape():
    page = """<ol start="9"><li>Drain<ul><li>slowly</ul><li><p>Dry</p><pre>a\n  ```</pre></ol>
        <blockquote>Frost cracks it.</blockquote>One<br>line<br><br>20<sup>3</sup></html>After"""
    assert read(page) == (
        "9. Drain\n   - slowly\n10. Dry\n\n    ````\n    a\n      ```\n    ````\n\n"
        "> Frost cracks it.\n\nOne\nline\n\n20³After"
    )


def test_a_table_of_data_survives_inside_a_table_that_lays_out_the_page():
    page = """<table><tr><td><h1>Costs</h1><td><table><caption>By year</caption>
        <tr><td><td><td colspan=3>2023<td colspan=2>2024
        <tr><td rowspan=2>Pumps<td><td>$<td>(5<td>)<td>$<td>7
        <tr><td><td><td>6<td><td><td>8</table></table>"""
    assert read(page) == (
        "# Costs\n\nBy year\n\n|  | 2023 | 2024 |\n| --- | --- | --- |\n"
        "| Pumps | $(5) | $7 |\n|  | 6 | 8 |"
    )


def test_bold_lines_are_headings_only_where_the_author_marked_none():
    body = "<p><b>Care</b><p>Drain it.<p><b>Ann Lee</b><p>Engineer"
    assert read(body) == "# Care\n\nDrain it.\n\nAnn Lee\n\nEngineer"
    assert "# Care" not in read(f"<h1>A</h1><h2>B</h2>{body}")


def test_only_what_would_be_misread_gets_a_backslash():
    page = "<p># of pumps<p>1984. A dry year<p>- 5 degrees<p>a_b * c [1] #2 C#<p>-5 is cold"
    assert read(page).split("\n\n") == [
        "\\# of pumps", "1984\\. A dry year", "\\- 5 degrees", "a_b * c [1] #2 C#", "-5 is cold"
    ]  # fmt: skip


def test_typed_lists_are_lists():
    assert read("<p>1. Drain<p>2. Dry<p>Or:<p>- wait<p>- sell") == (
        "1. Drain\n2. Dry\n\nOr:\n\n- wait\n- sell"
    )


@given(st.lists(st.text("#-+*=_>|`~<[]:1.) a", min_size=1, max_size=7), min_size=1, max_size=3))
def test_a_paragraph_stays_one_paragraph(lines):
    lines = [line for line in lines if line.strip()] or ["a"]
    markdown = read("<p>" + "<br>".join(map(html.escape, lines)))
    tokens = MarkdownIt().enable("table").parse(markdown)
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]


@pytest.mark.parametrize(
    ("declaration", "encoding", "words"),
    [
        ('<meta charset="windows-1251">', "cp1251", "Поезд"),
        (
            '<meta http-equiv=Content-Type content="text/html; charset=ISO-8859-1">',
            "cp1252",
            "“5 €”",
        ),
        ('<?xml version="1.0" encoding="Shift_JIS"?>', "cp932", "電車①"),
        ('<meta charset="windows-1252">', "utf-16", "café"),
        ('<meta charset="windows-1252">', "utf-8", "café"),
        ('<meta charset="utf-16">', "utf-8", "café"),
        ('<meta charset="no-such-thing">', "utf-8", "café"),
    ],
)
def test_a_declared_encoding_is_honoured_unless_the_bytes_belie_it(declaration, encoding, words):
    assert read(f"{declaration}<p>{words}".encode(encoding)) == words


def test_the_callers_encoding_wins():
    assert read('<meta charset="latin1">Поезд'.encode("koi8-r"), encoding="koi8-r") == "Поезд"


def test_deep_nesting_is_read_or_refused_but_never_cut_short():
    assert read("<div>" * 1500 + "Deep.") == "Deep."
    with pytest.raises(InputError, match="nested too deeply"):
        read("Start." + "<div>" * 5000 + "Deep.")


def test_a_page_that_is_all_script_says_so():
    with pytest.warns(RhetraWarning, match="until its scripts run"):
        assert read("<div id=app></div><script src=app.js></script>") == ""
