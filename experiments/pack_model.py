"""Make the kit that the wheel holds of a model, from its run and its exported folder."""

import argparse
import shutil
from pathlib import Path

from huggingface_hub import hf_hub_download

from rhetra.inference.assembly.kit import PLAN, PUBLIC_TOKENIZER, PUBLIC_WEIGHTS
from rhetra.training.exporting.packing import PublicEncoder, pack
from rhetra.training.runs.folder import open_run


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("run", type=Path)
    arguments.add_argument("model", type=Path)
    arguments.add_argument("kit", type=Path, help="an earlier kit there is replaced")
    options = arguments.parse_args()
    run = open_run(options.run)
    repository = run.recipe.encoder
    hf_hub_download(repository, PUBLIC_TOKENIZER)
    snapshot = Path(hf_hub_download(repository, PUBLIC_WEIGHTS)).parent  # named after its commit
    if (options.kit / PLAN).exists():
        shutil.rmtree(options.kit)
    public = PublicEncoder(repository, snapshot.name, snapshot)
    pack(run.learner.network.encoder, options.model, public, options.kit)


if __name__ == "__main__":
    main()
