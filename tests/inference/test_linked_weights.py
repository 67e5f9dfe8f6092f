"""Models whose files are links into a store, as the hub's cache and DVC make them."""

import pytest
from support import STORY

import rhetra
from rhetra.inference.linked_weights import relocate_weights
from rhetra.inference.model_folder import BUNDLED

FAST = BUNDLED["fast"]


@pytest.fixture
def linked(tmp_path):
    """Each file has a folder of its own in the store, and another name."""
    folder = tmp_path / "model"
    folder.mkdir()
    for number, path in enumerate(sorted(FAST.iterdir())):
        stored = tmp_path / "störe" / f"{number:02}" / path.name.encode().hex()
        stored.parent.mkdir(parents=True)
        stored.write_bytes(path.read_bytes())
        (folder / path.name).symlink_to(".." / stored.relative_to(tmp_path))
    return folder


@pytest.mark.heavy
def test_the_analysis_does_not_depend_on_where_the_weights_lie(linked):
    expected = rhetra.load("fast")(STORY)
    assert rhetra.load(linked)(STORY) == expected
    (linked / "layers.bin").unlink()
    (linked / "layers.bin").symlink_to(FAST / "layers.bin")
    assert rhetra.load(linked, threads=1)(STORY) == expected


def test_a_graph_may_name_only_the_files_beside_it(tmp_path):
    graph = (FAST / "encoder.onnx").read_bytes().replace(b"layers.bin", b"../ers.bin")
    (tmp_path / "encoder.onnx").write_bytes(graph)
    (tmp_path / "embeddings.bin").touch()
    with pytest.raises(rhetra.ModelError, match="outside its folder"):
        relocate_weights(tmp_path / "encoder.onnx")
