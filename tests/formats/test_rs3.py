"""The ways in which people really save .rs3 and .rs4."""

import pytest
from support import CASES, make, shape, texts

import rhetra
from rhetra import FormatError, RhetraWarning, SecondaryEdge

HEADER = """<rel name="reason" type="rst"/><rel name="means" type="rst"/><rel name="" type="rst"/>
<rel name="list" type="multinuc"/><rel name="sequence" type="multinuc"/><rel name="title"/>
<rel name="contrast" type="rst"/><rel name="Contrast" type="multinuc"/>"""


def xml(nodes, more=""):
    """From "id parent relation" for a segment, and "id:type parent relation" for a group."""
    lines = []
    for node in nodes.split(","):
        name, *pointer = node.split()
        id, _, kind = name.partition(":")
        attributes = "".join(
            f' {k}="{v}"' for k, v in zip(("parent", "relname"), pointer, strict=False)
        )
        lines.append(
            f'<group id="{id}" type="{kind}"{attributes}/>'
            if kind
            else f'<segment id="{id}"{attributes}>unit {id}</segment>'
        )
    body = "\n".join(lines)
    header = f"<header><relations>{HEADER}</relations></header>"
    return f"<rst>{header}\n<body>\n{body}\n{more}</body></rst>"


@pytest.fixture
def read(tmp_path):
    def from_text(text, name="tree.rs3"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        (document,) = rhetra.read(tmp_path / name)
        return document

    return from_text


@pytest.mark.parametrize(
    ("nodes", "rows"),
    [
        # Groups of one collapse.
        (
            "1 3 span, 2 1 reason, 3:span 4 span, 4:span 5 list, 5:multinuc",
            [(0, 2, "NS", "reason")],
        ),
        # The span is implied, also down a chain of satellites.
        ("1, 2 1 reason, 3 2 MEANS", [(0, 3, "NS", "reason"), (1, 3, "NS", "MEANS")]),
        # First right, first left, second right.
        (
            "1 2 means, 2, 3 2 reason, 4 2 contrast",
            [(0, 4, "NS", "contrast"), (0, 3, "SN", "means"), (1, 3, "NS", "reason")],
        ),
        # A name of both types: members when two have it, a satellite beside other members.
        ("1 3 contrast, 2 3 Contrast, 3:multinuc", [(0, 2, "NN", "contrast")]),
        (
            "1 4 list, 2 4 list, 3 4 contrast, 4:multinuc",
            [(0, 3, "NS", "contrast"), (0, 2, "NN", "list")],
        ),
        (
            "1 4 pair, 2 4 pair, 3 4 aside, 4:multinuc",
            [(0, 3, "NS", "aside"), (0, 2, "NN", "pair")],
        ),
        # A schema is read as a span.
        ("1 3 title, 2 1 reason, 3:span", [(0, 2, "NS", "reason")]),
        # A repeated group, one that is its own parent, and one with no child.
        (
            "1 3 list, 2 3 list, 3:multinuc, 3:multinuc, 4:span 4 span, 5:span 1 reason",
            [(0, 2, "NN", "list")],
        ),
        # A loose title.
        ("0, 1, 2 1 reason", [(0, 3, "NN", None), (1, 3, "NS", "reason")]),
        ("1", []),
    ],
)
def test_ordinary_shapes_are_read_without_a_word(read, nodes, rows):
    assert shape(read(xml(nodes))) == rows


@pytest.mark.parametrize(
    ("nodes", "place", "relation"),
    [
        ("2 3 sequence, 1 3 list, 3:multinuc", "group 3", "sequence"),
        ("1, 2 1 list", "segment 1", "list"),
        ("1 3 span, 2 3 span, 3:span", "group 3", "joint"),
    ],
)
def test_a_guess_gives_a_warning_that_names_the_node(read, nodes, place, relation):
    with pytest.warns(RhetraWarning, match=f"tree.rs3, {place}"):
        assert shape(read(xml(nodes))) == [(0, 2, "NN", relation)]


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("1 2 reason, 2 1 reason", r"segment 1 \(line 5\).*cycle"),
        ("1 3 span, 3:span 4 span, 4:span 3 span", r"group 3.*cycle"),
        ("1, 2 9 reason", r"segment 2 \(line 6\).*parent 9 does not exist"),
        ("1, 2, 3 1 reason", r"segment 1.*gap"),
        ("1, 1", r"segment 1.*has that id too"),
    ],
)
def test_what_cannot_be_a_tree_names_its_node(read, nodes, message):
    with pytest.raises(FormatError, match=f"tree.rs3, {message}"):
        read(xml(nodes))


