"""The viewer: one HTML page that holds its styles, its scripts and its documents."""

import json
import re
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template
from typing import Any

from rhetra.analysis.hits import Hit
from rhetra.document import Documents
from rhetra.errors import InputError
from rhetra.render.concordance import line_of
from rhetra.render.figures import TREE_KEY
from rhetra.render.lettering import printable
from rhetra.render.palette import INKS
from rhetra.render.sides import Side, sides_of
from rhetra.render.svg import FONT_FAMILY
from rhetra.render.viewer_data import text_data

_STYLES = ("page", "views")
_SCRIPTS = (
    "dom",
    "model",
    "folding",
    "text",
    "outline",
    "diagram-shapes",
    "diagram",
    "chains",
    "details",
    "plain-text",
    "search",
    "differences",
    "contents",
    "hit-list",
    "bookmark",
    "saving",
    "app",
    "controls",
)
# "<" could end the script element, and UTF-8 cannot hold a lone surrogate.
_UNSAFE = re.compile("[<\ud800-\udfff]")


def viewer_page(documents: Documents, *, gold: Documents | None = None) -> str:
    """A page that loads nothing. With `gold`, the documents are predictions, shown beside it."""
    texts = [text_data(sides) for sides in sides_of(documents, gold)]
    if not texts:
        raise InputError("There are no documents to show; give at least one.")
    return _page(texts, hits=[])


def hits_page(hits: Iterable[Hit]) -> str:
    """The viewer over the documents that have hits, with a list in which each opens its node."""
    texts: list[dict[str, Any]] = []
    listed = []
    for _, group in groupby(hits, key=lambda hit: id(hit.document)):
        found = list(group)
        document = found[0].document
        assert document.tree is not None
        places = {node.edus: place for place, node in enumerate(document.tree.walk())}
        listed += [
            {"text": len(texts), "node": places[hit.edus], **line_of(hit)._asdict()}
            for hit in found
        ]
        texts.append(text_data([Side(None, document)]))
    if not texts:
        raise InputError("Nothing was found, so there is no page to write; loosen the conditions.")
    return _page(texts, listed)


def ink_styles() -> str:
    """The palette as CSS variables."""
    inks = "".join(f"--{name}: light-dark({a}, {b}); " for name, (a, b) in INKS.items())
    return f":root {{ {inks}}}"


def diagram_module() -> str:
    """The scripts that draw a tree, as one module, for the annotation pages to import."""
    scripts = ("dom", "model", "folding", "diagram-shapes", "diagram")
    exported = (
        "export { arrowhead, bringInto, DiagramView, itemAt, lettered, stroke, svg, TextModel };"
    )
    return "\n".join([*(_asset(f"{name}.js") for name in scripts), exported])


def _page(texts: list[dict[str, Any]], hits: list[dict[str, Any]]) -> str:
    data = {
        "texts": texts,
        "hits": hits,
        "inks": {name: light for name, (light, _) in INKS.items()},
        "fontFamily": FONT_FAMILY,
        "treeKey": TREE_KEY,
    }
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    title = f"{len(texts)} documents" if len(texts) > 1 else texts[0]["id"] or "Text"
    return Template(_asset("viewer.html")).substitute(
        title=escape(printable(title)),
        styles="\n".join([ink_styles(), *(_asset(f"{name}.css") for name in _STYLES)]),
        data=_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", packed),
        scripts="\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
    )


def _asset(name: str) -> str:
    return (files("rhetra.render") / "assets" / name).read_text(encoding="utf-8")
