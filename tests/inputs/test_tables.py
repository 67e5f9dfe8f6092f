import csv
import gzip
import io
import json
import tracemalloc

import pyarrow
import pyarrow.parquet
import pytest
from corpus_support import pairs, rows, write_rows
from hypothesis import given, settings
from hypothesis import strategies as st
from support import make

import rhetra
from rhetra.inputs.corpus import CorpusReader
from rhetra.inputs.files import FileList, InputFile
from rhetra.inputs.items import Item, read_items
from rhetra.inputs.options import InputOptions
from rhetra.inputs.tables import kinds
from rhetra.inputs.tables.records import Fields

ROWS = [
    {"id": "a", "text": 'She said, "Wait; the café’s shut."\r\n\r\nSo we left.'},
    {"id": "7", "text": " It rained. "},
    {"id": "blank", "text": ""},
]


def items(path, text=None, id=None):
    file = InputFile(path, id=path.name.split(".")[0])
    return read_items(file, InputOptions(fields=Fields(text, id), max_length=1000))


def read(path, **fields):
    """The (id, text) pairs, and the errors without the file's folder."""
    found = list(items(path, **fields))
    return (
        [(item.request.id, item.request.text) for item in found if isinstance(item, Item)],
        [str(e).replace(f"{path.parent}/", "") for e in found if not isinstance(e, Item)],
    )


def as_csv(tables, delimiter=","):
    stream = io.StringIO()
    writer = csv.DictWriter(stream, tables[0], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(tables)
    return stream.getvalue()


def as_jsonl(tables):
    return "".join(json.dumps(table, ensure_ascii=False) + "\n" for table in tables)


def save(path, tables):
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(tables), path, row_group_size=500)
    else:
        data = (as_csv if ".csv" in path.name else as_jsonl)(tables).encode()
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


NAMES = ["t.jsonl", "t.NDJSON", "t.jsonl.gz", "t.json.gz", "t.csv", "t.csv.gz", "t.parquet"]


@pytest.mark.parametrize("name", NAMES)
def test_every_kind_of_table_gives_the_same_texts(tmp_path, name):
    assert read(save(tmp_path / name, ROWS)) == (pairs(ROWS), [])
    renamed = [{"key": row["id"], "id": "no", "Body": row["text"]} for row in ROWS]
    path = save(tmp_path / name, renamed)
    assert read(path, text="body", id="key") == (pairs(ROWS), [])
    found, (error,) = read(path)
    assert found == []
    assert "no field 'text', only 'key', 'id', 'Body'" in error
    assert "--text-field" in error


@settings(max_examples=25)
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), min_size=1))
def test_any_text_comes_back_untouched(tmp_path, texts):
    tables = [{"id": f"d{n}", "text": text} for n, text in enumerate(texts)]
    for name in ("t.jsonl", "t.csv", "t.parquet"):
        assert read(save(tmp_path / name, tables)) == (pairs(tables), [])


@pytest.mark.filterwarnings("ignore:.* is not UTF-8")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize(("name", "write"), [("t.csv", as_csv), ("t.jsonl", as_jsonl)])
def test_encodings(tmp_path, encoding, name, write):
    (tmp_path / name).write_bytes(write(ROWS).encode(encoding))
    assert read(tmp_path / name) == (pairs(ROWS), [])


@pytest.mark.parametrize("delimiter", ";\t|")
@pytest.mark.parametrize("above", ["", "sep=;\r\n", "Our letters\r\n\r\n"])
def test_csv_as_spreadsheets_save_it(tmp_path, delimiter, above):
    (tmp_path / "t.csv").write_bytes((above + as_csv(ROWS, delimiter) + delimiter).encode())
    assert read(tmp_path / "t.csv") == (pairs(ROWS), [])


def test_csv_as_people_type_it(tmp_path):
    (tmp_path / "t.csv").write_text('ID, "Text"\n\n1, "Yes, it rained."\n2, We left.\n')
    assert read(tmp_path / "t.csv") == ([("1", "Yes, it rained."), ("2", "We left.")], [])


def test_a_cell_that_says_text_is_not_taken_for_the_header(tmp_path):
    (tmp_path / "t.csv").write_text("kind,body\ntext,It rained.\nimage,We left.\n")
    found, (error,) = read(tmp_path / "t.csv")
    assert found == []
    assert "only 'kind', 'body'" in error


def test_a_huge_cell_is_read(tmp_path):
    tables = [{"id": "huge", "text": "word,\n" * 50_000}, *ROWS]
    assert read(save(tmp_path / "t.csv", tables)) == (pairs(tables), [])


