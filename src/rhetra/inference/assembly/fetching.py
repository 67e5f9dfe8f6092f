"""Getting a public encoder's files from its makers' repository on the Hugging Face Hub."""

import errno
from pathlib import Path

from rhetra.errors import ModelError
from rhetra.inference.assembly.kit import Plan, PublicFile
from rhetra.inference.model_folder import checksum


def already_fetched(plan: Plan) -> dict[str, Path]:
    """The files that another program has left in the hub's own cache."""
    from huggingface_hub import try_to_load_from_cache

    found = {}
    for file in plan.files:
        path = try_to_load_from_cache(plan.repository, file.name, revision=plan.revision)
        if isinstance(path, str) and checksum(Path(path)) == file.sha256:
            found[file.name] = Path(path)
    return found


def fetch(plan: Plan, file: PublicFile, folder: Path) -> Path:
    """Download a file into the folder, and check it."""
    source = f"{file.name} of {plan.repository}"
    try:
        path = _download(plan, file, folder)
    except Exception as error:  # the hub's client raises its HTTP library's errors as they are
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise ModelError(
            f"{source} could not be fetched from the Hugging Face Hub ({_cause(error)}); check "
            "the network and try again, or bring the folder that `rhetra download -o FOLDER` "
            "writes on another machine."
        ) from error
    if checksum(path) != file.sha256:
        raise ModelError(
            f"{source} arrived with another checksum than this model was made from, and was "
            "deleted; try again, and check any proxy or mirror (HF_ENDPOINT)."
        )
    return path


def _download(plan: Plan, file: PublicFile, folder: Path) -> Path:
    from huggingface_hub import hf_hub_download

    def at(revision: str) -> Path:
        # Unless forced, the client would copy a damaged file from the hub's own cache.
        path = hf_hub_download(
            plan.repository, file.name, revision=revision, local_dir=folder, force_download=True
        )
        return Path(str(path))

    try:
        return at(plan.revision)
    except Exception as error:
        # A mirror may serve only the main branch, which the checksum makes as safe.
        if not _is_refusal(error):
            raise
        return at("main")


def _is_refusal(error: BaseException) -> bool:
    responses = (getattr(each, "response", None) for each in (error, error.__cause__))
    return any(
        response is not None and response.status_code in (403, 404) for response in responses
    )


def _cause(error: BaseException) -> str:
    first = error.__cause__ or error
    return " ".join(str(first).split())[:120] or type(first).__name__
