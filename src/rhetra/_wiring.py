"""What joins the layers when the package is imported, so that none of them imports upward."""

import sys
from importlib import import_module

from rhetra.document import Document
from rhetra.inference.loading import RUNTIMES
from rhetra.render.notebook import mime_bundle
from rhetra.training.papers.runtime import open_on_torch

# A pickle names the module of each class in it, so those that users stored need the former paths.
_MOVED_MODULES = {
    "rhetra.agreement": "rhetra.annotation.agreement",
    "rhetra.agreement.pairs": "rhetra.annotation.agreement.pairs",
    "rhetra.agreement.report": "rhetra.annotation.agreement.report",
    "rhetra.applications": "rhetra.analysis",
    "rhetra.applications.chunks": "rhetra.analysis.chunks",
    "rhetra.bridge": "rhetra.analysis.bridge",
    "rhetra.table": "rhetra.metrics.table",
    "rhetra.transforms": "rhetra.analysis.transforms",
}


def wire() -> None:
    Document._repr_mimebundle_ = mime_bundle  # type: ignore[attr-defined]
    RUNTIMES["torch"] = open_on_torch
    for former, present in _MOVED_MODULES.items():
        sys.modules[former] = import_module(present)
