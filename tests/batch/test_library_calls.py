"""Whatever a command does with a corpus, a program does with one call."""

import json

import pytest
from corpus_support import pairs, rows, write_rows
from support import make

import rhetra

LONG = [{"id": f"d{n}", "text": f"Ferry {n} left at noon, so we waited. " * 4} for n in range(2)]


@pytest.fixture(autouse=True)
def loaded_model(monkeypatch, parser):
    monkeypatch.setattr("rhetra.batch.machines.load", lambda *_, **__: parser)


def test_files_are_parsed_as_their_texts_are(tmp_path, parser):
    source = write_rows(tmp_path / "in.jsonl", rows(3))
    assert list(rhetra.parse_files(source)) == list(parser.pipe(pairs(rows(3))))


def test_a_corpus_is_parsed_and_resumed(tmp_path):
    source, out, seen = tmp_path / "in.jsonl", tmp_path / "out.jsonl", []
    assert rhetra.parse_corpus(write_rows(source, rows(2)), out).written == 2
    done = rhetra.parse_corpus(write_rows(source, rows(3)), out, resume=True, progress=seen.append)
    assert (done.written, done.done_before, done.failed) == (1, 2, 0)
    assert seen[-1].fraction == pytest.approx(1)
    assert [(each.id, each.text) for each in rhetra.read(out)] == pairs(rows(3))


def test_a_corpus_is_chunked_as_its_documents_are(tmp_path, parser):
    out = tmp_path / "chunks.jsonl"
    rhetra.chunk_corpus(write_rows(tmp_path / "in.jsonl", LONG), out, 80)
    expected = [
        (document.id, piece.text)
        for document in parser.pipe(pairs(LONG))
        for piece in rhetra.chunk(document, 80)
    ]
    assert pairs(map(json.loads, out.read_text().splitlines())) == expected


def test_wherever_chunking_stopped_resuming_gives_the_same_file(tmp_path):
    source, out = write_rows(tmp_path / "in.jsonl", LONG), tmp_path / "chunks.jsonl"
    rhetra.chunk_corpus(source, out, 80)
    whole = out.read_bytes()
    ends = [index + 1 for index, byte in enumerate(whole) if byte == ord("\n")]
    assert len(ends) > len(LONG)
    for size in [*ends, *(end - 9 for end in ends)]:
        out.write_bytes(whole[:size])
        rhetra.chunk_corpus(source, out, 80, resume=True)
        assert out.read_bytes() == whole


def test_chunks_of_another_size_do_not_pass_for_done(tmp_path):
    source, out = write_rows(tmp_path / "in.jsonl", LONG), tmp_path / "chunks.jsonl"
    rhetra.chunk_corpus(source, out, 80)
    with pytest.warns(rhetra.RhetraWarning, match="replaced"):
        assert rhetra.chunk_corpus(source, out, 800, resume=True).written == 2
    assert len(out.read_text().splitlines()) == 2


def test_a_model_is_scored_and_a_treebank_described_as_the_commands_do(tmp_path, parser, command):
    rows = [(0, 3, "NS", "evaluation-comment"), (0, 2, "NS", "causal-cause")]
    gold = [make(["We left early,", "because it rained.", "Nobody minded."], rows, id="a")]
    rhetra.write(gold, tmp_path / "gold.jsonl")
    printed = json.loads(command("eval", tmp_path / "gold.jsonl", "--json").out)
    assert printed["span"]["f1"] == pytest.approx(rhetra.evaluate_model(parser, gold).span.f1)
    tables = rhetra.corpus_statistics(tmp_path / "gold.jsonl")
    printed = json.loads(command("stats", tmp_path / "gold.jsonl", "--json").out)
    assert set(tables) == set(printed["all"])
