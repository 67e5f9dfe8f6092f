"""A relation's signals and a chain's title, wherever a document is shown."""

from dataclasses import replace

from samples import GUESS, KILN
from viewer_support import details, press, row, texts

from rhetra import Signal, Span
from rhetra.render.notebook import notebook_html
from rhetra.render.sides import _onto, sides_of
from rhetra.render.terminal import draw_document


def span(words):
    start = KILN.text.index(words)
    return Span(start, start + len(words), words)


MARKED = replace(
    KILN,
    signals=[
        Signal(range(1, 2), "lexical", "indicative_word", (span("too"),)),
        Signal(range(1, 2), "dm", "dm", (span("because"),)),
        Signal(range(3, 5), "orphan", "orphan", (span("Meanwhile"),)),
        Signal(range(4, 5), "<b>", "<i>", (span("although"), span("left"))),
    ],
    titles=[span("The kiln")],
)
HIGHLIGHTED = "[...CSS.highlights.get('signal')].map(String)"


def test_the_terminal_puts_the_best_signal_after_its_relation():
    lines = [line.plain for line in draw_document(MARKED, 80)]
    ends = [line.partition("%")[2] for line in lines if "%" in line][:-1]
    assert ends == ["", "", "", " “because”", " “although … left”"]
    assert f"The kiln  {', '.join(KILN.chains[0].keywords)}" in lines
    assert all(line.cell_len <= 44 for line in list(draw_document(MARKED, 44))[2:13])


def test_a_notebook_lists_the_signals_and_names_the_chain():
    page = notebook_html(MARKED)
    assert "<mark>because</mark> <small>marker</small>, <mark>too</mark>" in page
    assert "<small>&lt;i&gt;</small>" in page
    assert ">The kiln</text>" in page
    assert "<table>" not in notebook_html(KILN)


def test_they_follow_a_prediction_onto_golds_white_space():
    spaced = _onto(GUESS, GUESS.text.replace(" ", "  "))
    ((_, predicted),) = sides_of(MARKED, gold=spaced)
    tokens = [token for signal in predicted.document.signals for token in signal.tokens]
    assert [spaced.text[t.start : t.end] for t in tokens[:2]] == ["too", "because"]
    assert predicted.document.chains[0].title.text == "The  kiln"


def test_the_viewer_marks_the_signals_of_the_relation_that_is_pointed_at(show):
    page = show(MARKED)
    assert texts(page, ".cue") == ["“because”", "“although … left”"]
    row(page, "causal-cause").hover()
    assert page.evaluate(HIGHLIGHTED) == ["because", "too"]
    assert "because marker too indicative word" in details(page)
    row(page, "joint-other").hover()
    assert page.evaluate(HIGHLIGHTED) == []
    press(page, "3")
    page.get_by_role("button", name="The kiln").click()
    assert details(page).startswith("The kiln")
