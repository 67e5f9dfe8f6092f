import json
import tempfile
import warnings
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from corpus_support import pairs, pairs_in, rows, write_rows
from hypothesis import given, settings
from hypothesis import strategies as st

import rhetra
from rhetra.batch.job import as_line
from rhetra.batch.result_lines import DocumentLines
from rhetra.batch.results import Results
from rhetra.inputs.items import Item
from rhetra.inputs.request import Request


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def parse(command, parser, monkeypatch, tmp_path, out):
    """Parse these rows, in this process, without loading the model again for each run."""
    monkeypatch.setattr("rhetra.batch.machines.load", lambda *_, **__: parser)

    def call(tables, *arguments):
        source = write_rows(tmp_path / "in.jsonl", tables)
        return command("parse", source, "-o", out, "--jobs", 2, *arguments)

    return call


def fill(path, texts, resume, settings="the same"):
    """A run without a parser. Gives how many texts it had to do."""
    done = 0
    results = Results(path, resume, settings, DocumentLines())
    with closing(results), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for id, text in texts:
            if not results.is_done(Item(Request(text, id), "in", Path(), 0)):
                results.append(as_line(rhetra.Document(id=id, text=text)))
                done += 1
        results.finish()
    return done


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.sampled_from([None, "a", "b:1"]), st.sampled_from(["", "é\n", "\ud800"])),
        min_size=1,
    ),
    st.data(),
)
def test_wherever_the_output_is_cut_each_text_ends_up_in_it_once(texts, data):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out.jsonl")
        fill(path, texts, resume=False)
        whole = path.read_bytes()
        kept = whole[: data.draw(st.integers(0, len(whole)))]
        path.write_bytes(kept)
        shuffled = data.draw(st.permutations(texts))
        assert fill(path, shuffled, resume=True) == len(texts) - kept.count(b"\n")
        assert Counter(pairs_in(path)) == Counter(texts)
        assert list(Path(folder).iterdir()) == [path]


def test_with_no_output_it_starts_afresh_and_then_has_nothing_to_do(parse, out, parser):
    assert parse(rows(3), "--resume").err == f"{out}: 3 parsed.\n"
    assert rhetra.read(out) == list(parser.pipe(pairs(rows(3))))
    before = out.read_bytes()
    done = parse(rows(3), "--resume")
    assert (done.status, done.err) == (0, f"{out}: 0 parsed, 3 done before.\n")
    assert out.read_bytes() == before


def test_what_failed_is_tried_again(parse, out):
    first, second, third = rows(3)
    for _ in range(2):
        done = parse([first, {**second, "text": None}, third], "--resume")
        assert done.status == 1
        assert "in.jsonl, line 2: the text is null" in done.err
        assert pairs_in(out) == pairs([first, third])
    assert parse(rows(3), "--resume").status == 0
    assert pairs_in(out) == pairs([first, third, second])


def test_texts_with_one_id_are_all_kept(parse, out):
    tables = [{**row, "id": "same"} for row in rows(2) * 2]
    assert "3 document(s) have the id of an earlier one" in parse(tables).err
    out.write_bytes(out.read_bytes()[:-9])
    assert "1 parsed, 3 done before" in parse(tables, "--resume").err
    assert pairs_in(out) == pairs(tables)


def test_changed_texts_are_replaced_and_departed_ones_kept(parse, out):
    departed, same, changed, new = rows(4)
    parse([departed, same, changed])
    changed["text"] = "It rained."
    done = parse([new, changed, same], "--resume")
    assert done.status == 0
    assert "replaced 1 line(s)" in done.err
    assert "kept 1 document(s) that this input does not have" in done.err
    assert pairs_in(out) == pairs([departed, same, new, changed])
    assert pairs_in(out.with_name(".out.jsonl.replaced")) == pairs([rows(4)[2]])


def test_removing_a_bad_row_above_numbered_ones_repeats_none(parse, out):
    parse([{"text": None}, {"text": "One."}, {"text": "Two."}])
    assert parse([{"text": "One."}, {"text": "Two."}], "--resume").status == 0
    assert pairs_in(out) == [("in:1", "One."), ("in:2", "Two.")]


