"""Where torch runs."""

import torch

from rhetra.errors import InputError


def choose_device(name: str) -> str:
    """`auto` is CUDA or MPS where there is one."""
    counts = {
        "cuda": torch.cuda.device_count(),
        "mps": int(torch.backends.mps.is_available()),
        "cpu": 1,
    }
    present = [kind for kind, count in counts.items() if count]
    if name == "auto":
        return present[0]
    kind, _, number = str(name).partition(":")
    if not (number or "0").isdecimal() or int(number or "0") >= counts.get(kind, 0):
        raise InputError(f"torch finds no device {name!r} here; use {' or '.join(present)}.")
    return name