def test_a_file_with_no_edu_has_no_tree(read):
    document = read("<rst><header/><body/></rst>")
    assert (document.edus, document.tree, document.sentences, document.links) == (
        (),
        None,
        None,
        None,
    )


def test_blank_lines_and_marks_start_paragraphs(read):
    text = (
        xml("1, 2, 3, 4")
        .replace(">unit 2", ">\r\n \r\nunit 2 ")
        .replace(">unit 4", ">&lt;P&gt; unit 4")
    )
    document = read(text.replace(">unit 3", ">\n unit 3"))
    assert document.text == "unit 1\n\nunit 2 unit 3\n\nunit 4"
    assert len(document.paragraphs) == 3


def test_a_declared_encoding_is_honoured(read):
    text = '<?xml version="1.0" encoding="koi8-r"?>' + xml("1").replace("unit", "снег")
    assert read(text.encode("koi8-r")).text == read(text.encode()).text == "снег 1"


def test_entities_are_never_expanded_or_fetched(read):
    with pytest.raises(FormatError, match="line 1: the entity 'a'"):
        read('<!DOCTYPE rst [<!ENTITY a "aaaa">]>' + xml("1").replace("unit", "&a;"))


def test_text_order_is_file_order():
    (document,) = rhetra.read(CASES / "ids-out-of-order.rs3")
    assert (document.id, shape(document)) == ("ids-out-of-order", [(0, 4, "NN", "sequence")])
    source = (CASES / "ids-out-of-order.rs3").read_text()
    assert texts(document.edus) == sorted(texts(document.edus), key=source.index)


def test_bare_ampersands_are_repaired_and_entities_decoded_once(read):
    with pytest.warns(RhetraWarning, match="line 9: ill-formed"):
        (document,) = rhetra.read(CASES / "bare-ampersand.rs3")
    assert document.text == "Buy salt & vinegar, oil & soap to restock shelf?row=2&bin=5."
    with pytest.warns(RhetraWarning, match="ill-formed"):
        assert read(xml("1").replace("unit", "caf&eacute; <3 &amp;lt;")).text == "café <3 &lt; 1"


def test_a_list_typed_as_a_span_is_still_a_list():
    with pytest.warns(RhetraWarning, match="group 3"):
        (document,) = rhetra.read(CASES / "multinuc-typed-span.rs3")
    assert shape(document) == [(0, 2, "NN", "list")]


def test_we_declare_a_relation_of_each_type(tmp_path):
    rhetra.write(rhetra.read(CASES / "no-multinuc-in-header.rs3"), tmp_path / "out.rs3")
    written = (tmp_path / "out.rs3").read_text()
    assert 'type="rst"' in written
    assert 'type="multinuc"' in written


@pytest.mark.parametrize("suffix", ["rs4", "json"])
def test_signals_and_secondary_edges_survive(read, tmp_path, suffix):
    more = """<secedges><secedge id="3-1" source="3" target="1" relname="means"/></secedges>
    <signals><signal source="2" type="dm" subtype="dm" tokens="3,5" status="gold"/>
    <signal source="3-1" type="graphical" subtype="layout" tokens=""/></signals>"""
    document = read(xml("1, 2 1 reason, 3 2 reason", more), "tree.rs4")
    edge = SecondaryEdge(range(2, 3), range(0, 1), "means")
    assert document.secondary_edges == (edge,)
    assert [(s.source, [t.start for t in s.tokens], s.status) for s in document.signals] == [
        (range(1, 3), [7, 14], "gold"),
        (edge, [], None),
    ]
    rhetra.write(document, tmp_path / "again" / f"tree.{suffix}")
    assert rhetra.read(tmp_path / "again") == [document]
    with pytest.warns(RhetraWarning, match="secondary edges; signals"):
        rhetra.write(document, tmp_path / "less.rs3")


def test_an_outside_tool_reads_what_we_write(tmp_path):
    from rst2dep import make_rsd

    (flat,) = rhetra.read(CASES / "two-satellites.dis")
    rows = [(0, 5, "SN", "contrast"), (1, 5, "NN", "contrast"), (2, 4, "NS", "reason")]
    mixed = make(
        ["If so ,", "we buy salt & oil ,", "we stay <here>", "as it rains ,", "or go ."], rows
    )
    for document in (flat, mixed):
        rhetra.write(document, tmp_path / "ours.rs3")
        lines = make_rsd((tmp_path / "ours.rs3").read_text(), "", as_text=True).strip().split("\n")
        theirs = [line.split("\t")[6:8] for line in lines]
        assert theirs == [
            ["0", "ROOT"]
            if d.head is None
            else [str(d.head + 1), f"{d.relation}_{'rm'[d.multinuclear]}"]
            for d in rhetra.dependencies(document.tree)
        ]
