"""Writing CoNLL-U and DISRPT's .tok, with `Seg=B-seg` or `Seg=O` on every word.

DISRPT's scorer pairs two files word by word. So a document that was read from such a file gets
that file's lines back, and only their marks change.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rhetra.document import UNIT_LAYERS, Document
from rhetra.formats.assembly import one_line, paragraph_starts
from rhetra.formats.conllu import (
    COLUMN_COUNT,
    NEW_DOCUMENT,
    NO_SPACE,
    SEGMENT_MARK,
    Token,
    TokenizedText,
    WordLine,
    tokenized_texts,
)
from rhetra.formats.source import Source
from rhetra.span import Span

_NOT_SPACE = re.compile(r"\S+")
_MISC = COLUMN_COUNT - 1


def write_conllu(document: Document) -> str:
    """A block of words for each sentence."""
    return _write(document, "conllu", document.sentences or ())


def write_tok(document: Document) -> str:
    """One block of words for the whole document."""
    return _write(document, "tok", ())


def token_losses(document: Document) -> Iterator[str]:
    """The loss of a format that can start an EDU only where a word starts."""
    starts = {start for token in tokens_of(document) for start in token.word_starts()}
    if any(edu.start not in starts for edu in document.edus or ()):
        yield "an EDU's start inside a token (it is moved to the nearer edge)"


def stored_tokens(document: Document) -> TokenizedText | None:
    """The tokens of the file that the document was read from, even if its text has changed."""
    extras = document.extras
    if extras is None or extras.format not in ("conllu", "tok") or not extras.lines:
        return None
    source = Source("\n".join(extras.lines), f'the "source_lines" of {document.id!r}')
    return next(tokenized_texts(source))


def tokens_of(document: Document) -> list[Token]:
    """The document's own tokens, or else its text cut at white space and at each unit's start."""
    stored = stored_tokens(document)
    if stored is not None and stored.text() == document.text:
        return stored.tokens
    cuts = {span.start for layer in UNIT_LAYERS for span in getattr(document, layer) or ()}
    tokens: list[Token] = []
    for start, end in pairwise([*sorted(cuts), len(document.text)]):
        for match in _NOT_SPACE.finditer(document.text, start, end):
            word = WordLine(len(tokens), "", match.group())
            tokens.append(Token(match.start(), word, [word]))
    return tokens


def nearest_starts(starts: Sequence[int], text: str, units: Sequence[Span]) -> list[int]:
    """For each unit, the index of the word that it starts with, given the words' offsets.

    A unit that starts inside a word moves to the nearer of its edges, or on a tie to its start.
    That may be the end of the text, and then the index is past the last word.
    """
    indices = []
    for unit in units:
        after = bisect_left(starts, unit.start)
        next_start = starts[after] if after < len(starts) else len(text)
        if after and next_start > unit.start:
            behind = unit.start - starts[after - 1]
            ahead = len(text[unit.start : next_start].rstrip())
            if behind <= ahead:
                after -= 1
        indices.append(after)
    return indices


def first_words(tokens: Sequence[Token], text: str, units: Sequence[Span]) -> list[int]:
    """For each unit, the index of its first word among all the tokens' words."""
    starts = [(start, token.end) for token in tokens for start in token.word_starts()]
    with_text = [index for index, (start, token_end) in enumerate(starts) if start < token_end]
    found = nearest_starts([starts[index][0] for index in with_text], text, units)
    indices = [*with_text, len(starts)]
    return [indices[place] for place in found]


def _write(document: Document, format: str, sentences: Sequence[Span]) -> str:
    stored = stored_tokens(document)
    if stored is None or stored.text() != document.text:
        tokens = tokens_of(document)
        lines = _new_lines(document, tokens, _marks(document, tokens, None), sentences)
    elif document.extras is not None and document.extras.format == format:
        lines = _stored_lines(document, stored, _marks(document, stored.tokens, stored))
    else:
        marks = _marks(document, stored.tokens, stored)
        lines = _new_lines(document, stored.tokens, marks, sentences)
    return "\n".join(lines) + "\n\n"


