"""Give a kit today's version of its bundled partner, and calibrate the two on dev again."""

import argparse
import json
import re
import warnings
from dataclasses import replace
from pathlib import Path

import rhetra
from rhetra._helpers.threads import thread_pool, usable_cores
from rhetra.inference.assembly.kit import read_plan, write_plan
from rhetra.inference.loading import open_model
from rhetra.inference.locating import KITS, locate
from rhetra.inference.model_folder import BUNDLED, CARD, MANIFEST, PARTNER, checksum
from rhetra.inference.network import RememberingNetwork
from rhetra.training.data.documents import gather
from rhetra.training.exporting.calibration import calibrate, dev_scores
from rhetra.training.multitask.partner import find_partner

CALIBRATED = ("temperature", "confidence_weights", "link_threshold")


def write_manifest(kit: Path, manifest: dict) -> None:
    (kit / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def write_card_scores(kit: Path, scores: dict[str, float]) -> None:
    card = (kit / CARD).read_text(encoding="utf-8")
    for name, score in scores.items():
        card = re.sub(rf"\| {name} \| [\d.]+ \|", f"| {name} | {score:.1f} |", card)
    (kit / CARD).write_text(card, encoding="utf-8")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("model", choices=KITS)
    arguments.add_argument("dev", type=Path, nargs="+", help="corpora with a dev split")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    kit = KITS[options.model]
    plan, manifest = read_plan(kit), json.loads((kit / MANIFEST).read_bytes())
    manifest["checksums"][f"{PARTNER}/{MANIFEST}"] = checksum(BUNDLED[plan.partner] / MANIFEST)
    write_manifest(kit, manifest)

    folder = locate(options.model, None)
    model = open_model(folder)
    find_partner(plan.partner, model)  # for its errors
    model = replace(model, network=RememberingNetwork(model.network))
    dev = [document for corpus in options.dev for document in gather(corpus, "dev")]
    with thread_pool(usable_cores()) as pool:
        settings = calibrate(model, dev, pool.map)
        scores = dev_scores(replace(model, settings=settings), dev, pool.map)

    manifest["settings"] |= {name: getattr(settings, name) for name in CALIBRATED}
    manifest["dev_scores"] = {name: round(score, 2) for name, score in scores.items()}
    write_manifest(kit, manifest)
    write_card_scores(kit, manifest["dev_scores"])
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    write_plan(kit, replace(plan, size=size))
    print(manifest["dev_scores"])


if __name__ == "__main__":
    main()
