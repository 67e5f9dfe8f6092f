"""How `rhetra.load` opens one of the papers' models. torch is imported only when it does."""

from pathlib import Path

from rhetra._helpers.extras import require_extra
from rhetra.errors import Error, ModelError
from rhetra.inference.network import StructureModel


def open_on_torch(folder: Path, device: str, threads: int | None) -> StructureModel:
    """The runtime that `rhetra.load` calls for a model of the papers' recipes."""
    try:
        require_extra("train", f"The model {folder} runs on torch, and")
    except Error as error:
        raise ModelError(str(error)) from None
    from rhetra.training.papers.folders import open_paper_model

    return open_paper_model(folder, device, threads)
