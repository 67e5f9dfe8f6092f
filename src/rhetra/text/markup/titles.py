"""A heading's words without its marks."""

import re

from markdown_it import MarkdownIt

ROLE = re.compile(r"(?<![\w:])(:(?:[a-z][\w.+-]{0,30}:){1,2}`[~!]?)[^`]{1,300}(`)")
"""reStructuredText's :func:`name`. The groups are the marks before and after the name."""

_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_ANY_MARK = re.compile(r"[*_`\[<&\\~]")
_ANCHOR = re.compile(r" \{ ?#[^{}]*\}$")
# Reading inline marks can take more than linear time, and a longer line is no real title.
_LONGEST_MARKED_TITLE = 500


def plain_title(heading: str) -> str:
    """The title as a reader sees it: no emphasis, link targets, tags, escapes or `{#anchor}`."""
    title = " ".join(heading.split())
    if len(title) > _LONGEST_MARKED_TITLE:
        return title
    title = _ANCHOR.sub("", title)
    if not _ANY_MARK.search(title):
        return title
    as_markdown = ROLE.sub(lambda role: "`" + title[role.end(1) : role.end()], title)
    tokens = _INLINE.parseInline(as_markdown)[0].children or ()
    words = "".join(token.content for token in tokens if token.type in ("text", "code_inline"))
    descriptions = " ".join(token.content for token in tokens if token.type == "image")
    return " ".join((words.strip() or descriptions or title).split())
