"""Reading CoNLL-U, and DISRPT's .tok, which has the same lines but no sentences.

A token is what the text has, and a word is what syntax sees: Portuguese "da" is one token of the
two words "de" and "a". Most tokens are one word.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rhetra.document import Document, Extras
from rhetra.formats.source import Source
from rhetra.span import spans_from_starts

COLUMN_COUNT = 10
NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id)?\s*(?:=\s*(.*))?$")
NEW_PARAGRAPH = re.compile(r"#\s*newpar(?:\s|$)")
SEGMENT_MARK = re.compile(r"Seg=(?:[BI]-seg|O)|BeginSeg=Yes", re.IGNORECASE)
NO_SPACE = "SpaceAfter=No"
_EDU_START = re.compile(r"(?:^|\|)(?:Seg=B-seg|BeginSeg=Yes)", re.IGNORECASE)
_GUM_EDU_START = re.compile(r"(?:^|\|)Discourse=", re.IGNORECASE)
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")


class WordLine(NamedTuple):
    """The ten columns of a word, or of a multi-word token, and the number of their line."""

    line: int
    id: str
    form: str
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: str = "_"
    deprel: str = "_"
    deps: str = "_"
    misc: str = "_"


@dataclass(slots=True)
class Token:
    """A token at its offset in the text. `words` has only `surface`, unless it is multi-word."""

    start: int
    surface: WordLine
    words: list[WordLine]
    opens_sentence: bool = False
    opens_paragraph: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.surface.form)

    def word_starts(self) -> list[int]:
        """Where the words do not spell the token, the first has all of it, and the rest nothing."""
        if "".join(word.form for word in self.words) != self.surface.form:
            return [self.start if word is self.words[0] else self.end for word in self.words]
        starts = [self.start]
        for word in self.words[:-1]:
            starts.append(starts[-1] + len(word.form))
        return starts


@dataclass
class TokenizedText:
    """One document of a file: its lines as they stand, and its tokens."""

    id: str | None = None
    first_line: int = 1
    lines: list[str] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)

    def add(self, surface: WordLine, opens_sentence: bool, opens_paragraph: bool) -> Token:
        start = 0
        if self.tokens:
            before = self.tokens[-1]
            start = before.end + len(_gap(before, opens_paragraph))
        self.tokens.append(Token(start, surface, [], opens_sentence, opens_paragraph))
        return self.tokens[-1]

    def text(self) -> str:
        """Raw text: `SpaceAfter=No` is honoured, and `# newpar` is a blank line."""
        pieces = [token.surface.form for token in self.tokens[:1]]
        for before, token in zip(self.tokens, self.tokens[1:], strict=False):
            pieces += [_gap(before, token.opens_paragraph), token.surface.form]
        return "".join(pieces)

    def first_words_of_edus(self) -> set[int]:
        """The lines of the words that start an EDU. DISRPT's marks count before GUM's."""
        for mark in (_EDU_START, _GUM_EDU_START):
            lines = {w.line for token in self.tokens for w in token.words if mark.search(w.misc)}
            multiword = (token for token in self.tokens if token.surface is not token.words[0])
            lines |= {t.words[0].line for t in multiword if mark.search(t.surface.misc)}
            if lines:
                return lines
        return set()

    def edu_starts(self) -> list[int]:
        """The offsets of the marked words; one with no text gives way to the next token."""
        marked = self.first_words_of_edus()
        starts, is_owed = [], False
        for token in self.tokens:
            for word, start in zip(token.words, token.word_starts(), strict=True):
                is_owed = is_owed or word.line in marked
                if is_owed and start < token.end:
                    starts.append(start)
                    is_owed = False
        return starts


def read_conllu(source: Source) -> Iterator[Document]:
    """Documents with sentences, and with paragraphs and EDUs where the file marks them."""
    return (_document(source, part, "conllu") for part in tokenized_texts(source))


def read_tok(source: Source) -> Iterator[Document]:
    """As `read_conllu`, but a blank line does not end a sentence."""
    return (_document(source, part, "tok") for part in tokenized_texts(source))


def read_sentences(source: Source) -> Iterator[list[WordLine]]:
    """Each sentence's words, without multi-word tokens (1-2) and empty nodes (1.1)."""
    for part in tokenized_texts(source):
        sentences: list[list[WordLine]] = []
        for token in part.tokens:
            if token.opens_sentence:
                sentences.append([])
            sentences[-1] += token.words
        yield from sentences


