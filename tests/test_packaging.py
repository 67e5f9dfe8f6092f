import os
import subprocess
import sys
import zipfile

import pytest
from support import ROOT

pytestmark = pytest.mark.heavy


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def test_importing_loads_no_runtime_and_parsing_loads_no_torch():
    script = """
import sys, rhetra
print(sorted({"torch", "onnxruntime", "transformers"} & set(sys.modules)))
import rhetra.cli
rhetra.load()("It rained, so we left.")
print(sorted({"torch", "onnxruntime", "transformers", "huggingface_hub"} & set(sys.modules)))
"""
    assert python("-c", script).splitlines() == ["[]", "['onnxruntime']"]


def test_parsing_leaves_no_telemetry_in_the_home_folder(tmp_path):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_", "CI"))}
    python("-m", "rhetra", "demo", env=kept | {"HOME": str(tmp_path)})
    assert list(tmp_path.iterdir()) == []


def test_the_wheel_fits_pypi_and_runs_the_demo_away_from_the_repository(tmp_path):
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 100_000_000
    with zipfile.ZipFile(wheel) as archive:
        assert max(member.file_size for member in archive.infolist()) < 95 * 2**20
        assert "rhetra/py.typed" in archive.namelist()
        archive.extractall(tmp_path / "site")
    assert python("-c", "import rhetra; print(rhetra.__file__)", cwd=tmp_path / "site").startswith(
        str(tmp_path.resolve())
    )
    assert "Topic chains" in python("-m", "rhetra", "demo", cwd=tmp_path / "site")
