"""A document in a notebook: figures with no script, no ids and nothing remote."""

from html import escape

from rhetra.document import Document
from rhetra.render.cues import kind_of, signals_by_node, words_of
from rhetra.render.figures import chain_figure, tree_figure
from rhetra.render.lettering import printable
from rhetra.render.sides import Side
from rhetra.render.svg import to_svg

_MOST_COLUMNS, _OVERVIEW_COLUMNS, _MOST_UNITS = 16, 9, 60
_FRAME = '<div style="overflow: auto; max-height: 640px">{}</div>'
_CELL = '<{tag} style="text-align: left">{content}</{tag}>'
# Jupyter's own styles would shrink a wide figure until it could not be read.
_FULL_SIZE = '<svg style="max-width: none; display: block" '


def mime_bundle(
    document: Document, include: object = None, exclude: object = None
) -> dict[str, str]:
    """What Jupyter asks of an object that it is about to show."""
    return {"text/plain": repr(document), "text/html": notebook_html(document)}


def notebook_html(document: Document) -> str:
    sides, edus = [Side(None, document)], document.edus or ()
    parts, is_whole = [], True
    if document.tree is not None:
        is_whole = len(edus) <= _MOST_COLUMNS
        parts.append(to_svg(tree_figure(sides, columns=None if is_whole else _OVERVIEW_COLUMNS)))
        parts += _signal_table(document)
    units = (document.sentences if document.links else edus or document.sentences) or ()
    if document.links:
        parts.append(to_svg(chain_figure(sides, range(min(len(units), _MOST_UNITS)))))
    elif units and not parts:
        items = (f'<li dir="auto">{escape(printable(u.text))}</li>' for u in units[:_MOST_UNITS])
        parts.append(f"<ol>{''.join(items)}</ol>")
    note = repr(document)[1:-1]
    if not is_whole or len(units) > _MOST_UNITS:
        note += ". This is a part; rhetra.draw(doc, 'page.html') shows it all."
    frames = "".join(_FRAME.format(part.replace("<svg ", _FULL_SIZE, 1)) for part in parts)
    # These classes keep MathJax 2 and 3 from reading dollar signs as formulas.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><small>{escape(printable(note))}</small>'
        f"{frames}</div>"
    )


def _signal_table(document: Document) -> list[str]:
    """The first relations that have signals, if any has."""
    signals = signals_by_node(document)
    nodes = [node for node in document.tree.walk() if node.edus in signals] if document.tree else []
    rows = []
    for node in sorted(nodes, key=lambda node: node.children[1].start)[:_MOST_UNITS]:
        marks = (
            f"<mark>{escape(printable(words_of(signal, document.text)))}</mark> "
            f"<small>{escape(printable(kind_of(signal)))}</small>"
            for signal in signals[node.edus]
        )
        edus, relation = f"{node.edus.start + 1}–{node.edus.stop}", printable(node.relation or "")
        rows.append(_row("td", edus, escape(relation), ", ".join(marks)))
    header = _row("th", "EDUs", "Relation", "Signals")
    return [f"<table>{header}{''.join(rows)}</table>"] if rows else []


def _row(tag: str, *cells: str) -> str:
    return f"<tr>{''.join(_CELL.format(tag=tag, content=cell) for cell in cells)}</tr>"
