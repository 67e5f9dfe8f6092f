"""Writing the viewer or a figure to a file."""

import os
import warnings
from pathlib import Path

from rhetra._helpers.extras import require_extra
from rhetra._helpers.files import as_path, write_whole
from rhetra.document import Documents
from rhetra.errors import InputError, RhetraWarning
from rhetra.render.figures import Figure, chain_figure, tree_figure
from rhetra.render.picture import to_picture
from rhetra.render.sides import sides_of
from rhetra.render.svg import to_svg
from rhetra.render.viewer import viewer_page

_FORMATS = {".html": "html", ".htm": "html", ".svg": "svg", ".png": "png", ".pdf": "pdf"}
_MOST_PNG_COLUMNS = 200


def draw(
    documents: Documents,
    path: str | os.PathLike[str],
    *,
    gold: Documents | None = None,
    figure: Figure | None = None,
    only: range | None = None,
    columns: int | None = None,
) -> None:
    """Write the viewer (.html), or one document's figure (.svg, .png or .pdf).

    With `gold`, the documents are predictions, and are drawn beside it. `figure` is "tree" or
    "chains"; by default the tree, if there is one. `only` is a range of EDUs for a tree, or of
    sentences for chains. `columns` folds a tree's smaller subtrees until it has so many.
    """
    target = as_path(path, "draw(documents, path)")
    format = checked_format(target, figure, only, columns)
    if format == "html":
        write_whole(target, viewer_page(documents, gold=gold).encode())
        return
    texts = sides_of(documents, gold)
    if len(texts) != 1:
        raise InputError(
            f"{target}: a figure shows one document, but there are {len(texts)}; choose one "
            "(--id), or write .html."
        )
    (sides,) = texts
    trees = [side.document.tree for side in sides if side.document.tree]
    if figure == "chains" or (figure is None and not trees and sides[0].document.links):
        scene = chain_figure(sides, only)
    else:
        size = max((len(tree.root.edus) for tree in trees), default=0)
        if format == "png" and columns is None and only is None and size > _MOST_PNG_COLUMNS:
            columns = _MOST_PNG_COLUMNS
            warnings.warn(
                f"{target}: {size:,} EDUs are too many for a PNG, so the tree is folded to "
                f"{columns} columns; SVG holds them all.",
                RhetraWarning,
                stacklevel=2,
            )
        scene = tree_figure(sides, only, columns)
    write_whole(target, to_svg(scene).encode() if format == "svg" else to_picture(scene, format))


def checked_format(path: Path, figure: str | None, only: range | None, columns: int | None) -> str:
    """The format that a path asks for, once it is sure that the options fit it."""
    format = _FORMATS.get(path.suffix.lower())
    if format is None:
        raise InputError(
            f"{path}: its name does not say a format; end it in .html, .svg, .png or .pdf."
        )
    if format == "html" and (figure, only, columns) != (None, None, None):
        raise InputError(
            "The options figure, only and columns are for .svg, .png and .pdf; the viewer has "
            "controls of its own, so leave them out."
        )
    if figure not in (None, "tree", "chains"):
        raise InputError(f"figure={figure!r} is unknown; use 'tree' or 'chains'.")
    if columns is not None and (figure == "chains" or columns < 1):
        raise InputError(f"columns={columns} is not possible; give 1 or more, and only for a tree.")
    if format in ("png", "pdf"):
        require_extra("plot", f"Drawing a {format.upper()}")
    return format
