"""The one way in: every command finds the same files, and gives them the same ids."""

import gzip
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import make

import rhetra
from rhetra.annotation.project import Project

RUSSIAN = "Поезд опоздал, и мы остались ждать на станции до самого вечера."


@pytest.fixture(autouse=True)
def loaded_model(monkeypatch, parser):
    monkeypatch.setattr("rhetra.batch.machines.load", lambda *_, **__: parser)


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = f"We read {name}, and left.".encode()
        (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return folder


def ids_of(*paths):
    return [document.id for document in rhetra.Corpus(paths)]


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["a/x.txt", "b/y.txt.gz"], ["x", "y"]),
        (["a/README.md", "b/README.md", "b/y.txt"], ["a/README", "b/README", "y"]),
        (["a/x.md", "a/x.txt", "x.txt"], ["a/x.md", "a/x.txt", "x"]),
    ],
)
def test_a_file_has_the_shortest_name_that_is_its_own(tmp_path, names, ids):
    assert ids_of(fill(tmp_path, *names)) == ids
    assert ids_of(*(tmp_path / name for name in names)) == ids


FILE_NAMES = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "a/", "b/", "a/b/"]),
    st.sampled_from(["x", "y", "x.md"]),
    st.sampled_from([".txt", ".md", ".txt.gz"]),
)


@settings(max_examples=60)
@given(st.sets(FILE_NAMES, min_size=1, max_size=8))
def test_no_two_files_share_an_id(tmp_path_factory, names):
    assert len(set(ids_of(fill(tmp_path_factory.mktemp("ids"), *names)))) == len(names)


def test_every_command_gives_the_same_ids(command, tmp_path):
    folder = fill(tmp_path / "in", "a/README.md", "b/README.md", "b/y.txt.gz")
    (folder / "t.csv").write_text("id,text\nrow,It rained.\n")
    ids = ["a/README", "b/README", "y", "row"]
    for arguments in (["parse", "-f", "jsonl"], ["chunk", "--json"], ["summarize", "--json"]):
        lines = command(*arguments, folder, "--jobs", 2).out.splitlines()
        assert [json.loads(line)["id"] for line in lines] == ids
    added = rhetra.add_to_project(tmp_path / "p.db", folder, propose="none").added
    assert [document.id for document in added] == ids


def test_a_project_knows_a_file_whose_id_a_new_neighbour_has_changed(tmp_path):
    folder, project = fill(tmp_path / "in", "a/x.txt"), tmp_path / "p.db"
    rhetra.add_to_project(project, folder, propose="none")
    assert rhetra.add_to_project(project, fill(folder, "b/x.txt"), propose="none").passed_over == 1
    assert [document.id for document in Project(project).documents()] == ["x", "b/x"]


def test_a_pipe_in_a_folder_is_left_out(tmp_path):
    os.mkfifo(fill(tmp_path, "x.txt") / "pipe.txt")
    with pytest.warns(rhetra.RhetraWarning, match="pipe.txt is a pipe"):
        assert ids_of(tmp_path) == ["x"]


@pytest.mark.parametrize(
    "arguments",
    [
        "parse in -f jsonl",
        "chunk in",
        "summarize in",
        "view in -o out.html",
        "stats in",
        "convert in out/",
        "eval in in",
        "annotate p.db in --propose none",
    ],
)
def test_every_command_reports_a_folder_that_it_cannot_read(
    command, tmp_path, monkeypatch, arguments
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in" / "locked").mkdir(parents=True)
    rhetra.write(make(["We left,", "as it rained."]), tmp_path / "in" / "x.json")
    listdir = os.listdir

    def refuse(folder):  # permissions do not bind root, who runs the tests in a container
        if os.path.basename(folder) == "locked":
            raise PermissionError(13, "Permission denied")
        return listdir(folder)

    monkeypatch.setattr(os, "listdir", refuse)
    done = command(*arguments.split())
    assert done.status == 1
    assert "locked" in done.err
    assert "Permission denied" in done.err


@pytest.mark.filterwarnings("ignore:.*does not look like English")
@pytest.mark.parametrize("name", ["x.txt", "x.csv", "x.edus"])
def test_an_encoding_is_guessed_with_a_warning_or_given(tmp_path, parser, name):
    content = f'text\n"{RUSSIAN}"\n' if name == "x.csv" else RUSSIAN
    (tmp_path / name).write_bytes(content.encode("cp1251"))
    with pytest.warns(rhetra.RhetraWarning, match="1251.*--encoding"):
        assert parser.from_file(tmp_path / name).text == RUSSIAN
    (tmp_path / name).write_bytes(content.encode("mac-cyrillic"))
    assert parser.from_file(tmp_path / name, encoding="mac-cyrillic").text == RUSSIAN


def test_from_file_takes_one_text_and_the_options_of_a_call(tmp_path, parser):
    (tmp_path / "x.html").write_text("<p>It rained.</p>")
    assert parser.from_file(tmp_path / "x.html").text.strip() == "It rained."
    as_it_stands = parser.from_file(tmp_path / "x.html", format="text", id="y", edus=[(0, 17)])
    assert as_it_stands == parser("<p>It rained.</p>", id="y", edus=[(0, 17)])
    (tmp_path / "t.csv").write_text("text\nOne.\nTwo.\n")
    with pytest.raises(rhetra.InputError, match=r"several texts.*parse_files"):
        parser.from_file(tmp_path / "t.csv")


def test_a_bad_file_raises_or_is_skipped_or_handed_over(tmp_path):
    (fill(tmp_path, "b.txt") / "a.txt.gz").write_bytes(b"\x1f\x8b\x08 cut short")
    with pytest.raises(rhetra.Error, match=r"a\.txt\.gz"):
        ids_of(tmp_path)
    with pytest.warns(rhetra.RhetraWarning, match=r"Skipped .*a\.txt\.gz"):
        assert len(list(rhetra.Corpus(tmp_path, on_error="skip"))) == 1
    errors = []
    assert len(list(rhetra.Corpus(tmp_path, on_error=errors.append))) == len(errors) == 1
