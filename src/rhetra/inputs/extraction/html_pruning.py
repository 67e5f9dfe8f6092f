"""Taking out of an HTML tree what is not the document: hidden parts, and the site around it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_TEXTLESS_TAGS = {
    *("head", "title", "script", "style", "template", "noscript", "iframe", "object", "svg"),
    *("canvas", "audio", "video", "select", "textarea", "dialog", "rt", "rp", "annotation", "nav"),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_CLASSES = {
    *("sr-only", "visually-hidden", "screen-reader-text", "headerlink", "mw-editsection"),
    *("pagenum", "linenos"),
}
_ANCHOR_SIGNS = {"¶", "#", "§", "🔗", "↑", "↩", "↩︎"}
_SITE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog"}
_NAVIGATION_NAME = re.compile(
    r"nav(?![aeoy])|menu|crumb|sidebar|footer|header|masthead|pagina|pager|share|social|related"
    r"|skip|toolbar|(?<![a-z])(?:toc|tags)(?![a-z])",
    re.IGNORECASE,
)
_SITE_NAME = re.compile(
    r"(?:(?:site|page)[-_]?)?(?:footer|sidebar)|sphinxsidebar|nav(?:header|footer|bar)|breadcrumbs?"
    r"|(?:cookie|consent)[-_]?(?:banner|bar|notice|consent|popup).*|ads?|advert(?:isement)?",
    re.IGNORECASE,
)
_CONTENTS_NAME = re.compile(r"(?<![a-z])(?:toc|contents)", re.IGNORECASE)
_GROUP_TAGS = {"div", "ul", "ol", "p", "center", "dl", "menu"}


class _TextSize(NamedTuple):
    characters: int
    linked_characters: int
    links: int


def text_of(element: etree._Element) -> str:
    return "".join(map(str, element.itertext()))


def remove_hidden(root: etree._Element) -> None:
    # A browser ends the head at the first tag that does not belong there, and lxml may not.
    for head in root.findall("head"):
        head.tag = "div"
    _remove([element for element in root.iterdescendants() if _is_hidden(element)])


def remove_navigation(root: etree._Element) -> None:
    """Leave a web page's own content, without the menus, banners and footers of its site."""
    sizes = _text_sizes(root)
    mains = [e for e in root.iter() if e.tag == "main" or e.get("role") == "main"]
    if len(mains) == 1 and sizes[mains[0]].characters > 0.2 * sizes[root].characters:
        _keep_only(mains[0], root)
        sizes = _text_sizes(root)
    _remove(
        [
            element
            for element in root.iterdescendants()
            if _is_of_the_site(element, sizes[element])
            and not _holds_the_page(element, sizes[element], sizes[root])
        ]
    )


def remove_contents(root: etree._Element) -> None:
    """Take out a book's tables of contents."""
    sizes = _text_sizes(root)
    _remove(
        [
            element
            for element in root.iter(*_GROUP_TAGS, "table", "section")
            if _CONTENTS_NAME.search(f"{element.get('class')} {element.get('id')}")
            and 2 * sizes[element].linked_characters > sizes[element].characters
        ]
    )


def _holds_the_page(element: etree._Element, size: _TextSize, page: _TextSize) -> bool:
    """A class such as "sidebar", or a tag that was never closed, may be around all the text."""
    prose = size.characters - size.linked_characters
    has_most_prose = prose > 0.6 * (page.characters - page.linked_characters)
    has_parts = len(list(element.iter("p", *HEADING_TAGS))) > 1
    return size.characters == page.characters or (has_most_prose and has_parts)


def _is_hidden(element: etree._Element) -> bool:
    if element.tag in _TEXTLESS_TAGS:
        return True
    if element.tag == "a" and not len(element) and (element.text or "").strip() in _ANCHOR_SIGNS:
        return True
    if not element.attrib or element.tag == "body":  # a script may be waiting to show the body
        return False
    return (
        element.get("hidden") not in (None, "until-found")
        or _HIDING_STYLE.search(element.get("style", "")) is not None
        or not _HIDING_CLASSES.isdisjoint(element.get("class", "").split())
        or element.get("epub:type") == "pagebreak"
        or element.get("role") == "doc-pagebreak"
    )


