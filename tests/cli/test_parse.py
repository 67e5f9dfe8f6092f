import contextlib
import json
import os
import pty
import subprocess
import sys

import pytest
from support import CASES, STORY, make, run, texts

import rhetra
from rhetra.render.terminal import draw_document

TEXT = "We fixed the gate because the pump was old. We fixed the barn and the shed was old."


@pytest.fixture
def parse(command, tiny_model):
    return lambda *arguments: command("parse", "--model", tiny_model.folder, *arguments)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "more").mkdir(parents=True)
    for name in ("a.txt", "a.md", "more/a.txt", ".hidden", "a.txt~", "~$a.docx", "Desktop.ini"):
        (tmp_path / "in" / name).write_text(TEXT)
    return tmp_path / "in"


def drawn(document, width=80):
    return [line.plain for line in draw_document(document, width)]


def test_the_drawing():
    rows = [(0, 3, "NS", "purpose", 0.25), (0, 2, "SN", "cause", 0.9)]
    document = make(["It rained all through the long night,", "so we left", "to get dry."], rows)
    assert drawn(document, width=34)[:8] == [
        "made  3 EDUs",
        "",
        "◆ purpose 25%",
        "├─● cause 90%",
        "│ ├─○ 1 It rained all through the",
        "│ │     long night,",
        "│ └─● 2 so we left",
        "└─○ 3 to get dry.",
    ]


def test_a_deep_tree_stays_within_the_screen():
    deep = make(["word " * 20 + "end"] * 1500, [(first, 1500, "NS", "r") for first in range(1499)])
    lines = drawn(deep)
    assert max(map(len, lines)) <= 80
    assert sum(line.endswith("end") for line in lines) == 1500


def test_text_cannot_steer_the_terminal(parse, tmp_path):
    (tmp_path / "a.txt").write_text("We \x1b[2J fixed [bold]the[/] \x9b31m gate :smile:")
    out = parse(tmp_path / "a.txt").out
    assert "\x1b" not in out
    assert "\x9b" not in out
    assert all(piece in out for piece in ("[bold]", ":smile:"))


def test_standard_input_goes_to_standard_output(tiny_model, tiny_parser):
    arguments = "parse", "-", "-m", tiny_model.folder, "--format", "json"
    done = run(*arguments, stdin=STORY.encode("utf-16"), env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, "")
    assert rhetra.from_dict(json.loads(done.stdout)) == tiny_parser(STORY)


def test_bad_files_get_a_line_each_and_the_rest_are_parsed(parse, folder, tmp_path):
    (folder / "blank.txt").write_bytes((CASES / "blank.txt").read_bytes())
    (folder / "long.txt").write_text(TEXT * 2)
    (folder / "paper.pdf").write_bytes(b"%PDF-1.7" + bytes(9999))
    done = parse(folder, tmp_path / "gone.txt", "-f", "jsonl", "--max-length", 100)
    assert done.status == 1
    ids = [json.loads(line)["id"] for line in done.out.splitlines()]
    assert ids == ["in/a.md", "in/a.txt", "blank", "in/more/a"]
    errors = sorted(done.err.splitlines())
    assert len(errors) == 3
    for error, cause in zip(
        errors, ["no such file", "past the limit of 100", "a PDF"], strict=True
    ):
        assert cause in error


def test_a_folder_is_mirrored_and_no_result_overwrites_another(parse, folder, tmp_path):
    assert parse(folder, "-o", tmp_path / "out").status == 0
    names = sorted(
        path.relative_to(tmp_path / "out").as_posix() for path in tmp_path.glob("out/**/*.json")
    )
    assert names == ["a-2.json", "a.json", "more/a.json"]


def test_earlier_results_in_the_folder_are_not_parsed_again(parse, folder):
    assert [parse(folder, "-o", folder / "all.jsonl").status for _ in range(2)] == [0, 0]
    assert len(rhetra.read(folder / "all.jsonl")) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-f", "json"], "holds one document"),
        (["-f", "yaml"], "'yaml' is unknown"),
        (["-o", "out.xyz"], "does not say a format"),
        (["--device", "tpu"], "'tpu' is unknown"),
        (["--jobs", "0"], "--jobs"),
    ],
)
def test_a_wrong_call_exits_with_2(parse, folder, arguments, message):
    done = parse(folder, *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_an_input_is_never_overwritten(parse, folder):
    (folder / "link.json").symlink_to(folder / "a.txt")
    assert parse(folder / "a.txt", "-o", folder / "link.json").status == 2
    assert (folder / "a.txt").read_text() == TEXT


def test_a_damaged_model_is_one_line(command, folder):
    done = command("parse", folder / "a.txt", "--model", folder)
    assert (done.status, done.err.count("\n"), "manifest.json" in done.err) == (1, 1, True)


def test_an_edus_file_keeps_its_edus(parse, tmp_path):
    (tmp_path / "a.edus").write_text("We fixed\nthe gate.\n")
    parse(tmp_path / "a.edus", "-o", tmp_path / "a.json")
    assert texts(rhetra.read(tmp_path / "a.json")[0].edus) == ["We fixed", "the gate."]


@pytest.mark.parametrize(
    "format", ["rs3", "rs4", "dis", "rsd", "tsv", "tok", "conllu", "edus", "rels", "csv"]
)
@pytest.mark.parametrize("case", ["one-edu.txt", "offsets.txt"])
def test_every_format_can_be_written(parse, tmp_path, format, case):
    assert parse(CASES / case, "-o", tmp_path / f"out.{format}").status == 0
    assert (tmp_path / f"out.{format}").stat().st_size


def test_long_work_shows_a_bar_on_a_terminal(tiny_model, tmp_path):
    terminal, its_end = pty.openpty()
    arguments = [
        "parse",
        CASES / "unpunctuated.txt",
        "-m",
        tiny_model.folder,
        "-o",
        tmp_path / "a.json",
    ]
    process = subprocess.Popen(
        [sys.executable, "-m", "rhetra", *arguments],
        stderr=its_end,
        env={**os.environ, "TERM": "xterm"},
    )
    os.close(its_end)
    shown = b""
    with contextlib.suppress(OSError):  # how Linux says that the other end has closed
        while block := os.read(terminal, 4096):
            shown += block
    os.close(terminal)
    assert process.wait() == 0
    assert b"Parsing" in shown
    assert b"100%" in shown


@pytest.mark.parametrize(
    ("format", "remedy"), [("rs3", ".rs3"), ("dis", ".dis"), ("jsonl", ".json or .jsonl")]
)
def test_a_tree_that_is_named_as_a_text_gets_a_warning(command, tmp_path, format, remedy):
    tree = make(["We left", "as it rained."], [(0, 2, "NS", "cause")])
    rhetra.write(tree, tmp_path / "tree.txt", format=format)
    done = command("parse", tmp_path / "tree.txt")
    assert done.status == 0
    assert f"parsed as plain text; give a file with a name that ends in {remedy}." in done.err
