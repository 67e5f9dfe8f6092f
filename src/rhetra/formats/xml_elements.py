"""XML as people save and type it, read into a flat list of elements."""

import html
import html.entities
import re
from dataclasses import dataclass
from xml.parsers import expat

from rhetra.formats.source import Source

NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>")
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(\w+;)?")
_SEGMENT = re.compile(
    r"(<segment\b[^<>]*(?<!/)>)((?:[^<]|<(?!/?segment\b|!\[CDATA))*)(?=</segment>)"
)


@dataclass(slots=True)
class Element:
    """An XML element without its children, and the line where it opens."""

    tag: str
    attributes: dict[str, str]
    line: int
    text: str = ""

    def get(self, name: str) -> str:
        return self.attributes.get(name, "").strip()


def read_elements(source: Source) -> list[Element]:
    """Every element, in file order. Only a segment keeps its text."""
    text = _DECLARATION.sub(r"\1", source.text)  # the file is already decoded
    try:
        return _parse(text, source)
    except (expat.ExpatError, UnicodeEncodeError) as error:
        first_fault = f"line {getattr(error, 'lineno', 1)}"
    try:
        elements = _parse(_repaired(text), source)
    except expat.ExpatError as error:
        raise source.error(
            f"line {error.lineno}",
            f"not well-formed XML ({expat.ErrorString(error.code)}); the file may be cut short, "
            "or in another format than its name says.",
        ) from None
    source.warn(first_fault, "ill-formed XML; a bare & or <, or a control character, was repaired.")
    return elements


def _repaired(text: str) -> str:
    def ampersand(match: re.Match[str]) -> str:
        is_html_entity = match.group(1) in html.entities.html5
        return html.escape(html.unescape(match.group()) if is_html_entity else match.group())

    text = NOT_IN_XML.sub(lambda match: " " if match.group().isspace() else "\ufffd", text)
    text = _BARE_AMPERSAND.sub(ampersand, text)
    return _SEGMENT.sub(lambda match: match.group(1) + match.group(2).replace("<", "&lt;"), text)


def _parse(text: str, source: Source) -> list[Element]:
    elements: list[Element] = []
    pieces: list[str] = []
    segment: Element | None = None
    parser = expat.ParserCreate("utf-8")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal segment
        elements.append(Element(tag, attributes, parser.CurrentLineNumber))
        if tag == "segment":
            segment = elements[-1]
            pieces.clear()

    def end(tag: str) -> None:
        if tag == "segment" and segment is not None:
            segment.text = "".join(pieces)

    def refuse_entity(name: str, *_: object) -> None:
        raise source.error(
            f"line {parser.CurrentLineNumber}",
            f"the entity {name!r} needs a DTD, which Rhetra does not read; write out its text.",
        )

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = pieces.append
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    parser.Parse(text.encode(), True)
    return elements
