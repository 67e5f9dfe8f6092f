"""The one walk through a folder. It hides no failure."""

import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from rhetra._helpers.files import unreadable
from rhetra.errors import InputError, RhetraWarning

# What Windows hides without a dot, and what archivers and editors leave behind.
_HIDDEN = re.compile(r"(?is)(?:\.|__MACOSX|~\$).*|.*~|desktop\.ini|thumbs\.db")
# What Spark and Hadoop write beside their shards. Other names with "_", such as _posts, are texts.
_JOB_MARKS = re.compile(
    r"_(?:SUCCESS|temporary|delta_log|(?:common_|spark_)?metadata|(?:started|committed)_\w+)"
    r"|.*_\$folder\$"
)


def walk(folder: Path, *, quiet: bool = False) -> Iterator[Path | InputError]:
    """Each file under a folder, in order, and an error for each folder that cannot be read."""
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        yield unreadable(folder, error)
        return
    for name in names:
        if _HIDDEN.fullmatch(name) or _JOB_MARKS.fullmatch(name):
            continue
        path = folder / name
        if os.path.isdir(path) and not os.path.islink(path):
            yield from walk(path, quiet=quiet)
        elif os.path.isfile(path) or not os.path.exists(path):  # reading reports a broken link
            yield path
        elif not quiet:  # a link may lead round in a circle, and a pipe may never end
            kind = "a link to a folder" if os.path.isdir(path) else "a pipe, a socket or a device"
            warnings.warn(
                f"{path} is {kind}, and is left out; name it to read it.",
                RhetraWarning,
                stacklevel=1,
            )


def files_under(folder: Path) -> Iterator[Path]:
    """For a first look at a folder. The walk that reads it reports what this one passes over."""
    return (found for found in walk(folder, quiet=True) if isinstance(found, Path))
