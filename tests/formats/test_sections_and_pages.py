"""A document's sections and pages: what is valid, and that they are stored."""

import pickle
from dataclasses import replace

import pytest

import rhetra
from rhetra.analysis.transforms import over_sentences
from rhetra.span import Section, Span, spans_from_starts
from rhetra.tree import Row, Tree

TEXT = "# Tea\n\n## Green\n\nSteep it.\n\n# Milk"


def section(start, end, level=1, title="Tea"):
    return Section(start, end, TEXT[start:end], title, level)


def page(start, end):
    return Span(start, end, TEXT[start:end])


def outlined():
    edus = spans_from_starts(TEXT, [0, 7, 17, 28])
    return rhetra.Document(
        id="tea",
        text=TEXT,
        sentences=edus,
        edus=edus,
        tree=Tree(TEXT, edus, [Row(0, 4, "NN", "joint-list")]),
        sections=[section(0, 26), section(7, 26, 2, "Green"), section(28, 34, 1, "Milk")],
        pages=[page(0, 15), page(15, 15), page(17, 34)],
    )


def test_they_survive_json_pickling_and_transforms(tmp_path):
    document = outlined()
    rhetra.write(document, tmp_path / "tea.json")
    assert rhetra.read(tmp_path / "tea.json") == [document]
    assert pickle.loads(pickle.dumps(document)) == document
    for changed in (rhetra.relabel(document, "coarse"), over_sentences(document)):
        assert (changed.sections, changed.pages) == (document.sections, document.pages)


def test_json_tells_none_from_empty():
    for layer in (None, ()):
        document = rhetra.Document(text="Tea", sections=layer, pages=layer)
        assert rhetra.from_dict(rhetra.to_dict(document)) == document


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ({"sections": [page(0, 5)]}, "give a Section"),
        ({"sections": [section(5, 7)]}, "empty"),
        ({"sections": [section(0, 26, 0)]}, "levels count from 1"),
        ({"sections": [section(28, 34), section(0, 26)]}, "text order"),
        ({"sections": [section(0, 15), section(7, 26, 2)]}, "end inside it"),
        ({"sections": [section(0, 26), section(7, 26, 1)]}, "greater level"),
        ({"sections": [Section(0, 5, "# Tee", "Tee", 1)]}, "does not hold the text"),
        ({"pages": [page(0, 17), page(15, 34)]}, "without overlaps"),
        ({"pages": [page(0, 99)]}, "not within the text"),
    ],
)
def test_faulty_ones_are_refused(layers, message):
    with pytest.raises(rhetra.InputError, match=message):
        rhetra.Document(text=TEXT, **layers)


def test_a_writer_mentions_them_only_where_there_is_something_to_lose(tmp_path):
    with pytest.warns(rhetra.RhetraWarning, match="sections; pages"):
        rhetra.write(outlined(), tmp_path / "tea.rs3")
    with pytest.warns(rhetra.RhetraWarning) as caught:
        rhetra.write(replace(outlined(), sections=(), pages=[page(0, 34)]), tmp_path / "tea.rs3")
    assert "sections" not in str(caught[0].message)
    assert "pages" not in str(caught[0].message)