def tokenized_texts(source: Source) -> Iterator[TokenizedText]:
    """The file's documents, which `# newdoc` separates."""
    part = TokenizedText()
    opens_sentence, opens_paragraph = True, False
    waiting: list[str] = []  # comments and blank lines, which go with the token after them
    last_word = 0  # of the multi-word token that is being read
    for number, saved_line in source.lines():
        line = _without_padding(saved_line)
        if not line or line.startswith("#"):
            waiting.append(line)
            if new_document := NEW_DOCUMENT.match(line.strip()):
                if part.tokens:
                    yield _finished(source, part)
                part = TokenizedText(new_document.group(1))
            if new_document or not line:
                opens_sentence, last_word = True, 0
            opens_paragraph = opens_paragraph or bool(NEW_PARAGRAPH.match(line))
            continue
        if not part.lines:
            while waiting and not waiting[0]:
                del waiting[0]
            part.first_line = number - len(waiting)
        part.lines += [*waiting, line]
        waiting.clear()
        word, (first, joiner, last) = _word_line(source, number, line)
        if joiner == ".":  # an empty node has no text
            continue
        if not joiner and 0 < int(first) <= last_word:
            part.tokens[-1].words.append(word)
            last_word = last_word if int(first) < last_word else 0
            continue
        token = part.add(word, opens_sentence, opens_paragraph)
        opens_sentence = opens_paragraph = False
        if joiner:
            last_word = int(last)
        else:
            token.words.append(word)
    if not part.tokens or any(waiting):
        raise source.error(
            source.line_at(len(source.text)), "words should follow here; is the file cut short?"
        )
    yield _finished(source, part)


def _without_padding(line: str) -> str:
    """A spreadsheet fills every line with tabs, up to the widest."""
    if not line.strip():
        return ""
    bare = line.rstrip("\t")
    if bare.startswith("#"):
        return bare
    return bare + "\t" * min(len(line) - len(bare), COLUMN_COUNT - 1 - bare.count("\t"))


def _word_line(source: Source, number: int, line: str) -> tuple[WordLine, tuple[str, ...]]:
    """The line, and its id in three parts, such as "2", "-" and "3"."""
    columns = line.split("\t")
    id = _ID.fullmatch(columns[0].strip())
    if len(columns) < COLUMN_COUNT or id is None or not columns[1].strip():
        raise source.error(
            f"line {number}",
            "expected a word's number, its form and eight more columns, with tabs "
            f"between them, but found {line[:40]!r}.",
        )
    return WordLine(number, *map(str.strip, columns[:COLUMN_COUNT])), id.groups("")


def _finished(source: Source, part: TokenizedText) -> TokenizedText:
    for token in part.tokens:
        if not token.words:
            raise source.error(
                f"line {token.surface.line}",
                f"the words of the token {token.surface.id} should follow; is the file cut short?",
            )
    return part


def _gap(before: Token, opens_paragraph: bool) -> str:
    if opens_paragraph:
        return "\n\n"
    return "" if NO_SPACE in before.surface.misc else " "


def _document(source: Source, part: TokenizedText, format: str) -> Document:
    text = part.text()
    starts = {
        "paragraphs": [token.start for token in part.tokens if token.opens_paragraph],
        "sentences": [t.start for t in part.tokens if t.opens_sentence and format == "conllu"],
        "edus": part.edu_starts(),
    }
    units = {
        layer: spans_from_starts(text, sorted({0, *offsets}))
        for layer, offsets in starts.items()
        if offsets
    }
    return Document(
        id=part.id or source.stem,
        text=text,
        paragraphs=units.get("paragraphs"),
        sentences=units.get("sentences"),
        edus=units.get("edus"),
        extras=Extras(format=format, lines=tuple(part.lines)),
    )