def test_a_line_past_the_limit_is_reported_without_being_held(tmp_path, monkeypatch):
    monkeypatch.setattr(kinds, "MAX_BYTES", 0)
    huge = [ROWS[1], {"id": "huge", "text": "word " * 9000}, ROWS[0]]
    found, (error,) = read(save(tmp_path / "t.jsonl", huge))
    assert found == pairs([ROWS[1], ROWS[0]])
    assert error.startswith("t.jsonl, line 2: it is past 12,000 characters")
    found, (error,) = read(save(tmp_path / "t.csv", huge))
    assert found == pairs([ROWS[1]])
    assert "the rest of the file was not read" in error


def test_each_bad_line_is_reported_and_the_others_are_read(tmp_path):
    lines = [
        b'{"id": "cut", "te',
        b'{"id": 1, "text": "One."}',
        b"",
        b'["a list"]',
        b'{"id": 5, "text": null}',
        b'{"id": 6, "text": 6}',
        b'{"id": 7}',
        b'{"id": [8], "text": "Eight."}',
        b'{"id": 9, "text": "\xc3\xa9\xc3\xa9 \xff"}',
        b"[" * 100_000,
        b'{"id": 11.0, "text": "Half \\ud83d"}',
    ]
    (tmp_path / "t.jsonl").write_bytes(b"\n".join(lines))
    found, errors = read(tmp_path / "t.jsonl")
    assert found == [("1", "One."), ("11", "Half \ud83d")]
    assert [e.split(":")[0] for e in errors] == [f"t.jsonl, line {n}" for n in (1, *range(4, 11))]


def test_each_bad_row_is_reported_and_the_others_are_read(tmp_path):
    (tmp_path / "t.csv").write_text(
        'id,text\n1,Yes, no\n2\n3,"Hi" she said\n4,Fine\n5,"Open\n6,x\n'
    )
    found, errors = read(tmp_path / "t.csv")
    assert found == [("4", "Fine")]
    places = [error.split(":")[0].removeprefix("t.csv, ") for error in errors]
    assert places == ["line 2", "line 3", "line 4", "lines 6 to 7"]


@pytest.mark.parametrize("name", ["t.jsonl.gz", "t.csv", "t.parquet"])
def test_a_text_with_no_id_is_named_by_its_place(tmp_path, name):
    path = save(tmp_path / name, [{"text": ""}, {"text": "Two."}])
    assert read(path) == ([("t:1", ""), ("t:2", "Two.")], [])
    save(path, [{"key": "k", "text": "One."}, {"key": None, "text": "Two."}])
    with pytest.warns(rhetra.RhetraWarning, match="no 'key', so this text's id is 't:2'"):
        assert read(path, id="key") == ([("k", "One."), ("t:2", "Two.")], [])


def test_a_cut_gzip_file_gives_what_it_has_and_an_error(tmp_path):
    path = save(tmp_path / "t.jsonl.gz", rows(3000))
    path.write_bytes(path.read_bytes()[:-3000])
    found, (error,) = read(path)
    assert found
    assert found == pairs(rows(len(found)))
    assert f"after line {len(found)}: the file is damaged or cut short" in error


def test_a_damaged_row_group_costs_only_its_own_rows(tmp_path):
    path = save(tmp_path / "t.parquet", rows(1500))
    start = pyarrow.parquet.read_metadata(path).row_group(1).column(1).data_page_offset
    data = path.read_bytes()
    path.write_bytes(data[:start] + b"\xff" * 20 + data[start + 20 :])
    found, (error,) = read(path)
    assert found == pairs(rows(500) + rows(1500)[1000:])
    assert error.startswith("t.parquet, rows 501 to 1000")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("data", [None, b"", b"%PDF-1.7\n", b"\x1f\x8b\x08 no more"])
def test_a_file_that_is_no_table_gets_one_error(tmp_path, name, data):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    found, (error,) = read(tmp_path / name)
    assert found == []
    assert error.startswith(name)


def test_parquet_without_its_extra_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr("rhetra._helpers.extras.find_spec", lambda name: None)
    assert "rhetra[parquet]" in read(save(tmp_path / "t.parquet", ROWS))[1][0]


@pytest.mark.parametrize("name", ["t.jsonl", "t.csv.gz", "t.parquet"])
def test_a_table_is_never_held_and_its_texts_share_out_its_size(tmp_path, name):
    path = save(
        tmp_path / name, [{"text": f"Row {n} of a long table. " * 400} for n in range(1500)]
    )
    tracemalloc.start()
    sizes = [item.size for item in items(path)]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5_000_000  # of 15,000,000 characters
    assert sum(sizes[:750]) == pytest.approx(path.stat().st_size / 2, rel=0.3)


def names_under(folder, text=None):
    reader = CorpusReader(rhetra.Corpus(folder, text_field=text))
    return [str(file.path.relative_to(folder)) for file in reader.files()]


