"""Where assembled models are kept. A model's folder there is whole, or is not there at all."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rhetra.errors import ModelError
from rhetra.inference.assembly.fetching import already_fetched, fetch
from rhetra.inference.assembly.kit import read_plan
from rhetra.inference.model_folder import fingerprint, read_manifest, verify

_ELSEWHERE = "or name another folder in RHETRA_CACHE"


def cache_folder() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return Path(os.environ.get("RHETRA_CACHE") or Path(caches, "rhetra")).expanduser()


def assembled(kit: Path, *, repair: bool = False) -> Path:
    """The model of a kit, which is made if it is not there yet, or with `repair` is damaged."""
    folder = cache_folder() / f"{kit.name}-{fingerprint(kit)}"

    def is_ready() -> bool:
        return _is_whole(folder) if repair else folder.is_dir()

    try:
        if not is_ready():
            with _only_process(folder):
                if not is_ready():
                    _assemble(kit, folder)
    except OSError as error:
        raise ModelError(
            f"The model {kit.name!r} cannot be written in {folder.parent} ({error.strerror}); "
            f"make room or get the right to write there, {_ELSEWHERE}."
        ) from error
    return folder


@contextmanager
def _only_process(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_name(f".{folder.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        _say(f"Waiting for another process to finish {folder}.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _assemble(kit: Path, folder: Path) -> None:
    from rhetra.inference.assembly.building import build

    plan, scratch = read_plan(kit), folder.with_name(f".{folder.name}.part")
    shutil.rmtree(scratch, ignore_errors=True)  # a killed process leaves one
    public = already_fetched(plan)
    missing = [file for file in plan.files if file.name not in public]
    download_size = sum(file.size for file in missing)
    _check_room(folder.parent, download_size + plan.size, kit.name)
    if missing:
        _say(
            f"The model {kit.name!r} is made from {plan.repository}. Downloading "
            f"{_megabytes(download_size)} from the Hugging Face Hub, this once."
        )
    _say(f"It will be kept in {folder} ({_megabytes(plan.size)}).")
    try:
        (model := scratch / "model").mkdir(parents=True)
        public |= {file.name: fetch(plan, file, scratch / "public") for file in missing}
        build(kit, public, model)
        verify(model, read_manifest(model))
        shutil.rmtree(folder, ignore_errors=True)
        model.rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _check_room(place: Path, needed: int, name: str) -> None:
    if (free := shutil.disk_usage(place).free) < needed:
        raise ModelError(
            f"Making the model {name!r} takes {_megabytes(needed)} in {place}, which has "
            f"{_megabytes(free)} free; make room, {_ELSEWHERE}."
        )


def _is_whole(folder: Path) -> bool:
    try:
        verify(folder, read_manifest(folder))
    except ModelError:
        return False
    return True


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
