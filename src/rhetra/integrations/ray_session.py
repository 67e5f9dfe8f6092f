"""Joining a Ray cluster, or starting a Ray that keeps to this machine."""

import logging
import os
import socket
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from rhetra.errors import Error, RhetraWarning

# Ray reads these when it is imported. Despite its name, the second one works on Linux too: with
# it Ray listens on the loopback address alone, and does not look for a route to the internet.
KEEP_TO_THIS_MACHINE = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
_SECONDS_TO_CONNECT = 10


@contextmanager
def ray_session(address: str, cpus: int | None = None) -> Iterator[None]:
    """`cpus` is for the address "local", which starts a Ray."""
    if address == "local":
        os.environ.update(KEEP_TO_THIS_MACHINE)
    elif address != "auto":
        _check_reachable(address)
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    import ray

    # Ray prints its troubles on standard output, among the results, and has no option for it.
    with patch("ray._private.worker.print_to_stdstream", _warn, create=True):
        try:
            _connect(address, cpus)
            yield
        finally:
            ray.shutdown()


def gist(error: Exception) -> str:
    """Ray's messages may hold a worker's whole traceback, which ends with the cause."""
    return (str(error).strip().splitlines() or [type(error).__name__])[-1][:300].rstrip(".")


def _check_reachable(address: str) -> None:
    """Ray itself would try for minutes."""
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_CONNECT).close()
    except (OSError, ValueError, OverflowError) as error:
        raise Error(
            f"No Ray answers at {address} ({error}); give the HOST:PORT that `ray start --head` "
            "printed."
        ) from None


def _connect(address: str, cpus: int | None) -> None:
    import ray

    quiet: dict[str, Any] = {"logging_level": logging.CRITICAL, "log_to_driver": False}
    try:
        with _no_greetings():
            if address != "local":
                ray.init(address, **quiet)
                return
            # Even with the dashboard and usage statistics off, Ray starts their process, and that
            # asks the clouds' metadata addresses where it is running. No option stops it.
            with patch("ray._private.node.Node.start_api_server"):
                ray.init(address, num_cpus=cpus, include_dashboard=False, **quiet)
    except Exception as error:  # Ray raises nothing narrower
        remedy = "run without --ray" if address == "local" else "check it with `ray status`"
        raise Error(f"Ray at {address} cannot be used ({gist(error)}); {remedy}.") from None


@contextmanager
def _no_greetings() -> Iterator[None]:
    """Ray's C++ side writes straight to the descriptor of standard error."""
    with open(os.dup(2), "wb") as saved, open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved.fileno(), 2)


def _warn(event: dict[str, Any], *_: object, **__: object) -> None:
    for message in event["lines"]:
        if "will be retried" not in message:  # the death itself has a message of its own
            warnings.warn(f"Ray: {message.split('. ')[0]:.200}.", RhetraWarning, stacklevel=1)
