"""The wheel's size, a fresh install's size, and the time from the command to a paragraph's tree."""

import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from targets import Targets

ROOT = Path(__file__).parents[1]
PARAGRAPH = (
    "The old footbridge closed in March because inspectors found cracks in two of its beams. The "
    "council wants to repair the bridge, although a new one would last longer. Engineers say that "
    "the repairs will take six months. Until then, a small ferry is carrying people across the "
    "river, and the town may keep it if it stays popular."
)


def megabytes(folder: Path) -> float:
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return sum(path.stat().st_size for path in files) / 1e6


def seconds_to_parse(command: Path) -> float:
    start = time.perf_counter()
    subprocess.run([command, "parse"], input=PARAGRAPH.encode(), capture_output=True, check=True)
    return time.perf_counter() - start


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as scratch:
        wheels, environment = Path(scratch, "wheels"), Path(scratch, "environment")
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", wheels]
        subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
        targets.at_most("Wheel, MB", megabytes(wheels), 100)
        venv.create(environment, with_pip=True, symlinks=True)
        empty = megabytes(environment)
        install = [environment / "bin" / "pip", "install", *wheels.iterdir()]
        subprocess.run(install, check=True, capture_output=True)
        targets.at_most("Installed with its dependencies, MB", megabytes(environment) - empty, 400)
        times = [seconds_to_parse(environment / "bin" / "rhetra") for _ in range(9)]
        spread = f"median of 9; {min(times):.2f} to {max(times):.2f}"
        targets.at_most("Command to result, seconds", statistics.median(times), 2, spread)
    targets.finish()


if __name__ == "__main__":
    main()
