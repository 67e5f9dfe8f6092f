"""What holds for any text and any model, tried on the tiny one for speed."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CASES, STORY, assert_sound, texts

import rhetra
from rhetra import InputError, RhetraWarning

pytestmark = pytest.mark.filterwarnings("ignore:.*does not look like English")

PIECES = [
    *["We fixed the gate", " because the pump was old.", "well-", "Dr. ", "天黑了。", "<s>", "ﷺ"],
    *[" ", "\n", "\n\n", "\r\n", "\r", "\t", "\u2029", "\x85", "\x1c", "\u00a0", "\x00", "\ud83d"],
    *["# ", "- ", "1. ", "> ", "```", "|", "---", "**", "_", "[a](b)", ".", "—", "("],
    *["\u200b", "\u00ad", "\ufeff", "\u0301", "´", "👩‍👩‍👧"],
]
any_text = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=30).map("".join)


@settings(max_examples=300)
@given(any_text, st.sampled_from(["auto", "auto", "blank-lines", "lines", "none"]))
def test_offsets_are_exact_units_cover_and_the_tree_is_whole(tiny_parser, text, mode):
    document = tiny_parser(text, paragraphs=mode)
    assert_sound(document, text)
    assert rhetra.from_dict(rhetra.to_dict(document)) == document


@pytest.fixture(scope="module")
def fast_parser():
    return rhetra.load("fast")


@given(any_text)
def test_so_too_with_a_tokenizer_that_drops_and_changes_characters(fast_parser, text):
    assert_sound(fast_parser(text), text)


@given(any_text, st.data())
def test_the_callers_units_are_kept_wherever_they_fall(tiny_parser, text, data):
    layers = {}
    for layer in data.draw(st.sets(st.sampled_from(["edus", "sentences", "paragraphs"]))):
        cuts = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=8)) | {0, len(text)})
        layers[layer] = [(a, b) for a, b in itertools.pairwise(cuts) if text[a:b].strip()]
    document = tiny_parser(text, **layers)
    for layer, offsets in layers.items():
        assert texts(getattr(document, layer)) == [text[a:b].strip() for a, b in offsets]
    assert (document.tree is None) == (not text.strip())


def test_a_long_document_is_one_tree_to_its_last_word(tiny_parser):
    text = (CASES / "long-document.txt").read_text()
    document = tiny_parser(text)
    assert_sound(document, text)
    assert document.edus[-1].text.endswith("home.")


@pytest.mark.parametrize(
    ("edus", "message"),
    [
        ([(0, 12), (11, 22)], r"edus\[1\] = \(11, 22\) overlaps"),
        ([(11, 22), (0, 10)], "text order"),
        ([(0, 10)], "covers 'so we left.'"),
        ([(0, 10), (11, 99)], "from 0 to 22"),
        ([(-22, 10), (11, 22)], "from 0 to 22"),
        ([(0, 10), (10, 11), (11, 22)], "only white space"),
        (["It rained,", "so we left."], "from_edus"),
        ([(0, 22.0)], "must be"),
    ],
)
def test_wrong_units_are_named(tiny_parser, edus, message):
    with pytest.raises(InputError, match=message):
        tiny_parser("It rained, so we left.", edus=edus)


def test_from_edus_joins_with_one_space(tiny_parser):
    document = tiny_parser.from_edus(["It rained,", " so we\n\nleft."], id="rain")
    assert (document.id, document.text) == ("rain", "It rained,  so we\n\nleft.")
    assert texts(document.edus) == ["It rained,", "so we\n\nleft."]
    assert len(document.paragraphs) == 1
    with pytest.raises(InputError, match="list of strings"):
        tiny_parser.from_edus("It rained.")


def test_segment_gives_the_same_units_and_nothing_else(tiny_parser):
    whole, units = tiny_parser(STORY), tiny_parser.segment(STORY)
    assert (units.edus, units.sentences) == (whole.edus, whole.sentences)
    assert (units.tree, units.links, units.chains) == (None, None, None)


def test_a_text_past_the_limit_is_refused_until_it_is_raised(tiny_model):
    parser = rhetra.load(tiny_model.folder, max_length=10)
    with pytest.raises(InputError, match=r"22 characters, past the limit of 10.*max_length"):
        parser("It rained, so we left.")
    parser.max_length = 22
    assert parser("It rained, so we left.").tree


def test_pipe_is_lazy_and_in_order(tiny_parser):
    taken = []
    endless = (
        taken.append(n) or (str(n), "We fixed it. " * (9 - n % 9)) for n in itertools.count()
    )
    documents = tiny_parser.pipe(endless)
    assert not taken
    assert [next(documents).id for _ in range(12)] == [str(n) for n in range(12)]
    assert len(taken) <= 14


def test_pipe_raises_or_skips_at_the_bad_text(tiny_parser):
    items = ["One.", ("bad", b"bytes"), "", "Four."]
    documents = tiny_parser.pipe(items)
    assert next(documents).text == "One."
    with pytest.raises(InputError, match=r"Text 1: .*'bad' is of type bytes"):
        next(documents)
    with pytest.warns(RhetraWarning, match="Skipped text 1"):
        kept = [document.text for document in tiny_parser.pipe(items, on_error="skip")]
    assert kept == ["One.", "", "Four."]


def test_pipe_gives_what_it_has_before_its_source_fails(tiny_parser):
    def source():
        yield "One."
        raise OSError("the disk went away")

    documents = tiny_parser.pipe(source())
    assert next(documents).text == "One."
    with pytest.raises(OSError, match="disk"):
        next(documents)


def test_threads_may_share_a_parser(tiny_parser):
    stories = [STORY * count for count in range(1, 7)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(tiny_parser, stories)) == [tiny_parser(story) for story in stories]
