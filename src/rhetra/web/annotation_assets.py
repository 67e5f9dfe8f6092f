"""The files of the annotation pages, by their address under the annotator's key."""

from importlib.resources import files
from typing import NamedTuple

from rhetra.render.viewer import diagram_module, ink_styles

_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


class Asset(NamedTuple):
    content: bytes
    media_type: str


def page_assets(adjudicates: bool) -> dict[str, Asset]:
    """Scripts are served under their folders' names, so that they can import each other."""
    pages = {"": "annotation_page", "tree": "tree_page"}
    if adjudicates:
        pages["adjudication"] = "adjudication_page"
    assets = {
        f"{folder}/{file.name}": Asset(file.read_bytes(), media_type)
        for folder in pages.values()
        for file in (files("rhetra.web") / folder).iterdir()
        if (media_type := _MEDIA_TYPES.get(file.name.rpartition(".")[2]))
    }
    # The topic page lies at the top, with its own files beside it.
    assets |= {
        name.removeprefix("annotation_page/"): asset
        for name, asset in assets.items()
        if name.startswith("annotation_page/")
    }
    assets |= {address: assets[f"{folder}/index.html"] for address, folder in pages.items()}
    assets["tree_page/viewer.js"] = Asset(diagram_module().encode(), _MEDIA_TYPES["js"])
    assets["tree_page/inks.css"] = Asset(ink_styles().encode(), _MEDIA_TYPES["css"])
    return assets
