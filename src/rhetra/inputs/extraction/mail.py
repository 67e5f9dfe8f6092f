"""E-mails, which the standard library parses: the subject as a heading, and then the body."""

import codecs
import email
import email.policy
import re
from email.message import EmailMessage
from itertools import groupby
from typing import cast

from rhetra.inputs.extraction.html import decode_html, html_blocks
from rhetra.inputs.extraction.markdown import BULLETS, FileContent, MarkdownBlock, tidy
from rhetra.inputs.extraction.source import SourceFile

_EMAIL = "an e-mail"
_USUAL_HEADERS = ("from", "to", "subject", "date", "content-type", "mime-version")
_ITEM_START = re.compile(rf"\n(?=(?:[-*+{BULLETS}]|\d{{1,3}}[.)]) )")
_QUOTE_MARKS = re.compile(r"(?:> ?)*")
_RULE = re.compile(r"[-_=*]{2,}")


def read(source: SourceFile) -> FileContent:
    data = source.data
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # an editor saved it again
        data, source = source.decode(data).encode(), source._replace(encoding="utf-8")
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    try:
        message = email.message_from_bytes(data, policy=email.policy.default)
        subject = tidy(str(message.get("subject", "")))
        parts, attachments = _sorted_parts(message)
    except (RecursionError, IndexError, AttributeError, ValueError):  # from malformed headers
        raise source.damaged(_EMAIL) from None
    if not any(header in message for header in _USUAL_HEADERS):
        raise source.damaged(_EMAIL)
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise source.error("the message is encrypted; save a decrypted copy.")
    if attachments:
        source.warn(f"attachments are not read ({', '.join(attachments)}); save them as files.")
    blocks = [block for part in parts for block in _part_blocks(part, source)]
    if not subject:
        return FileContent(blocks)
    for block in blocks:
        if block.kind == "heading":
            block.level += 1
    return FileContent([MarkdownBlock("heading", subject, 1), *blocks])


def _sorted_parts(message: EmailMessage) -> tuple[list[EmailMessage], list[str]]:
    """The parts that a mail program shows as the body, and the names of the attachments."""
    shown, attachments = [], []
    waiting = [message]
    while waiting:
        part = waiting.pop()
        content_type = part.get_content_type()
        if part.is_attachment() or (part.get_filename() and part.get_content_maintype() != "image"):
            if not content_type.endswith("signature"):
                attachments.append(repr(part.get_filename() or content_type))
        elif content_type in ("multipart/alternative", "multipart/related") and part.is_multipart():
            # HTML is preferred because it has the headings, lists and tables.
            if (body := part.get_body(("html", "plain"))) is not None:
                shown.append(cast(EmailMessage, body))
        elif part.is_multipart():
            waiting += reversed(cast(list[EmailMessage], part.get_payload()))
        elif content_type in ("text/plain", "text/html"):
            shown.append(part)
        elif part.get_content_maintype() == "multipart":
            raise ValueError("the boundary between its parts is missing")
    return shown, attachments


def _part_blocks(part: EmailMessage, source: SourceFile) -> list[MarkdownBlock]:
    data = cast(bytes, part.get_payload(decode=True))
    charset = part.get_content_charset()
    if part.get_content_subtype() == "html":
        markup = source.decode(data, charset) if charset else decode_html(data, source)
        return html_blocks(markup, source)
    text = source.decode(data, charset)
    source.check_length(len(text))
    if str(part.get_param("format")).lower() == "flowed":
        deletes_space = str(part.get_param("delsp")).lower() == "yes"
        text = re.sub(r"(?<!--) \r?\n>* ?(?=[^\s>])", "" if deletes_space else " ", text)
    return _plain_blocks(text)


def _plain_blocks(text: str) -> list[MarkdownBlock]:
    """Paragraphs keep their line breaks, since a signature's lines are not one sentence."""
    blocks = []
    for quoted, lines in groupby(text.splitlines(), key=lambda line: line.startswith(">")):
        bare = [tidy(_QUOTE_MARKS.sub("", line, count=1)) for line in lines]
        passage = "\n".join("" if _RULE.fullmatch(line) else line for line in bare)
        for paragraph in filter(None, re.split(r"\n\n+", passage.strip())):
            pieces = _ITEM_START.split(paragraph)
            # One marked line in a paragraph is a dash or a number that wrapping put there.
            if len(_ITEM_START.findall(f"\n{paragraph}")) < 2:
                pieces = [" ".join(pieces)]
            blocks += [MarkdownBlock("paragraph", piece, quoted=quoted) for piece in pieces]
    return blocks
