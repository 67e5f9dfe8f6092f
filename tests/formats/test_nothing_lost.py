"""What a file declares, signals and marked topics: each is kept, or its loss is said."""

import re
from dataclasses import replace

import pytest
from support import linked, make, texts

import rhetra
from rhetra import FormatError, RhetraWarning, SecondaryEdge, Signal, Span
from rhetra.document import TopicMark
from rhetra.formats.carrying import carried_over
from rhetra.span import spans_from_starts
from rhetra.tree import Row, Tree

RELATIONS = """<rel name="Zeal" type="rst"/><rel name="cause" type="rst"/>
<rel name="pair" type="multinuc"/><rel name="title"/><rel name="Zeal" type="rst"/>"""
SIGNAL_TYPES = '<sig type="dm" subtypes="dm"/><sig type="tone" subtypes="rise;fall"/>'
RSD = (
    "1\tIt rained ,\t0\t_\t_\tlen=3\t2\tcause_r\t_\tdm-so-4-_;graphical-layout-_-_\n"
    "2\tso we left\t0\t_\t_\t_\t0\tROOT\t_\t_\n"
    "3\tas if by plan .\t1\t_\t_\t_\t2\tlist_m\t2:manner:0:1:orphan-as if-7-8-gold\t"
    "semantic-chain-2,9-10-gold\n"
)


def rs4(first="It rained,", second="so we left.", tokens="3"):
    return f"""<rst><header><relations>{RELATIONS}</relations>
<sigtypes>{SIGNAL_TYPES}</sigtypes></header><body>
<segment id="1" parent="2" relname="cause">{first}</segment><segment id="2">{second}</segment>
<signals><signal source="1" type="dm" subtype="dm" tokens="{tokens}"/></signals></body></rst>"""


@pytest.fixture
def read(tmp_path):
    def read(text, suffix):
        (tmp_path / f"doc.{suffix}").write_text(text)
        return rhetra.read(tmp_path / f"doc.{suffix}")[0]

    return read


@pytest.fixture
def convert(tmp_path):
    def convert(document, *suffixes):
        """The text of the last of the formats that the document goes through."""
        for suffix in suffixes:
            path = tmp_path / f"doc.{suffix}"
            rhetra.write(document, path)
            if suffix != "csv":
                (document,) = rhetra.read(path)
        return path.read_text()

    return convert


def declared(text):
    return re.findall(r'<rel name="([^"]*)"(?: type="(\w+)")?', text)


def test_a_header_comes_back_in_its_order_through_json(read, convert):
    text = convert(read(rs4(), "rs4"), "json", "rs4")
    assert declared(text) == declared(RELATIONS)[:4]
    assert "".join(re.findall("<sig .*", text)) == SIGNAL_TYPES


@pytest.mark.parametrize("suffix", ["dis", "rsd", "edus", "csv"])
def test_a_format_with_no_header_says_so(read, convert, suffix):
    with pytest.warns(RhetraWarning, match="relations that are declared.*signal types that are"):
        convert(read(rs4(), "rs4"), suffix)


def test_relations_that_are_declared_only_for_rstweb_are_no_loss(convert):
    assert "(rel2par why)" in convert(make("ab", [(0, 2, "NS", "why")]), "rs3", "dis")


def test_a_header_gains_new_relations_and_follows_renaming(read, convert):
    document = read(rs4(), "rs4")
    other = replace(document, tree=Tree(document.text, document.edus, [Row(0, 2, "SN", "why")]))
    assert declared(convert(other, "rs4")) == [*declared(RELATIONS)[:4], ("why", "rst")]
    renamed = rhetra.relabel(document, {"zeal": "motive", "cause": "motive"})
    assert declared(convert(renamed, "rs4")) == [("motive", "rst"), *declared(RELATIONS)[2:4]]


@pytest.mark.parametrize(
    ("first", "number"),
    [("It has\nrained,", 3), ("It  rained,", 4), ("It\u00a0rained,", 2), ("&lt;P&gt; Rain,", 3)],
)
def test_a_signals_tokens_are_counted_at_spaces_alone(read, convert, first, number):
    document = read(rs4(first, tokens=number), "rs4")
    assert texts(document.signals[0].tokens) == ["so"]
    assert read(convert(document, "rs4"), "rs4") == document


