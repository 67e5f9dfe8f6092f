"""The rules for sentences: alone, and with the bundled models where these have a say."""

import pytest
from support import texts

import rhetra
from rhetra.inference.tokens import tokenize
from rhetra.text.blocks import Block
from rhetra.text.boundaries import Boundary, largest_unit_at, special_places
from rhetra.text.glued_stops import find_glued_stops
from rhetra.text.inline_lists import find_inline_items
from rhetra.text.normal_form import normal_form


def with_bars(text, positions):
    return "".join("|" * (index in positions) + character for index, character in enumerate(text))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("The oven was off.We left.", "The oven was off. We left."),
        ("Is it far?Ten miles!Walk on.", "Is it far? Ten miles! Walk on."),
        ('He said "no."She left."Why?" he asked.', 'He said "no." She left. "Why?" he asked.'),
        ("It closed in 1998.It's a shop now.", "It closed in 1998. It's a shop now."),
    ],
)
def test_a_space_that_is_plainly_missing_is_put_in(text, read):
    assert normal_form(text, Block(0, len(text))).text == read


@pytest.mark.parametrize(
    "text",
    [
        "See example.com or Example.Org/The page.",
        "Use os.Path to open it.",
        "Call `pump.When it stops` or pump.When(x) here.",
        "Write to ada.The@example.org today.",
        "Import java.util.List right here.",
        "She has a Ph.D. from the U.S.A. now.",
        "It returns a pump.Reply object.",
        "Open http://a.example/?The answer.",
    ],
)
def test_names_and_addresses_stay_whole(text):
    assert not list(find_glued_stops(text))


def test_the_model_decides_where_a_name_is_possible():
    assert special_places("It was cold.Water dripped all day.").allowed == {12: Boundary.SENTENCE}
    assert special_places("We asked Prof.Amin about it.").allowed == {}


@pytest.mark.parametrize(
    "marked",
    [
        "|1. Wipe the table |2. Lay it |3. Sit down",
        "Pack these: |1) a hat |2) a coat, and |3) boots.",
        "We ask |a) who paid |b) when",
        "Two aims: |(i) speed and |(ii) safety.",
        "|7.) Turn left |8.) Stop",
        "|1. Turn the page. |2. Read on.",
        "|• Milk |• Eggs",
        "|(a) The tenant pays. See (c) below.",
        "|1. Set the dial to 2. Then wait.",
        "|1. Look at Figure 2. It shows why.",
        "One group (n = 1) slept, and one (n = 2) did not.",
        "They scored 1. We scored 2. It was close.",
        "Both (1) and (2) hold.",
        "A. Smith met B. Jones there.",
    ],
)
def test_markers_that_count_up_are_a_lists(marked):
    text = marked.replace("|", "")
    assert with_bars(text, {item.start for item in find_inline_items(text)}) == marked


@pytest.mark.parametrize("before", ["It was ... ", "It was . . . "])
def test_a_sentence_goes_on_in_lower_case_after_an_ellipsis(before):
    assert largest_unit_at(before + "odd", len(before)) == Boundary.EDU
    assert largest_unit_at(before + "Odd", len(before)) == Boundary.SENTENCE


@pytest.fixture(scope="module", params=["default", "fast"])
def bundled(request):
    return rhetra.load(request.param, threads=1)


@pytest.mark.heavy
@pytest.mark.parametrize(
    "sentences",
    [
        "The shop was shut.|Nobody knew why.|Had the owner left?|Her car was gone.",
        "1. Rinse the rice |2. Cover it with water |3. Let it simmer",
        "a) Sign the form. |b) Post it.",
        "Call :func:`pump.start` first. |It returns a :class:`~pump.Reply` object.",
    ],
)
def test_the_bundled_models_find_these_sentences(bundled, sentences):
    document = bundled.segment(sentences.replace("|", ""))
    assert texts(document.sentences) == [sentence.strip() for sentence in sentences.split("|")]


@pytest.mark.heavy
def test_no_edu_ends_in_an_items_number(bundled):
    edus = texts(bundled.segment("Pack three things: 1) a hat 2) warm gloves 3) a flask.").edus)
    assert not any(edu.endswith(")") for edu in edus)


@pytest.mark.heavy
def test_a_word_that_is_hyphenated_at_a_lines_end_is_read_as_one(bundled):
    def ids(text):
        return tokenize(bundled._model.tokenizer, text, [Block(0, len(text))], 0).ids.tolist()

    assert ids("The agri-\ncultural show was can-\r\ncelled.") == ids(
        "The agricultural show was cancelled."
    )
    assert ids("A well-\nknown fact") == ids("A well-known fact") != ids("A wellknown fact")
