"""The only module that calls PDFium: from a file's bytes to the fragments of each page."""

import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from rhetra.inputs.extraction.pdf.fragments import Drawings, Word, join_words
from rhetra.inputs.extraction.pdf.geometry import Fragment, Page, Style
from rhetra.inputs.extraction.source import SourceFile

# PDFium may not be called from two threads at once, even for different files.
_PDFIUM_LOCK = threading.Lock()
# PDFium keeps what it has read until the file is closed, so a long file is opened anew.
_PAGES_PER_OPENING = 50
# A page with more objects than this is a drawing, whose strokes are not bullets or rules.
_MAX_DRAWN_OBJECTS = 20_000

# PDFium gives a hyphen at a line's end as \x02. Digits are apart, since they may be raised.
_WORD = re.compile(r"[0-9]+\x02?|[^\s0-9\x02]+\x02?|\x02")
_DIGIT = re.compile("[0-9]")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_BOLD_FONT = re.compile(
    r"bold|black|heavy|demi|-medi(?!um)|bx\w*\d|cmb\d|-bd|t[bi]$", re.IGNORECASE
)
_MONOSPACED_FONT = re.compile(
    r"mono(?!type)|monl|courier|consol|menlo|monaco|typewriter|tt\d|txtt|t1xtt|code(?![cx])",
    re.IGNORECASE,
)
_NAMELESS_FONT = re.compile(r"(?:CIDFont\+)?F\d+")


class _TextObject(NamedTuple):
    style: Style
    quarter_turns: int | None
    """The direction of writing, anticlockwise; `None` for slanting text, such as a watermark."""
    is_artifact: bool