def _is_of_the_site(element: etree._Element, size: _TextSize) -> bool:
    if element.tag == "button":
        return next(element.iterancestors(*HEADING_TAGS, "p", "dt"), None) is None
    if element.tag in ("header", "footer", "aside") or element.get("role") in _SITE_ROLES:
        is_in_content = next(element.iterancestors("article", "section", "main"), None) is not None
        is_note = "note" in element.get("class", "") + element.get("role", "")
        if element.get("role") in _SITE_ROLES or not (is_in_content or is_note):
            return not _holds_title(element)
    classes = element.get("class", "").split()
    # A section's id is made of its title, which may well be "Navigation".
    is_titled = len(element) > 0 and element[0].tag in HEADING_TAGS
    names = (
        classes if is_titled or element.tag in HEADING_TAGS else [*classes, element.get("id", "")]
    )
    if any(_SITE_NAME.fullmatch(name) for name in names):
        return not _holds_title(element)
    if not size.links or element.tag in HEADING_TAGS:
        return False
    linked_share = size.linked_characters / max(size.characters, 1)
    if element.tag in ("footer", "aside") or _NAVIGATION_NAME.search(" ".join(names)):
        is_in_sentence = next(element.iterancestors("p", *HEADING_TAGS), None) is not None
        return linked_share > 0.5 and not is_in_sentence and not _holds_title(element)
    is_all_links = element.tag in _GROUP_TAGS and size.links >= 3 and linked_share > 0.85
    return is_all_links and not _is_introduced(element) and not _holds_title(element)


def _holds_title(element: etree._Element) -> bool:
    """Whether it has a top heading that is more than the site's name, which links to its home."""
    return any(
        all(link.get("href", "#").startswith("#") for link in heading.iter("a"))
        for heading in element.iter("h1")
    )


def _is_introduced(links: etree._Element) -> bool:
    """Whether a group of links is part of the text, such as a list under "Further reading"."""
    if next(links.iterancestors("li", "td", "dd"), None) is not None:
        return True
    if all(link.get("href", "").startswith("#") for link in links.iter("a")):
        return False  # the page's own table of contents
    before = links.getprevious()
    parent = links.getparent()
    if before is None and parent is not None:
        before = parent.getprevious()
    return before is not None and (
        before.tag in HEADING_TAGS or (before.tag == "p" and text_of(before).rstrip().endswith(":"))
    )


def _keep_only(main: etree._Element, root: etree._Element) -> None:
    """Make `main` all of the page, with the page's title if that stands outside it."""
    titles = [] if main.find(".//h1") is not None else root.findall(".//h1")
    kept = [*(title for title in titles[:1] if _holds_title(title)), main]
    for element in kept:
        element.tail = None
    root.text = None
    root[:] = kept
    main.tag = "main"


def _text_sizes(root: etree._Element) -> dict[etree._Element, _TextSize]:
    sizes: dict[etree._Element, _TextSize] = {}
    for element in reversed(list(root.iter())):  # so each comes after its children
        characters, linked, links = len((element.text or "").strip()), 0, 0
        for child in element:
            characters += sizes[child].characters + len((child.tail or "").strip())
            linked += sizes[child].linked_characters
            links += sizes[child].links
        if element.tag == "a" and element.get("href") is not None:
            linked, links = characters, 1
        sizes[element] = _TextSize(characters, linked, links)
    return sizes


def _remove(elements: Iterable[etree._Element]) -> None:
    """Empty each element. It stays in the tree, so that the text after it stays too."""
    for element in elements:
        element.clear(keep_tail=True)  # type: ignore[call-arg]
