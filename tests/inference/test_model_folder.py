import json
import shutil

import onnxruntime
import pytest
from support import STORY, run

import rhetra
from rhetra import InputError, ModelError


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model.folder, tmp_path / "model")


def test_each_damaged_or_missing_file_is_named(folder):
    names = [path.name for path in folder.iterdir() if path.name != "README.md"]
    assert len(names) == 10
    for name in names:
        whole = (folder / name).read_bytes()
        (folder / name).write_bytes(whole[: len(whole) // 2])
        with pytest.raises(ModelError, match=f"{name} is damaged"):
            rhetra.load(folder)
        (folder / name).unlink()
        with pytest.raises(ModelError, match=name):
            rhetra.load(folder)
        (folder / name).write_bytes(whole)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "version 99.*upgrade"),
        ({"settings": {}}, "damaged"),
        ({"checksums": {"../elsewhere": ""}}, "missing"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(folder, change, message):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | change))
    with pytest.raises(ModelError, match=message):
        rhetra.load(folder)


def test_a_hub_id_is_found_in_the_standard_cache(tiny_model, tiny_parser, tmp_path):
    repository = tmp_path / "models--someone--tiny"
    snapshot = repository / "snapshots" / ("0" * 40)
    snapshot.mkdir(parents=True)
    shutil.copytree(tiny_model.folder, repository / "blobs")
    for path in list((repository / "blobs").iterdir()):
        blob = path.rename(path.with_name(path.name.encode().hex()))
        (snapshot / path.name).symlink_to(f"../../blobs/{blob.name}")
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("0" * 40)
    offline = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = run("parse", "-m", "someone/tiny", "-f", "json", stdin=STORY.encode(), env=offline)
    assert rhetra.from_dict(json.loads(done.stdout)) == tiny_parser(STORY)
    missing = run("parse", "-m", "someone/else", stdin=b"Hello.", env=offline)
    assert (missing.returncode, "someone/else is not a folder" in missing.stderr) == (1, True)


def test_wrong_arguments_say_what_would_be_right(tmp_path):
    with pytest.raises(ModelError, match="no such model folder"):
        rhetra.load(tmp_path / "nowhere")
    with pytest.raises(InputError, match="'cpu', 'cuda'"):
        rhetra.load(device="tpu")
    with pytest.raises(InputError, match="threads=0"):
        rhetra.load(threads=0)


@pytest.mark.skipif(
    "CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="has CUDA"
)
def test_cuda_without_the_gpu_runtime_gives_the_swap(tiny_model):
    with pytest.raises(ModelError, match="pip install onnxruntime-gpu"):
        rhetra.load(tiny_model.folder, device="cuda")