def test_which_files_of_a_folder_are_read(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "README.md").write_text("About these.")
    for name in ("a.jsonl", "more/b.parquet", "c.csv.gz"):
        save(tmp_path / name, ROWS)
    for name in ("earlier.jsonl", "earlier.csv", "earlier.json"):
        rhetra.write(make(["It rained."]), tmp_path / name)
    write_rows(tmp_path / "authors.jsonl", [{"id": 1, "born": 1900}])
    with pytest.warns(rhetra.RhetraWarning, match="left out 4 file"):
        assert names_under(tmp_path) == ["README.md", "a.jsonl", "c.csv.gz", "more/b.parquet"]
    with pytest.warns(rhetra.RhetraWarning, match="left out 4 file.* such as README.md"):
        named = names_under(tmp_path, text="text")
    assert named == ["a.jsonl", "authors.jsonl", "c.csv.gz", "more/b.parquet"]


def test_a_long_list_of_files_is_not_held(tmp_path):
    inputs = FileList()
    tracemalloc.start()
    for number in range(1000):
        inputs.append(InputFile(tmp_path / f"{number}.{'x' * 20_000}"))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 10_000_000  # of 20,000,000 characters
    assert [int(source.path.stem) for source in inputs] == list(range(len(inputs)))


@pytest.mark.parametrize(
    "texts",
    [
        ['"Go," she said.', "We went."],
        ['"Go on.', "We did.", 'He is 6 ft 2"', "It ended."],
        ["It began.", '"Never closed.', "It ended."],
    ],
)
def test_bare_quotation_marks_between_tabs_are_text(tmp_path, texts):
    expected = [(str(index), text) for index, text in enumerate(texts)]
    (tmp_path / "a.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in [("id", "text"), *expected]))
    assert read(tmp_path / "a.tsv", text="text") == (expected, [])


def test_one_column_between_tabs_keeps_its_commas(tmp_path):
    texts = ["Yes, it rained.", "We left, and so did they.", "One; two | three, four."]
    (tmp_path / "a.tsv").write_text("\n".join(["text", *texts]) + "\n")
    found, errors = read(tmp_path / "a.tsv", text="text")
    assert ([text for _, text in found], errors) == (texts, [])


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("name", ["Notes\n(optional)", "Notes\r\ntext", "Town, county"])
def test_a_header_cell_may_hold_a_line_break_or_a_comma(tmp_path, delimiter, name):
    tables = [{name: "none", **row} for row in ROWS]
    (tmp_path / "t.csv").write_bytes(as_csv(tables, delimiter).encode())
    assert read(tmp_path / "t.csv") == (pairs(ROWS), [])


def test_an_open_quote_and_a_ragged_row_between_tabs_cost_only_that_row(tmp_path):
    lines = ["id\ttext", '1\t"Never closed.', "2", "3\tIt rained.", '4\tHe said "no".']
    (tmp_path / "a.tsv").write_text("\n".join(lines) + "\n")
    found, (error,) = read(tmp_path / "a.tsv", text="text")
    assert found == [("1", '"Never closed.'), ("3", "It rained."), ("4", 'He said "no".')]
    assert error.startswith("a.tsv, line 3: the row has 1 cell(s)")


@pytest.mark.parametrize(
    ("index", "name", "ids"),
    [
        (["x", "y"], None, ["x", "y"]),
        (["x", "y"], "id", ["x", "y"]),
        ([1234567890123456789, 5], "key", ["1234567890123456789", "5"]),
        (range(100, 102), "id", ["100", "101"]),
        (range(2), None, ["t:1", "t:2"]),
    ],
)
def test_ids_that_pandas_stored_as_the_index_are_read(tmp_path, index, name, ids):
    import pandas

    frame = pandas.DataFrame({"text": ["One.", "Two."]}, pandas.Index(index, name=name))
    frame.to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet") == (list(zip(ids, ["One.", "Two."], strict=True)), [])


@pytest.mark.filterwarnings("error")
def test_shards_as_spark_and_pandas_leave_them(tmp_path):
    table = pyarrow.Table.from_pylist(ROWS)
    pyarrow.parquet.write_table(table, tmp_path / "0.parquet.gzip", compression="gzip")
    pyarrow.parquet.write_table(table.slice(0, 0), tmp_path / "1.snappy.parquet")
    pyarrow.parquet.write_table(pyarrow.table({}), tmp_path / "2.parquet")
    for name in ("_SUCCESS", "._SUCCESS.crc", "_committed_17"):
        (tmp_path / name).touch()
    assert [(each.id, each.text) for each in rhetra.Corpus(tmp_path)] == pairs(ROWS)
