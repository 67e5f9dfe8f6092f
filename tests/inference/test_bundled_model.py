"""The models in the box. Kernels differ between processors, so no whole tree is pinned."""

import textwrap

import pytest
from support import CASES, STORY, assert_sound, shape, texts

import rhetra
from rhetra.cli.commands.demo import DEMO_TEXT
from rhetra.inference.model_folder import BUNDLED, read_manifest
from rhetra.relations import GUM_GLOSSES


@pytest.fixture(scope="module", params=BUNDLED)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def parser(name):
    return rhetra.load(name)


def parse_case(parser, name):
    text = (CASES / name).read_bytes().decode()
    document = parser(text)
    assert_sound(document, text)
    return document


def analysis(document):
    """All that was found, apart from offsets and white space."""
    return (
        [
            ["".join(span.text.split()) for span in layer]
            for layer in (document.sentences, document.edus)
        ],
        shape(document),
        [node.confidence for node in document.tree.walk()],
        document.links,
        [chain.keywords for chain in document.chains],
    )


def test_it_knows_gums_32_relations(name):
    labels = read_manifest(BUNDLED[name]).settings["labels"]
    assert {relation for _, relation in labels} == set(GUM_GLOSSES)


@pytest.mark.parametrize(
    ("edus", "nuclearity", "relation"),
    [
        (["If it rains tomorrow,", "we will stay at home."], "SN", "contingency-condition"),
        (["The mayor said", "that the pool would close."], "SN", "attribution-positive"),
        (["She saved for years", "in order to buy a boat."], "NS", "purpose-goal"),
        (["The match was cancelled", "because the pitch had flooded."], "NS", "causal-cause"),
    ],
)
def test_plain_relations_are_found(parser, edus, nuclearity, relation):
    document = parser(" ".join(edus))
    assert texts(document.edus) == edus
    assert shape(document) == [(0, 2, nuclearity, relation)]


def test_the_demos_chains_say_what_they_are_about(parser):
    keywords = {word for chain in parser(DEMO_TEXT.read_text()).chains for word in chain.keywords}
    assert "ferry" in keywords


def test_one_edu_is_a_tree_of_one_leaf(parser):
    document = parse_case(parser, "one-edu.txt")
    assert [node.text for node in document.tree.walk()] == ["The harbour froze overnight."]


def test_a_blank_text_has_empty_layers(parser):
    document = parse_case(parser, "blank.txt")
    assert (document.edus, document.tree, document.links, document.chains) == ((), None, (), ())


def test_offsets_index_the_input_as_given(parser):
    document = parse_case(parser, "offsets.txt")
    assert [s.start for s in document.sentences if s.text == "We tried again."] == [41, 57]


def test_stray_punctuation_survives(parser):
    assert "* * *" in texts(parse_case(parser, "stray-punctuation.txt").edus)


def test_a_sentence_longer_than_any_window_is_covered(parser):
    assert len(parse_case(parser, "unpunctuated.txt").edus) > 100


def test_markdown_blocks_are_units_and_wrapped_lines_are_no_boundary(parser):
    edus = texts(parse_case(parser, "hard-wrapped.md").edus)
    assert {"# Drying herbs", "- cotton string", "- a spare hook"} <= set(edus)
    assert all(
        any(wrap in edu for edu in edus) for wrap in ("their\ncolour", "pre-\nfer", "they\ncr")
    )


def test_code_is_one_unit(parser):
    code = "```\nif it.rains: stop(). Then go.\n\nWe left, because it rained.\n```"
    assert code in texts(parser(f"Run this.\n\n{code}\n\nIt stops.").edus)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Amin met Mrs. Roy at 5 p.m. on Friday.", "They paid $3.50 for tea."],
        ["Lee et al. (2020) report a gain (see Fig. 2, p. 14).", "We could not repeat it."],
        ["The form is at https://example.org/a.html?x=1.5 today.", "Send it to j.doe@example.org."],
        ["J. K. Marlowe joined the U.S. Navy in 1990.", "She left it a year later."],
        ["He has worked for years at Acme Inc.", "The firm makes springs."],
        ["We grow pears, plums, figs, etc.", "They all sell well."],
    ],
)
def test_a_full_stop_is_not_by_itself_a_sentences_end(parser, sentences):
    assert texts(parser.segment(" ".join(sentences)).sentences) == sentences


def test_the_analysis_does_not_depend_on_how_lines_end_or_wrap(parser):
    wrapped = "\n\n".join(textwrap.fill(paragraph, 38) for paragraph in STORY.split("\n\n"))
    forms = [wrapped, wrapped.replace("\n", "\r\n"), STORY.replace("\n\n", "\n"), "\ufeff" + STORY]
    expected = analysis(parser(STORY))
    assert [analysis(parser(form)) for form in forms[:3]] == [expected] * 3
    assert analysis(parser(forms[3]))[1:] == expected[1:]


def test_the_analysis_does_not_depend_on_the_batch_or_the_threads(parser, name):
    batch = ["It rained.", STORY, STORY * 4]
    alone = [parser(text) for text in batch]
    assert list(parser.pipe(batch)) == alone
    assert rhetra.load(name, threads=1)(STORY) == alone[1]


def test_another_language_is_parsed_with_a_warning(parser):
    with pytest.warns(rhetra.RhetraWarning, match="'zug' does not look like English"):
        assert parser("Der Zug kam zu spät, weil es in der Nacht schneite.", id="zug").tree