def _marks(
    document: Document, tokens: Sequence[Token], stored: TokenizedText | None
) -> dict[int, str]:
    """Each word's mark, by its line; none where the document has no EDUs."""
    if document.edus is None:
        return {}
    words = [word for token in tokens for word in token.words]
    if stored is not None and stored.edu_starts() == [edu.start for edu in document.edus]:
        # Offsets cannot tell that an EDU starts at the "a" of "da", but the file did.
        firsts = stored.first_words_of_edus()
    else:
        indices = first_words(tokens, document.text, document.edus)
        firsts = {words[index].line for index in indices if index < len(words)}
    return {word.line: "Seg=B-seg" if word.line in firsts else "Seg=O" for word in words}


def _stored_lines(document: Document, stored: TokenizedText, marks: dict[int, str]) -> list[str]:
    lines = list(stored.lines)
    for token in stored.tokens:
        for word in {token.surface, *token.words}:
            index = word.line - stored.first_line
            columns = lines[index].split("\t")
            columns[_MISC] = _with_mark(word.misc, marks.get(word.line))
            lines[index] = "\t".join(columns)
    openings = [index for index, line in enumerate(lines) if NEW_DOCUMENT.match(line.strip())]
    if not openings:  # or it would run on from the document before it
        place = 1 if lines[0].startswith("# global.columns") else 0
        lines.insert(place, f"# newdoc id = {_name(document)}")
    elif stored.id and stored.id != document.id:
        lines[openings[-1]] = f"# newdoc id = {_name(document)}"
    return lines


def _with_mark(misc: str, mark: str | None) -> str:
    """The last column, with the mark in the place of any older one."""
    notes = [note for note in misc.split("|") if note not in ("", "_")]
    kept = [note for note in notes if not SEGMENT_MARK.fullmatch(note)]
    if mark is not None:
        older = (index for index, note in enumerate(notes) if SEGMENT_MARK.fullmatch(note))
        kept.insert(next(older, len(kept)), mark)
    return "|".join(kept) or "_"


def _new_lines(
    document: Document, tokens: Sequence[Token], marks: dict[int, str], sentences: Sequence[Span]
) -> list[str]:
    name, text = _name(document), document.text
    lines = [f"# newdoc id = {name}"]
    if not sentences:
        return [*lines, *_numbered(tokens, marks, None)]
    paragraphs = document.paragraphs or () if paragraph_starts(document) else ()
    new_paragraphs = {paragraph.start for paragraph in paragraphs}
    cuts = {0, len(tokens), *nearest_starts([token.start for token in tokens], text, sentences)}
    for number, (first, stop) in enumerate(pairwise(sorted(cuts)), start=1):
        start, end = tokens[first].start, tokens[stop - 1].end
        if first:
            lines.append("")
        if start in new_paragraphs:
            lines.append("# newpar")
        lines += [f"# sent_id = {name}-{number}", f"# text = {' '.join(text[start:end].split())}"]
        lines += _numbered(tokens[first:stop], marks, text)
    return lines


def _numbered(tokens: Sequence[Token], marks: dict[int, str], text: str | None) -> Iterator[str]:
    """The lines of a sentence, or of a whole .tok. With the text, they say where no space is."""
    number = 1
    for token in tokens:
        is_joined = text is not None and text[token.end : token.end + 1].strip()
        spacing = NO_SPACE if is_joined else None
        if token.words != [token.surface]:
            yield _line(f"{number}-{number + len(token.words) - 1}", token.surface.form, spacing)
            spacing = None
        for word in token.words:
            yield _line(str(number), word.form, marks.get(word.line), spacing)
            number += 1


def _line(id: str, form: str, *notes: str | None) -> str:
    empty_columns = ["_"] * (COLUMN_COUNT - 3)
    return "\t".join([id, form, *empty_columns, "|".join(filter(None, notes)) or "_"])


def _name(document: Document) -> str:
    return one_line(str(document.id)).strip()
