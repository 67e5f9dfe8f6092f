"""A CSV with a row an EDU, for spreadsheets and pandas."""

import csv
import io
from bisect import bisect_right
from collections.abc import Iterator

from rhetra.analysis.transforms import Dependency, dependencies, head_edus
from rhetra.document import Document
from rhetra.span import Span

# The byte order mark tells Excel that the file is UTF-8; pandas skips it.
CSV_HEADER = (
    "\ufeffdocument,edu,paragraph,sentence,start,end,text,head,relation,role,confidence\r\n"
)
FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(document: Document) -> str:
    """A row for each EDU, with the columns of `CSV_HEADER`."""
    edus, tree = document.edus or (), document.tree
    links = dependencies(tree) if tree else [Dependency(None, None)] * len(edus)
    confidences: dict[int, float | None] = {}
    if tree is not None:
        heads = head_edus(tree)
        for node in tree.walk():
            for child in node.children:
                if heads[child.edus] != heads[node.edus]:
                    confidences[heads[child.edus]] = node.confidence
    units = [_starts(layer) for layer in (document.paragraphs, document.sentences)]
    output = io.StringIO()
    writer = csv.writer(output)
    for index, (edu, link) in enumerate(zip(edus, links, strict=True)):
        within = [bisect_right(starts, edu.start) - 1 if starts else None for starts in units]
        role = "root" if link.head is None else "member" if link.multinuclear else "satellite"
        cells = [
            document.id,
            index,
            *within,
            edu.start,
            edu.end,
            edu.text,
            link.head,
            link.relation,
        ]
        writer.writerow(
            map(spreadsheet_cell, [*cells, role if tree else None, confidences.get(index)])
        )
    return output.getvalue()


def csv_losses(document: Document) -> Iterator[str]:
    """What is changed so that a spreadsheet shows the text as text."""
    if any(edu.text.startswith(FORMULA_STARTS) for edu in document.edus or ()):
        yield "text that starts like a formula (written with ' before it)"


def _starts(spans: tuple[Span, ...] | None) -> list[int]:
    return [span.start for span in spans or ()]


def spreadsheet_cell(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    cell = cell.replace("\0", "\ufffd")  # Python 3.10's csv module refuses it
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell
