"""A model that is assembled on first use, from a tiny encoder on a hub of our own."""

import os
import pickle
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import constants

import rhetra
from rhetra.inference import locating
from rhetra.inference.assembly import building
from rhetra.inference.assembly.kit import PUBLIC_TOKENIZER, PUBLIC_WEIGHTS

COMMIT = "c" * 40
TEXT = "We fixed the gate because the pump was old. We fixed the barn and the well was old."
DOWNLOAD = """
import sys
from pathlib import Path
from rhetra.inference import locating
locating.KITS["tiny"] = Path(sys.argv[1])
print(locating.prepare("tiny"))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.start_answer()

    def do_GET(self):
        if content := self.start_answer():
            self.server.fetched.append(self.path.rpartition("/")[2])
            self.wfile.write(content[:1000])
            self.server.is_sending.set()
            self.server.may_finish.wait()
            self.wfile.write(content[1000:])

    def start_answer(self):
        *_, revision, name = self.path.split("/")
        content = self.server.files.get(name, b"") if revision in self.server.revisions else b""
        self.send_response(200 if content else 404)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", f'"{len(content)}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return content

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def kit(adapted_model, tiny_inputs, tmp_path_factory):
    from rhetra.training.exporting.packing import PublicEncoder, pack
    from rhetra.training.runs.folder import open_run

    folder = tmp_path_factory.mktemp("kits") / "tiny"
    encoder = open_run(adapted_model.run).learner.network.encoder
    public = PublicEncoder("makers/encoder", COMMIT, tiny_inputs.encoder)
    pack(encoder, adapted_model.folder, public, folder)
    return folder


@pytest.fixture
def hub(kit, tiny_inputs, tmp_path, monkeypatch):
    """This process and its children fetch from it, into an empty cache."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    names = (PUBLIC_TOKENIZER, PUBLIC_WEIGHTS)
    server.files = {name: (tiny_inputs.encoder / name).read_bytes() for name in names}
    server.revisions, server.fetched, server.cache = {COMMIT}, [], tmp_path / "cache"
    server.is_sending, server.may_finish = threading.Event(), threading.Event()
    server.may_finish.set()
    server.handle_error = lambda *_: None  # a killed client
    address = f"http://127.0.0.1:{server.server_port}"
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setenv("HF_ENDPOINT", address)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("RHETRA_CACHE", str(server.cache))
    monkeypatch.setitem(locating.KITS, "tiny", kit)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.may_finish.set()
    server.shutdown()
    server.server_close()


def folders(cache):
    return [path.name for path in cache.iterdir() if path.is_dir()]


def start_download(kit):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", DOWNLOAD, kit], text=True, **pipes)


def test_the_first_use_says_what_it_fetches_and_later_ones_fetch_nothing(
    hub, adapted_model, capsys
):
    parser = rhetra.load("tiny")
    said = capsys.readouterr()
    assert "makers/encoder. Downloading" in said.err
    assert (str(hub.cache) in said.err, said.out) == (True, "")
    assert parser(TEXT) == rhetra.load(adapted_model.folder)(TEXT)
    assert pickle.loads(pickle.dumps(parser))(TEXT) == rhetra.load("tiny")(TEXT) == parser(TEXT)
    assert (hub.fetched, capsys.readouterr().err) == ([PUBLIC_TOKENIZER, PUBLIC_WEIGHTS], "")


def test_the_weights_are_the_exports_byte_for_byte(hub, kit, adapted_model, monkeypatch):
    monkeypatch.setattr(building, "_ROWS_AT_ONCE", 100)
    folder = locating.prepare("tiny")
    for name in ("embeddings.bin", "layers.bin"):
        assert (folder / name).read_bytes() == (adapted_model.folder / name).read_bytes()
        assert not (kit / name).exists()


def test_a_mirror_of_the_main_branch_will_do(hub):
    hub.revisions = {"main"}
    assert rhetra.load("tiny")(TEXT).tree


