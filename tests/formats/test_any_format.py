"""What holds for every format: round trips, damaged files, and saying what is lost."""

import contextlib
import warnings
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CASES, linked, make, shape, texts, treebank_documents

import rhetra
from rhetra import FormatError, InputError, Link, RhetraWarning
from rhetra.formats.assembly import Unit
from rhetra.formats.registry import FORMATS
from rhetra.tree import inner_rows

TREE_FORMATS = ["json", "jsonl", "rs3", "rs4", "dis", "rsd"]
READABLE = [name for name, format in FORMATS.items() if format.read]
quietly = pytest.mark.filterwarnings("ignore::rhetra.RhetraWarning")

plain_words = st.text("aé天😀&<>\"'()#_;", min_size=1, max_size=5)
plain_edus = st.lists(plain_words, min_size=1, max_size=3).map(" ".join)
hard_pieces = st.sampled_from(
    ["_!", "_!)", "<P>", "<TAB>", "\t", "\r\n", "\n\n", "\x00", "\x01", "\ud800", "]]>"]
)
any_edus = (
    st.lists(hard_pieces | st.text(max_size=3), max_size=4).map("".join).map(str.strip).filter(bool)
)


def with_every_layer(document):
    links = tuple(Link(index, index + 1) for index in range(len(document.edus) - 1))
    return replace(document, sentences=document.edus, links=links)


SAMPLE = with_every_layer(
    make(
        ["The café shut,", "since it’s cold.", Unit("We left", True), "and slept."],
        [(0, 4, "NS", "result"), (0, 2, "NS", "cause"), (2, 4, "NN", "sequence")],
        id="sample",
    )
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


def round_trip(document, path):
    rhetra.write(document, path)
    (back,) = rhetra.read(path)
    return back


@pytest.mark.heavy
@pytest.mark.parametrize("name", TREE_FORMATS)
@settings(max_examples=60)
@given(document=treebank_documents(plain_edus))
def test_random_trees_come_back_the_same(folder, name, document):
    assert round_trip(document, folder / f"made.{name}") == document


@pytest.mark.heavy
@pytest.mark.parametrize("name", READABLE)
@settings(max_examples=60)
@given(document=treebank_documents(any_edus))
def test_any_text_comes_back_the_same_or_with_a_warning(folder, name, document):
    units = {"tsv": {"sentences", "links"}, "conllu": {"sentences", "edus"}}
    layers = units.get(name, {"edus", "tree"} if name in TREE_FORMATS else {"edus"})
    full = with_every_layer(document)
    document = rhetra.Document(id="made", text=full.text, **{k: getattr(full, k) for k in layers})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            back = round_trip(document, folder / f"made.{name}")
        except FormatError as error:
            caught.append(error)
            back = None
    assert back == document or (len(caught) == 1 and "json" not in name)


@quietly
@pytest.mark.heavy
@pytest.mark.parametrize("name", READABLE)
@settings(max_examples=120)
@given(data=st.data())
def test_a_damaged_file_raises_nothing_but_format_error(folder, name, data):
    path = folder / f"damaged.{name}"
    rhetra.write(SAMPLE, path)
    damaged = path.read_bytes()
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(damaged)))
        length = data.draw(st.sampled_from([0, 1, 1, 4, 30, 9999]))
        noise = data.draw(
            st.binary(max_size=2)
            | st.sampled_from([b"0", b"2", b"9", b"-", b"(", b")", b"\n", b"null"])
        )
        damaged = damaged[:start] + noise + damaged[start + length :]
    path.write_bytes(damaged)
    with contextlib.suppress(FormatError):
        assert all(isinstance(document, rhetra.Document) for document in rhetra.read(path))


@quietly
@pytest.mark.parametrize("name", READABLE)
def test_files_as_people_save_them_read_the_same(tmp_path, name):
    clean = round_trip(SAMPLE, tmp_path / f"sample.{name}")
    text = (tmp_path / f"sample.{name}").read_text()
    for encoding, line_end in (("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n")):
        path = tmp_path / encoding / f"sample.{name.upper()}"
        path.parent.mkdir()
        path.write_bytes(f"\n{text}\n\n".replace("\n", line_end).encode(encoding))
        assert rhetra.read(path.parent) == [clean]


