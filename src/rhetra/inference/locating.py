"""From what a user calls a model to its folder."""

import os
import re
import shutil
import tempfile
from pathlib import Path

from rhetra.errors import InputError, ModelError, WrongCallError
from rhetra.inference.assembly.cache import assembled
from rhetra.inference.assembly.kit import PLAN
from rhetra.inference.model_folder import BUNDLED, MANIFEST, copy_model, read_manifest, verify

KITS = {
    plan.parent.name: plan.parent for plan in Path(__file__).parents[1].glob(f"models/*/{PLAN}")
}
"""The models that are assembled on first use."""

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def is_model_name(model: object) -> bool:
    """Whether it names one of our models. A user's own model folder goes before a kit's name."""
    if not isinstance(model, str):
        return False
    return model in BUNDLED or (model in KITS and not Path(model, MANIFEST).exists())


def locate(model: str | Path, revision: str | None) -> Path:
    """The folder of one of our models, of a path, or of a Hugging Face Hub id."""
    if is_model_name(model):
        return BUNDLED.get(str(model)) or assembled(KITS[str(model)])
    path = Path(model).expanduser()
    if path.is_dir():
        return path
    if isinstance(model, str) and _HUB_ID.fullmatch(model) and not path.parent.is_dir():
        return _download(model, revision)
    raise ModelError(
        f"{model}: no such model folder; give the folder that holds {MANIFEST}, a hub id "
        f"(owner/name), or one of: {', '.join([*BUNDLED, *KITS])}."
    )


def prepare(model: str, copy: Path | None = None) -> Path:
    """Fetch a model ahead of its use, and check it; give its folder, or that of the copy."""
    if copy is not None and copy.exists() and (copy.is_file() or any(copy.iterdir())):
        raise WrongCallError(f"{copy} is not an empty folder; choose a new one.")
    if model in KITS:
        folder = assembled(KITS[model], repair=True)
    else:
        folder = locate(model, None)
        verify(folder, read_manifest(folder))
    if copy is None:
        return folder
    _copy_whole(folder, copy)
    return copy


def _copy_whole(folder: Path, copy: Path) -> None:
    try:
        target = copy.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".download-") as scratch:
            copy_model(folder, partial := Path(scratch, "model"))
            if target.exists():  # it may be the working folder, or a mounted one
                for path in sorted(partial.iterdir(), key=lambda path: path.name == MANIFEST):
                    shutil.move(path, target)
            else:
                os.rename(partial, target)
    except OSError as error:
        raise InputError(
            f"{copy}: cannot be written ({error.strerror}); choose another place."
        ) from None


def _download(hub_id: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        # The manifest comes first, so that a wrong id does not fetch another project's gigabytes.
        hf_hub_download(hub_id, MANIFEST, revision=revision)
        return Path(str(snapshot_download(hub_id, revision=revision)))
    except Exception as error:  # the hub's client raises its HTTP library's errors as they are
        raise ModelError(
            f"{hub_id} is not a folder here, and no Rhetra model could be fetched under that id "
            f"from the Hugging Face Hub ({type(error).__name__}); check the name and the network."
        ) from error
