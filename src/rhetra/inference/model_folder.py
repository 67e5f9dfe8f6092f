"""A model folder: its manifest, and the checks that come before anything in it is opened."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rhetra._helpers.files import write_whole
from rhetra.errors import ModelError
from rhetra.inference.network import Settings
from rhetra.inference.windows import SpecialTokens

MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"
CARD = "README.md"
PARTNER = "partner"
"""A whole model folder inside another. The outer manifest has the checksum of its manifest."""
WEIGHT_FILES = ("embeddings.bin", "layers.bin")
"""The encoder's weights, which its two graphs share."""
BUNDLED = {name: Path(__file__).parents[1] / "models" / name for name in ("default", "fast")}
SHARED = "shared-encoder"
ON_TORCH = ("koto-lstm", "koto-transformer", "edtc-bilinear", "syntax")

_FORMAT, _VERSION = "rhetra-model", 1
_PARTNER_MANIFEST = f"{PARTNER}/{MANIFEST}"
_REMEDY = "copy the model again, or for one of ours run `rhetra download NAME` or reinstall Rhetra"


@dataclass(frozen=True)
class Manifest:
    """A model folder's `manifest.json`."""

    architecture: str
    settings: dict[str, Any]
    recipe: dict[str, Any]
    checksums: dict[str, str]


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    with reading(path):
        table = json.loads(path.read_bytes())
        found = table["format"], table["version"], table.get("architecture")
        if found[:2] != (_FORMAT, _VERSION) or found[2] not in (SHARED, *ON_TORCH):
            raise ModelError(
                f"{path}: this is {found[0]} version {found[1]} ({found[2]}), but this Rhetra "
                f"reads {_FORMAT} version {_VERSION} ({SHARED}, {', '.join(ON_TORCH)}); upgrade "
                "Rhetra."
            )
        settings, recipe = dict(table["settings"]), dict(table.get("recipe", {}))
        return Manifest(found[2], settings, recipe, dict(table["checksums"]))


def fingerprint(folder: Path) -> str:
    """Changes whenever a model does, since its manifest has the checksums of its files."""
    read_manifest(folder)  # for its errors
    return checksum(folder / MANIFEST)[:8]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever is wrong with one of a folder's files becomes a `ModelError` that names it."""
    try:
        yield
    except OSError as error:
        raise ModelError(
            f"{path}: {error.strerror}; give a folder that `rhetra export` made."
        ) from None
    except (ValueError, LookupError, TypeError, RuntimeError) as error:
        raise ModelError(f"{path} is damaged ({error!r:.100}); {_REMEDY}.") from None


def verify(folder: Path, manifest: Manifest) -> None:
    def check(name: str) -> None:
        path = folder / name
        if name not in (Path(name).name, _PARTNER_MANIFEST) or not path.is_file():
            raise ModelError(f"{path} is missing; {_REMEDY}.")
        if checksum(path) != manifest.checksums[name]:
            raise ModelError(f"{path} is damaged: its checksum is not the manifest's; {_REMEDY}.")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(check, manifest.checksums))
    if _PARTNER_MANIFEST in manifest.checksums:
        verify(folder / PARTNER, read_manifest(folder / PARTNER))


def copy_model(source: Path, target: Path) -> None:
    """Its files and its partner's, without the folders that a user or a tool keeps beside them."""
    target.mkdir(exist_ok=True)
    for path in filter(Path.is_file, source.iterdir()):
        shutil.copyfile(path, target / path.name)
    if (source / _PARTNER_MANIFEST).is_file():
        copy_model(source / PARTNER, target / PARTNER)


def write_manifest(folder: Path, architecture: str, settings: dict[str, Any], **notes: Any) -> None:
    """Describe the files now in the folder. Users may edit the card, so it has no checksum."""
    names = sorted(path.name for path in folder.iterdir() if path.name not in (MANIFEST, CARD))
    names = [_PARTNER_MANIFEST if name == PARTNER else name for name in names]
    table = {
        "format": _FORMAT,
        "version": _VERSION,
        "architecture": architecture,
        "settings": settings,
        **notes,
        "checksums": {name: checksum(folder / name) for name in names},
    }
    write_whole(folder / MANIFEST, (json.dumps(table, indent=1) + "\n").encode())


def settings_table(settings: Settings) -> dict[str, Any]:
    return asdict(settings) | {"special_tokens": settings.special_tokens._asdict()}


def settings_from(table: dict[str, Any]) -> Settings:
    settings = Settings(
        language=str(table["language"]),
        labels=tuple((nuclearity, str(relation)) for nuclearity, relation in table["labels"]),
        special_tokens=SpecialTokens(
            **{k: int(v) for k, v in dict(table["special_tokens"]).items()}
        ),
        window=int(table["window"]),
        has_links=bool(table["has_links"]),
        has_paragraphs=bool(table.get("has_paragraphs", True)),
        edu_threshold=float(table["edu_threshold"]),
        sentence_threshold=float(table["sentence_threshold"]),
        link_threshold=float(table["link_threshold"]),
        temperature=float(table["temperature"]),
        confidence_weights=tuple(map(float, table["confidence_weights"])),
        salience_weights=tuple(map(float, table.get("salience_weights", ()))),
        partner_from=int(table.get("partner_from", 0)),
    )
    if any(nuclearity not in ("NS", "SN", "NN") for nuclearity, _ in settings.labels):
        raise ValueError("a label's nuclearity is not NS, SN or NN")
    if len(settings.confidence_weights) != len(Settings.confidence_weights):
        raise ValueError("confidence_weights has the wrong length")
    if settings.window < 8 or not settings.temperature > 0 or not settings.link_threshold >= 0:
        raise ValueError("window, temperature or link_threshold is too small")
    return settings


def checksum(path: Path) -> str:
    digest = hashlib.sha256()
    try:
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    except OSError as error:
        raise ModelError(f"{path} cannot be read ({error.strerror}).") from None
    return digest.hexdigest()