def test_files_in_the_hubs_own_cache_are_not_fetched_again(hub, tiny_inputs, tmp_path):
    snapshot = tmp_path / "hub" / "models--makers--encoder" / "snapshots" / COMMIT
    shutil.copytree(tiny_inputs.encoder, snapshot)
    (snapshot / PUBLIC_TOKENIZER).write_text("{}")
    assert rhetra.load("tiny")(TEXT).tree
    assert hub.fetched == [PUBLIC_TOKENIZER]


def test_no_network_gives_an_error_with_the_remedy(hub, command, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    done = command("download", "tiny")
    assert (done.status, done.out, folders(hub.cache)) == (1, "", [])
    assert "check the network" in done.err
    assert "rhetra download -o FOLDER" in done.err


def test_a_wrong_checksum_leaves_nothing_behind(hub):
    whole = hub.files[PUBLIC_WEIGHTS]
    hub.files[PUBLIC_WEIGHTS] = whole[:-4] + b"oops"
    with pytest.raises(rhetra.ModelError, match=r"safetensors of makers/encoder .* checksum"):
        rhetra.load("tiny")
    assert folders(hub.cache) == []
    hub.files[PUBLIC_WEIGHTS] = whole
    assert rhetra.load("tiny")(TEXT).tree


def test_too_little_room_is_found_before_the_download(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(rhetra.ModelError, match="make room, or name another folder"):
        rhetra.load("tiny")
    assert hub.fetched == []


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_disk_that_fills_on_the_way_leaves_nothing_behind(hub, monkeypatch):
    def build_on_a_full_disk(kit, public, folder, build=building.build):
        (folder / "layers.bin").symlink_to("/dev/full")
        build(kit, public, folder)

    monkeypatch.setattr(building, "build", build_on_a_full_disk)
    with pytest.raises(rhetra.ModelError, match=r"No space left.*RHETRA_CACHE"):
        rhetra.load("tiny")
    assert folders(hub.cache) == []


def test_a_killed_download_is_done_again(hub, kit):
    hub.may_finish.clear()
    with start_download(kit) as process:
        assert hub.is_sending.wait(60)
        process.kill()
    assert [name.endswith(".part") for name in folders(hub.cache)] == [True]
    hub.may_finish.set()
    assert rhetra.load("tiny")(TEXT).tree
    assert [name.endswith(".part") for name in folders(hub.cache)] == [False]


def test_two_processes_at_once_download_once(hub, kit):
    hub.may_finish.clear()
    with start_download(kit) as first:
        assert hub.is_sending.wait(60)
        with start_download(kit) as second:
            assert "Waiting for another process" in second.stderr.readline()
            hub.may_finish.set()
            assert first.communicate()[0] == second.communicate()[0] != ""
    assert hub.fetched == [PUBLIC_TOKENIZER, PUBLIC_WEIGHTS]


def test_download_repairs_a_damaged_model(hub, command):
    folder = locating.prepare("tiny")
    (folder / "layers.bin").write_bytes(b"lost")
    with pytest.raises(rhetra.ModelError, match="rhetra download"):
        rhetra.load("tiny")
    assert command("download", "tiny").out == f"{folder}\n"
    assert rhetra.load("tiny")(TEXT).tree


@pytest.mark.parametrize("exists", [False, True])
def test_download_writes_a_folder_that_needs_no_cache(hub, command, tmp_path, monkeypatch, exists):
    monkeypatch.chdir(tmp_path)
    if exists:
        os.mkdir("tiny")
    assert command("download", "tiny", "-o", "tiny").status == 0
    shutil.rmtree(hub.cache)
    assert rhetra.load("tiny")(TEXT).tree
    assert not hub.cache.exists()
    again = command("download", "tiny", "-o", "tiny")
    assert (again.status, "not an empty folder" in again.err) == (2, True)