def test_a_line_that_a_power_cut_left_as_zeros_is_replaced(parse, out):
    parse(rows(3))
    first, second, third = out.read_bytes().splitlines(keepends=True)
    out.write_bytes(first + bytes(50) + second[50:] + third)
    assert parse(rows(3), "--resume").status == 0
    assert out.read_bytes() == first + third + second


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("My notes", "no run to resume"),
        (json.dumps(rows(1)[0]), "no run to resume"),
        ('{"format": "rhetra", "version": 2, "text": ""}\n', "upgrade Rhetra"),
    ],
)
def test_a_file_that_is_not_ours_is_left_alone(parse, out, content, message):
    out.write_text(content)
    done = parse(rows(1), "--resume")
    assert (done.status, out.read_text()) == (1, content)
    assert message in done.err


def test_without_resume_a_finished_output_is_replaced_but_not_by_nothing(parse, out):
    parse(rows(3))
    assert parse(rows(2)).status == 0
    assert pairs_in(out) == pairs(rows(2))
    assert parse(rows(3), "--text-field", "wrong").status == 1
    assert parse(rows(3), "--model", out.parent).status == 1
    assert pairs_in(out) == pairs(rows(2))
    assert sorted(path.name for path in out.parent.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_an_unfinished_output_is_guarded(parse, out):
    with closing(Results(out, False, "other settings", DocumentLines())) as results:
        results.append(as_line(rhetra.Document(**rows(1)[0])))
        done = parse(rows(2), "--resume")
        assert (done.status, "another run is writing it" in done.err) == (1, True)
    done = parse(rows(2))
    assert (done.status, "add --resume to go on" in done.err) == (2, True)
    assert "was begun with other settings" in parse(rows(2), "--resume").err
    assert pairs_in(out) == pairs(rows(2))


def test_deleting_an_unfinished_output_starts_afresh(parse, out):
    with closing(Results(out, False, "other settings", DocumentLines())) as results:
        results.append(b"{}\n")
    out.unlink()
    assert (parse(rows(1)).err, pairs_in(out)) == ("", pairs(rows(1)))


def test_an_output_among_its_inputs_is_not_read_and_an_input_is_not_written(parse, command, out):
    parse(rows(2))
    done = command("parse", out.parent, "-o", out, "--resume")
    assert (done.status, done.err) == (0, f"{out}: 0 parsed, 2 done before.\n")
    source = out.with_name("in.jsonl")
    for arguments in ([out.parent], [out.parent, "--resume"], [source, "--resume"]):
        assert command("parse", *arguments, "-o", source).status == 2
    assert pairs_in(source) == pairs(rows(2))


@pytest.mark.parametrize("output", [[], ["-f", "jsonl"], ["-o", "out.tsv"], ["-o", "folder/"]])
def test_only_a_jsonl_file_can_be_resumed(command, tmp_path, output):
    done = command("parse", write_rows(tmp_path / "in.jsonl", rows(1)), "--resume", *output)
    assert (done.status, "-o out.jsonl" in done.err) == (2, True)


def test_a_log_gets_a_line_of_progress_now_and_then(parse, out, monkeypatch):
    monkeypatch.setattr("rhetra.cli.corpus_run._SECONDS_BETWEEN_REPORTS", -1)
    assert parse(rows(2)).err.splitlines()[-1] == f"{out}: 2 parsed so far (100%)."


def test_chunks_and_summaries_take_tables_too(parse, command, tmp_path):
    source = write_rows(tmp_path / "in.jsonl", [{"key": 1, "body": "It rained."}])
    fields = "--text-field", "body", "--id-field", "key"
    assert command("summarize", source, *fields).out == "1: It rained.\n"
    assert json.loads(command("chunk", source, "--json", *fields).out)["id"] == "1"


def test_our_own_lines_can_keep_their_units(parse, out):
    edus = [{"start": 0, "end": 2}, {"start": 3, "end": 10}]
    parse([{"id": "a", "text": "It rained.", "edus": edus}], "--keep-units")
    assert json.loads(out.read_text())["edus"] == edus
