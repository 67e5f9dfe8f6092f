"""SVG, PNG and PDF, and a document in a notebook."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import GUESS, KILN, staircase
from support import CASES, make, tree_rows, treebank_documents

import rhetra
from rhetra.render.drawing import draw
from rhetra.render.figures import tree_figure
from rhetra.render.lettering import printable, text_width, wrap
from rhetra.render.sides import sides_of
from rhetra.render.svg import to_svg

SVG = "{http://www.w3.org/2000/svg}"
WORDS = st.sampled_from(
    ["It rained,", "so we all stayed in and read.", "因为下雨，", "باران بارید"]
)


@pytest.fixture
def drawn(tmp_path):
    def svg(document, **options):
        draw(document, tmp_path / "figure.svg", **options)
        return ElementTree.parse(tmp_path / "figure.svg").getroot()

    return svg


def labels(root):
    return {text.text: text for text in root.iter(f"{SVG}text")}


def numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def arcs(root):
    return [numbers(p.get("d")) for p in root.iter(f"{SVG}path") if p.get("d").count("C") == 2]


def test_arcs_lead_from_each_satellite_to_the_one_nucleus(drawn):
    root = drawn(rhetra.read(CASES / "two-satellites.dis"))
    left, nucleus, right = (float(labels(root)[number].get("x")) for number in "123")
    ends = sorted((arc[0], arc[-2]) for arc in arcs(root))
    assert ends == [pytest.approx((x, nucleus), abs=4) for x in (left, right)]
    assert len({labels(root)[number].get("y") for number in "123"}) == 1


def test_a_part_is_its_smallest_subtree_with_the_rest_folded(drawn):
    found = labels(drawn(KILN, only=range(2, 4)))
    assert ("1–5" in found, "1–6" in found, "1–2" in found, "2" in found) == (1, 0, 1, 0)
    assert len(arcs(drawn(staircase(2000), columns=8))) == 7


def test_gold_chains_are_solid_and_predicted_ones_dashed(drawn):
    root = drawn(GUESS, gold=KILN, figure="chains")
    curves = [p for p in root.iter(f"{SVG}path") if p.get("d").count("C") == 1]
    assert [bool(curve.get("stroke-dasharray")) for curve in curves] == [False, False, True, True]
    assert [text.text for text in root.iter(f"{SVG}text")].count("×") == 2
    assert ", ".join(KILN.chains[0].keywords) in labels(root)


def test_a_document_with_only_links_draws_its_chains(drawn):
    found = labels(drawn(replace(KILN, edus=None, tree=None), only=range(1, 2)))
    assert ("A mason patched the kiln." in found, "The kiln works again." in found) == (True, False)


@given(st.data(), st.integers(2, 9))
def test_the_marks_are_the_errors_that_parseval_counts(data, count):
    gold, predicted = (
        make(list("abcdefghi"[:count]), data.draw(tree_rows(0, count))) for _ in "12"
    )
    report = rhetra.evaluate(gold, predicted)
    for side in sides_of(predicted, gold)[0]:
        verdicts = [verdict for edus, verdict in side.verdicts.items() if len(edus) > 1]
        assert 100 * verdicts.count("same") / (count - 1) == pytest.approx(report.full.f1)
        assert 100 - 100 * verdicts.count("span") / (count - 1) == pytest.approx(report.span.f1)


@given(st.text(), st.integers(20, 200))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = wrap(text, width, 12)
    assert "".join(lines).replace(" ", "") == printable(text).replace(" ", "")
    assert max(text_width(line, 12) for line in lines) <= width + 0.01


def test_chinese_breaks_between_characters_but_not_before_a_comma():
    assert wrap("因为下雨，我们留下。", 48, 12) == ["因为下", "雨，我们", "留下。"]


@given(treebank_documents(st.text(min_size=1).map(str.strip).filter(bool)))
@settings(max_examples=40)
def test_any_text_gives_svg_of_lines_and_labels_alone(document):
    root = ElementTree.fromstring(to_svg(tree_figure(sides_of(document)[0])).encode())
    tags = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert tags <= {"svg", "rect", "path", "text", "g", "title"}


def shapes(root):
    for shape in root.iter():
        if shape.tag in (f"{SVG}path", f"{SVG}text"):
            place = numbers(shape.get("d") or f"{shape.get('x')} {shape.get('y')}")
            names = ("fill", "stroke", "stroke-dasharray", "font-size", "font-style", "font-weight")
            yield shape.text, [shape.get(name) for name in names], place


def test_the_viewer_draws_the_same_diagram_and_no_labels_collide(show):
    documents = [KILN, make(["Title", "A", "B"], [(0, 3, "NN", None), (1, 3, "NS", "list")])]

    @given(treebank_documents(WORDS))
    @settings(max_examples=25)
    def collect(document):
        documents.append(document)

    collect()
    page = show(documents)
    for document in documents:
        page.keyboard.press("2")
        page.evaluate("document.getElementById('unfold').click()")
        saved = ElementTree.fromstring(page.evaluate("diagramsAsSvg(app.views)"))
        ours = ElementTree.fromstring(to_svg(tree_figure(sides_of(document)[0])))
        expected = [(*looks, pytest.approx(place, abs=0.06)) for *looks, place in shapes(ours)]
        assert list(shapes(saved)) == expected
        assert not page.evaluate(
            """[...document.querySelectorAll('.diagram text')].map(t => t.getBBox()).some(
                (a, i, all) => all.slice(i + 1).some(b => Math.abs(a.y - b.y) < 8
                    && a.x < b.x + b.width && b.x < a.x + a.width))"""
        )
        page.keyboard.press("]")


def test_png_and_pdf_show_the_figure_with_no_browser(drawn, tmp_path):
    from matplotlib.image import imread

    document = make([r"It costs $5 \frac or $6,", "so we left."], [(0, 2, "SN", "causal-cause")])
    draw(document, tmp_path / "a.png")
    draw(document, tmp_path / "a.pdf")
    root, pixels = drawn(document), imread(tmp_path / "a.png")
    assert pixels.shape[:2] == (3 * int(root.get("height")), 3 * int(root.get("width")))
    for label in labels(root).values():
        x, y = (round(3 * float(label.get(axis))) for axis in "xy")
        assert pixels[y - 18 : y, x - 20 : x + 20, :3].min() < 0.5
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_a_png_says_which_letters_no_font_has(tmp_path):
    with pytest.warns(rhetra.RhetraWarning, match="No installed font.*\U000dfff0"):
        draw(make(["A \U000dfff0"], []), tmp_path / "a.png")


def test_a_png_is_folded_or_refused_when_it_would_be_too_large(tmp_path, monkeypatch):
    monkeypatch.setattr("rhetra.render.drawing._MOST_PNG_COLUMNS", 3)
    with pytest.warns(rhetra.RhetraWarning, match="folded to 3 columns"):
        draw(KILN, tmp_path / "a.png")
    with pytest.raises(rhetra.InputError, match="too many for a PNG"):
        draw(staircase(400), tmp_path / "b.png", columns=400)
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]


@pytest.mark.parametrize(
    ("documents", "name", "options", "message"),
    [
        (KILN, "a.gif", {}, "end it in .html"),
        (KILN, "a.html", {"columns": 3}, "controls of its own"),
        (KILN, "a.svg", {"figure": "arcs"}, "'tree' or 'chains'"),
        (KILN, "a.svg", {"only": range(5, 7)}, "has 6 EDUs"),
        ([KILN, KILN], "a.svg", {}, "there are 2"),
        ([], "a.html", {}, "no documents"),
        ("A text.", "a.html", {}, "found a str"),
        (rhetra.Document(text=" "), "a.svg", {}, "is blank"),
        (make(["A", "B"]), "a.svg", {}, "no tree"),
        (make(["A"], []), "a.svg", {"figure": "chains"}, "no topic links"),
    ],
)
def test_what_cannot_be_drawn_is_one_clear_error(tmp_path, documents, name, options, message):
    with pytest.raises(rhetra.InputError, match=message):
        draw(documents, tmp_path / name, **options)


def test_a_notebook_gets_figures_with_no_script_and_no_ids(page):
    priced = make(["<b>$5</b> or", "$6 <script>"], [(0, 2, "NN", "list")], id="<i>")
    documents = KILN, priced, replace(priced, tree=None), rhetra.Document(text="")
    page.set_content("".join(d._repr_mimebundle_()["text/html"] for d in documents))
    assert page.locator("body :is(script, style, b, i, [id], [src], [href])").count() == 0
    assert page.locator("svg").count() == 3
    assert page.locator(".tex2jax_ignore.mathjax_ignore :text('$5')").count() == 2


def test_a_notebook_gets_an_overview_of_a_long_document():
    html = staircase(2000)._repr_mimebundle_()["text/html"]
    assert (len(html) < 100_000, "This is a part" in html) == (True, True)