def read_pages(source: SourceFile) -> list[Page]:
    pages: list[Page] = []
    length = 0
    page_count = None
    while page_count is None or len(pages) < page_count:
        with _PDFIUM_LOCK, closing(_opened(source)) as document:
            page_count = len(document)
            for index in range(len(pages), min(len(pages) + _PAGES_PER_OPENING, page_count)):
                try:
                    with closing(document[index]) as page, closing(page.get_textpage()) as text:
                        # Headers and spaces are still to go, so the exact check comes later.
                        source.check_length((length + text.count_chars()) * 2 // 3)
                        pages.append(_read_page(page, text.raw))
                except pypdfium2.PdfiumError:
                    raise source.error(
                        f"page {index + 1} is damaged; save or fetch the file again."
                    ) from None
                length += sum(len(fragment.text) for fragment in pages[-1].fragments)
    return pages


def _opened(source: SourceFile) -> Any:
    try:
        return pypdfium2.PdfDocument(source.data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise source.error("it is locked with a password; save a copy without one.") from None
        raise source.damaged("a PDF file") from None


class _Frame(NamedTuple):
    """Turns the file's coordinates so that text runs rightwards and lines go down from 0."""

    quarter_turns: int
    is_mirrored: bool
    top: float = 0

    def point(self, x: float, y: float) -> tuple[float, float]:
        across, down = ((x, -y), (y, x), (-x, y), (-y, -x))[self.quarter_turns]
        return -across if self.is_mirrored else across, down - self.top

    def box(self, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        (x0, y0), (x1, y1) = self.point(x0, y0), self.point(x1, y1)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _read_page(page: Any, text_page: Any) -> Page:
    count = pdfium.FPDFText_CountChars(text_page)
    codes = (pdfium.FPDFText_GetUnicode(text_page, index) for index in range(count))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    matches = list(_words(text, text_page))
    objects = _text_objects(text_page, [_middle(match) for match in matches])
    directions = Counter(o.quarter_turns for o in objects if o.quarter_turns is not None)
    direction = directions.most_common(1)[0][0] if directions else 0
    is_mirrored = 2 * len(_RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))
    frame = _Frame(direction, is_mirrored)
    _, top, _, bottom = frame.box(*page.get_bbox())
    frame = frame._replace(top=top)

    words = []
    end = 0
    for match, text_object in zip(matches, objects, strict=True):
        if text_object.quarter_turns == direction:
            fragment = _placed(text_page, match, text_object, frame)
            words.append(Word(fragment, text[end : match.start()]))
        end = match.end()
    drawings, has_picture = _drawings(page, frame)
    return Page(join_words(words, drawings), bottom - top, has_picture)


def _words(text: str, text_page: Any) -> Iterator[re.Match[str]]:
    """The words, and the digits one by one of a number that may end in a footnote's mark."""
    for match in _WORD.finditer(text):
        first, last = match.start(), match.end() - 1
        if first < last and "0" <= text[last] <= "9":
            ends = (pdfium.FPDFText_GetTextObject(text_page, index) for index in (first, last))
            if len(set(map(bytes, ends))) > 1:
                yield from _DIGIT.finditer(text, first, last + 1)
                continue
        yield match


def _middle(match: re.Match[str]) -> int:
    """The letter that stands for a word: its first may be a drop capital, its last a comma."""
    return (match.start() + match.end() - 1) // 2


def _placed(
    text_page: Any, match: re.Match[str], text_object: _TextObject, frame: _Frame
) -> Fragment:
    edges = []
    box = pdfium.FS_RECTF()
    for index in {match.start(), match.end() - 1}:
        pdfium.FPDFText_GetLooseCharBox(text_page, index, box)
        edges += [frame.point(box.left, box.top)[0], frame.point(box.right, box.bottom)[0]]
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(text_page, _middle(match), x, y)
    _, baseline = frame.point(x.value, y.value)
    style, _, is_artifact = text_object
    return Fragment(match.group(), min(edges), max(edges), baseline, style, 0, is_artifact)


def _text_objects(text_page: Any, indices: list[int]) -> list[_TextObject]:
    """The text object that drew each of these characters."""
    known: dict[bytes, _TextObject] = {}
    objects = []
    for index in indices:
        handle = pdfium.FPDFText_GetTextObject(text_page, index)
        address = bytes(handle)
        if address not in known:
            known[address] = _text_object(text_page, index, handle)
        objects.append(known[address])
    return objects


def _text_object(text_page: Any, index: int, handle: Any) -> _TextObject:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    nominal_size = pdfium.FPDFText_GetFontSize(text_page, index)
    size = abs(nominal_size) * math.hypot(matrix.c, matrix.d)
    turns = math.atan2(matrix.b * nominal_size, matrix.a * nominal_size) / (math.pi / 2)
    quarter_turns = round(turns) % 4 if abs(turns - round(turns)) < 0.1 else None

    buffer = ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetFontInfo(text_page, index, buffer, len(buffer), None)
    font = buffer.value.decode("latin-1")
    bold = _BOLD_FONT.search(font) is not None
    if _NAMELESS_FONT.fullmatch(font):  # a weight is only guessed from the strokes, so it is second
        bold = pdfium.FPDFText_GetFontWeight(text_page, index) >= 600
    style = Style(max(round(size, 1), 1), bold, _MONOSPACED_FONT.search(font) is not None)
    return _TextObject(style, quarter_turns, bool(handle) and _is_artifact(handle))


def _is_artifact(handle: Any) -> bool:
    name = (ctypes.c_ushort * 16)()
    for index in range(pdfium.FPDFPageObj_CountMarks(handle)):
        mark = pdfium.FPDFPageObj_GetMark(handle, index)
        pdfium.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
        if bytes(name).startswith("Artifact\0".encode("utf-16-le")):
            return True
    return False


def _drawings(page: Any, frame: _Frame) -> tuple[Drawings, bool]:
    """The bullets and upright rules that are drawn as shapes, and whether there is a picture."""
    drawings = Drawings([], [])
    has_picture = False
    bounds = [ctypes.c_float() for _ in range(4)]
    for index in islice(range(pdfium.FPDFPage_CountObjects(page.raw)), _MAX_DRAWN_OBJECTS):
        handle = pdfium.FPDFPage_GetObject(page.raw, index)
        kind = pdfium.FPDFPageObj_GetType(handle)
        if kind in (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM):
            has_picture = True
        elif kind == pdfium.FPDF_PAGEOBJ_PATH and pdfium.FPDFPageObj_GetBounds(handle, *bounds):
            drawings.add(*frame.box(*(bound.value for bound in bounds)))
    return drawings, has_picture