@quietly
@pytest.mark.parametrize("name", [name for name in READABLE if name != "edus"])
def test_empty_cut_and_misnamed_files_name_the_file_and_line(tmp_path, name):
    path = tmp_path / f"bad.{name}"
    rhetra.write(SAMPLE, path)
    other = CASES / ("label-case.dis" if name != "dis" else "ids-out-of-order.rs3")
    whole = path.read_bytes()
    for data in (b"", whole[: whole.index(b"since") + 2], other.read_bytes()):
        path.write_bytes(data)
        with pytest.raises(FormatError, match=rf"bad\.{name}, line \d"):
            rhetra.read(path)


@quietly
@pytest.mark.heavy
@pytest.mark.parametrize("leaning", ["left", "right"])
def test_a_tree_5000_levels_deep_passes_through_every_format_and_score(tmp_path, leaning):
    spans = [(0, n + 2) if leaning == "left" else (n, 5001) for n in range(5000)]
    rows = [(*span, ("NS", "SN", "NN")[n % 3], "r") for n, span in enumerate(spans)]
    deep = with_every_layer(make(["word"] * 5001, rows))
    for name in FORMATS:
        rhetra.write(deep, tmp_path / f"deep.{name}")
        if name in TREE_FORMATS:
            assert shape(rhetra.read(tmp_path / f"deep.{name}")[0]) == shape(deep)
    assert shape(rhetra.over_sentences(deep)) == shape(deep)
    for metric in ("original", "rst"):
        assert rhetra.evaluate(deep, deep, metric=metric, labels="coarse").full.f1 == 100


@quietly
@pytest.mark.parametrize("name", TREE_FORMATS)
def test_one_leaf_and_joined_roots_come_back(tmp_path, name):
    joined = make("abcd", [(0, 4, "NN", None, None, True), (1, 3, "NS", "r")])
    for document in (make(["Alone."], []), joined):
        assert round_trip(document, tmp_path / f"made.{name}") == document
    if name != "json" and name != "jsonl":
        binary = replace(joined, tree=joined.tree.binarize())
        assert inner_rows(round_trip(binary, tmp_path / f"made.{name}").tree) == inner_rows(
            joined.tree
        )


@pytest.mark.parametrize(
    ("document", "name", "loss", "text"),
    [
        (SAMPLE, "dis", "sentences; topic links", SAMPLE.text),
        (make(["a _! b"], []), "dis", "`_!` in text", "a _ ! b"),
        (make(["a\x07b"], []), "rs3", "control characters", "a\ufffdb"),
        (make(["a\n\tb"], []), "rsd", "exact white space", "a b"),
    ],
)
def test_what_a_format_cannot_hold_is_said_once(tmp_path, document, name, loss, text):
    with pytest.warns(RhetraWarning, match=loss) as caught:
        rhetra.write([document, document], tmp_path, format=name)
    assert len(caught) == 1
    assert [back.text for back in rhetra.read(tmp_path)] == [text, text]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "old.dis").write_text("old")
    with pytest.raises(FormatError, match="holds one document"):
        rhetra.write([make("a", []), make("b", [])], tmp_path / "old.dis")
    with pytest.raises(FormatError, match="holds a tree"):
        rhetra.write(linked(["A."], []), tmp_path / "old.dis")
    with pytest.raises(InputError, match="cannot be written"):
        rhetra.write(SAMPLE, tmp_path / "old.dis" / "below.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_ids_cannot_leave_the_folder_or_overwrite_each_other(tmp_path):
    ids = ["../up", "same", "SAME", None, ".hidden"]
    rhetra.write(
        [make([str(n)], id=id) for n, id in enumerate(ids)], tmp_path / "out", format="json"
    )
    assert sorted(texts(document.edus)[0] for document in rhetra.read(tmp_path / "out")) == list(
        "01234"
    )


def test_an_oversized_file_is_refused_at_once(tmp_path):
    with (tmp_path / "huge.rs3").open("wb") as stream:
        stream.truncate(100_000_001)
    with pytest.raises(FormatError, match="past the limit"):
        rhetra.read(tmp_path / "huge.rs3")
