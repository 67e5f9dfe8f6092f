"""What a Word file's styles mean: which make headings, lists, quotations and code."""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

_FIXED_RULES = [
    *(f"p[style-name^='{name}'] => !" for name in ("toc ", "Contents ", "table of figures")),
    *(
        f"p[style-name='{name}'] => blockquote > p:fresh"
        for name in ("Quote", "Intense Quote", "Block Text", "Quotations")
    ),
    *(
        f"p[style-name='{name}'] => pre:separator('\\n')"
        for name in ("Code", "Source Code", "HTML Preformatted", "Preformatted Text")
    ),
    *(
        f"p[style-name='List {name} {depth}'] => {'ul|ol > li > ' * (depth - 1)}{tag} > li:fresh"
        for name, tag in (("Bullet", "ul"), ("Number", "ol"))
        for depth in (2, 3, 4, 5)
    ),
]


def attribute(element: etree._Element | None, name: str = "val") -> str:
    """An attribute in the element's own namespace, which differs in Word's "strict" files."""
    if element is None:
        return ""
    return element.get(f"{{{etree.QName(element).namespace}}}{name}", "")


class ParagraphStyles:
    """The paragraph styles that the parts of a file define."""

    def __init__(self, parts: Sequence[etree._Element]) -> None:
        self._styles = {
            attribute(style, "styleId"): style
            for part in parts
            for style in part.findall("{*}style")
            if attribute(style, "type") == "paragraph"
        }
        self._used = {attribute(style) for part in parts for style in part.iter("{*}pStyle")}

    def lineage(self, style_id: str) -> Iterator[etree._Element]:
        """A style, the style that it is based on, and so on."""
        seen = set()
        while style_id in self._styles and style_id not in seen:
            seen.add(style_id)
            yield self._styles[style_id]
            style_id = attribute(self._styles[style_id].find("{*}basedOn"))

    def style_map(self) -> str:
        """mammoth's rules. A heading is whatever Word shows in its outline, by any name."""
        levels = {
            attribute(style.find("{*}name")): level
            for style_id, style in self._styles.items()
            if style_id in self._used and (level := self._outline_level(style_id)) is not None
        }
        # A title holds all the rest, so under one the headings move down a level.
        shift = 1 if 0 in levels.values() else 0
        headings = [
            f"p[style-name='{_quoted(name)}'] => h{min(level + shift, 6)}:fresh"
            for name, level in levels.items()
        ]
        return "\n".join(_FIXED_RULES + headings)

    def _outline_level(self, style_id: str) -> int | None:
        """0 for the title, and 1 for a top heading."""
        for index, style in enumerate(self.lineage(style_id)):
            name = attribute(style.find("{*}name")).lower()
            if name in ("title", "subtitle"):
                return 0 if name == "title" and index == 0 else None
            if numbered := re.fullmatch(r"heading ([1-9])", name):
                return int(numbered.group(1))
            if level := attribute(style.find("{*}pPr/{*}outlineLvl")):
                return int(level) + 1 if re.fullmatch("[0-8]", level) else None  # 9 is body text
        return None


def _quoted(name: str) -> str:
    return re.sub(r"['\\]", r"\\\g<0>", name)
