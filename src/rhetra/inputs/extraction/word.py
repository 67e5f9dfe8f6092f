"""Word files, which mammoth turns into HTML."""

import io
import re
from typing import Any

import mammoth
from lxml import etree

from rhetra.inputs.extraction.archives import Archive
from rhetra.inputs.extraction.html import html_blocks
from rhetra.inputs.extraction.markdown import FileContent
from rhetra.inputs.extraction.source import SourceFile

_WORD = "a Word file (.docx)"
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_STYLE_MAP = [
    *(f"p[style-name^='{name}'] => !" for name in ("toc ", "Contents ", "table of figures")),
    *(
        f"p[style-name='{name}'] => blockquote > p:fresh"
        for name in ("Quote", "Intense Quote", "Block Text", "Quotations")
    ),
    *(
        f"p[style-name='{name}'] => pre:separator('\\n')"
        for name in ("Code", "Source Code", "HTML Preformatted", "Preformatted Text")
    ),
]


def read(source: SourceFile) -> FileContent:
    if source.data.startswith(_OLD_OFFICE_SIGNATURE):
        raise source.error(
            "it is locked with a password, or is in Word's old format (.doc); "
            "save it as .docx without a password."
        )
    style_map = _STYLE_MAP + _heading_styles(_checked_parts(source))
    try:
        markup = mammoth.convert_to_html(
            io.BytesIO(source.data),
            style_map="\n".join(style_map),
            include_embedded_style_map=False,
            external_file_access=False,
            convert_image=_leave_out,
        ).value
    except Exception:  # mammoth has no error of its own: a damaged part raises whatever it meets
        raise source.damaged(_WORD) from None
    return FileContent(html_blocks(markup, source))


def _leave_out(image: Any) -> list[Any]:
    return []


def _checked_parts(source: SourceFile) -> list[etree._Element]:
    """The XML parts, held to the limits before mammoth, which is far slower, reads them."""
    archive = Archive(source, _WORD)
    parts = [archive.read_xml(name) for name in archive.names if name.endswith((".xml", ".rels"))]
    for part in parts:
        source.check_length(sum(len(text.text or "") for text in part.iter("{*}t")))
    return parts


def _heading_styles(parts: list[etree._Element]) -> list[str]:
    """mammoth's rules for the styles that Word shows in its outline, whatever they are called."""
    styles = {
        _attribute(style, "styleId"): style
        for part in parts
        for style in part.findall("{*}style")
        if _attribute(style, "type") == "paragraph"
    }
    used = {_attribute(style, "val") for part in parts for style in part.iter("{*}pStyle")}
    levels = {
        _attribute(styles[style_id].find("{*}name"), "val"): level
        for style_id in used & styles.keys()
        if (level := _outline_level(style_id, styles)) is not None
    }
    # A title holds all the rest, so under one the headings move down a level.
    shift = 1 if 0 in levels.values() else 0
    return [
        f"p[style-name='{_quoted(name)}'] => h{min(level + shift, 6)}:fresh"
        for name, level in levels.items()
    ]


def _outline_level(style_id: str, styles: dict[str, etree._Element]) -> int | None:
    """0 for the title and 1 for a top heading, from the style or from one that it is based on."""
    seen = set()
    while style_id in styles and style_id not in seen:
        seen.add(style_id)
        style = styles[style_id]
        name = _attribute(style.find("{*}name"), "val").lower()
        if name == "title" and len(seen) == 1:
            return 0
        if numbered := re.fullmatch(r"heading ([1-9])", name):
            return int(numbered.group(1))
        level = _attribute(style.find("{*}pPr/{*}outlineLvl"), "val")
        if level and name != "subtitle":
            return int(level) + 1 if re.fullmatch("[0-8]", level) else None  # 9 is body text
        style_id = _attribute(style.find("{*}basedOn"), "val")
    return None


def _attribute(element: etree._Element | None, name: str) -> str:
    """An attribute in the element's own namespace, which differs in Word's "strict" files."""
    if element is None:
        return ""
    return element.get(f"{{{etree.QName(element).namespace}}}{name}", "")


def _quoted(name: str) -> str:
    return re.sub(r"['\\]", r"\\\g<0>", name)