@pytest.mark.filterwarnings("ignore:.*cannot hold")
def test_tokens_are_counted_anew_where_a_line_break_becomes_a_space(read, convert):
    document = read(rs4("It has\nrained,", tokens="2,3"), "rs4")
    assert "dm-has rained, so-2-4-_" in convert(document, "rsd")


def test_an_rsd_has_signals_and_secondary_edges(read):
    document = read(RSD, "rsd")
    edge = SecondaryEdge(range(2, 3), range(2), "manner")
    assert document.secondary_edges == (edge,)
    assert [(s.source, s.type, s.subtype, texts(s.tokens), s.status) for s in document.signals] == [
        (range(1), "dm", "dm", ["so"], None),
        (range(1), "graphical", "layout", [], None),
        (range(2, 3), "semantic", "chain", ["rained", "by", "plan"], "gold"),
        (edge, "orphan", "orphan", ["as", "if"], "gold"),
    ]


def test_an_rsd_comes_back_through_json_and_rs4(read, convert):
    assert convert(read(RSD, "rsd"), "json", "rsd") == RSD
    with pytest.warns(RhetraWarning, match="the EDUs' features"):
        assert convert(read(RSD, "rsd"), "rs4", "rsd") == RSD.replace("len=3", "_")


@pytest.mark.parametrize("entry", ["dm-so-99-_", "dm-so-1-999999999-_", "a remark"])
def test_a_faulty_signal_in_an_rsd_is_named(read, entry):
    with pytest.warns(RhetraWarning, match=f"line 1: '{entry}' is not a signal"):
        assert len(read(RSD.replace("dm-so-4-_", entry), "rsd").signals) == 3


def test_a_marker_may_be_one_of_rsds_separators(read, convert):
    document = make(["Go ;", "stay"], [(0, 2, "NS", "why")], id="doc")
    document = replace(document, signals=[Signal(range(1, 2), "dm", "dm", (Span(3, 4, ";"),))])
    assert read(convert(document, "rsd"), "rsd") == document


def test_a_signal_on_a_first_member_moves_to_the_second_in_rsd(read, convert):
    document = replace(make("ab", [(0, 2, "NN", "list")]), signals=[Signal(range(1), "x", "y")])
    with pytest.warns(RhetraWarning, match="some signal's name or node"):
        assert read(convert(document, "rsd"), "rsd").signals[0].source == range(1, 2)


TOPICS = (TopicMark("ana", 0, "object", "Ice", 0, 3), TopicMark("ana", 1, "event", "freezing"))
MARKED = replace(linked(["Ice formed.", "It held."], [(0, 1)], "doc"), topics=TOPICS)


def test_topics_stay_in_json_and_are_missed_in_tsv(read, convert):
    assert read(convert(MARKED, "jsonl", "json"), "json").topics == TOPICS
    with pytest.warns(RhetraWarning, match="topic objects and events"):
        convert(MARKED, "tsv")


@pytest.mark.parametrize("change", [{"sentence": 2}, {"kind": "mood"}, {"end": 5}])
def test_a_faulty_topic_is_named(change):
    table = rhetra.to_dict(MARKED)
    table["topics"][0] |= change
    with pytest.raises(FormatError, match=r"topics\[0\]"):
        rhetra.from_dict(table)


def test_another_programs_record_may_use_our_later_keys():
    assert rhetra.from_dict({"text": "Ice", "topics": ["weather"], "pages": 3}).topics is None


def test_topics_follow_the_parsers_sentences_and_links_are_not_carried():
    stored = replace(MARKED, pages=[Span(0, 20, MARKED.text)])
    parsed = rhetra.Document(text=stored.text, sentences=spans_from_starts(stored.text, [0, 4, 12]))
    carried = carried_over(stored, parsed)
    assert [topic.sentence for topic in carried.topics] == [0, 2]
    assert (carried.pages, carried.links) == (stored.pages, None)
    assert carried_over(stored, rhetra.Document(text="Other")).topics is None


def test_signals_are_carried_only_with_their_tree(read):
    stored = read(rs4(), "rs4")
    same = replace(stored, signals=None, extras=None)
    other = replace(same, tree=Tree(same.text, same.edus, [Row(0, 2, "SN", "why")]))
    assert carried_over(stored, same).signals == stored.signals
    assert carried_over(stored, other).signals is None
    assert carried_over(stored, other).extras == stored.extras
