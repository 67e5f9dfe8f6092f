"""`nlp.add_pipe("rhetra")`. spaCy imports this module in every program, through an entry point."""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any
from weakref import WeakKeyDictionary

from rhetra._helpers.extras import require_extra
from rhetra.analysis.transforms import dependencies
from rhetra.document import Document
from rhetra.formats.json_format import from_dict, to_dict
from rhetra.integrations.parsers import ParserSettings
from rhetra.span import Span, spans_from_starts
from rhetra.text.layout import ParagraphMode

require_extra("spacy", "The spaCy component")

from spacy import tokens  # noqa: E402
from spacy.language import Language  # noqa: E402

_CHAIN_KEY = re.compile(r"chain_\d+")

_read: WeakKeyDictionary[tokens.Doc, tuple[dict[str, Any], Document]] = WeakKeyDictionary()


class Component:
    def __init__(self, settings: ParserSettings, paragraphs: ParagraphMode) -> None:
        self._settings, self._paragraphs = settings, paragraphs

    def __call__(self, doc: tokens.Doc) -> tokens.Doc:
        return self._annotate(doc, self._settings.parser()(doc.text, paragraphs=self._paragraphs))

    def pipe(self, docs: Iterable[tokens.Doc], *, batch_size: int = 1) -> Iterator[tokens.Doc]:
        """A text on each thread; the model has no use for batches."""
        ahead, behind = tee(docs)
        texts = (doc.text for doc in ahead)
        for document in self._settings.parser().pipe(texts, paragraphs=self._paragraphs):
            yield self._annotate(next(behind), document)

    def _annotate(self, doc: tokens.Doc, document: Document) -> tokens.Doc:
        words = _Words(doc)
        edus = document.edus or ()
        starts = [edu.start for edu in edus if words.starting_in(edu)]
        if len(starts) < len(edus):  # spans and EDUs must match one to one, so join those up
            edus = spans_from_starts(document.text, starts)
            parser = self._settings.parser()
            document = parser(document.text, paragraphs=self._paragraphs, edus=edus)

        labels = [""] * len(edus)
        if document.tree is not None:
            labels = [link.relation or "root" for link in dependencies(document.tree)]
        table = to_dict(document)
        del table["text"]
        # A group's attributes come through any DocBin; user data only if it is asked for.
        doc.spans["edus"] = tokens.SpanGroup(
            doc, name="edus", spans=list(map(words.span, edus, labels)), attrs={"rhetra": table}
        )
        for key in list(filter(_CHAIN_KEY.fullmatch, doc.spans)):
            del doc.spans[key]
        for number, chain in enumerate(document.chains or (), 1):
            key, attrs = f"chain_{number}", {"keywords": list(chain.keywords)}
            sentences = [words.span(sentence, key) for sentence in chain.sentences]
            doc.spans[key] = tokens.SpanGroup(doc, name=key, spans=sentences, attrs=attrs)
        return doc


class _Words:
    """The tokens that are not white space. Each belongs to the unit in which it starts."""

    def __init__(self, doc: tokens.Doc) -> None:
        words = [token for token in doc if token.text.strip()]
        self._doc, self._indices = doc, [token.i for token in words]
        self._starts = [token.idx + len(token) - len(token.text.lstrip()) for token in words]

    def starting_in(self, unit: Span) -> list[int]:
        first, stop = (bisect_left(self._starts, offset) for offset in (unit.start, unit.end))
        return self._indices[first:stop]

    def span(self, unit: Span, label: str) -> tokens.Span:
        indices = self.starting_in(unit)
        return tokens.Span(self._doc, indices[0], indices[-1] + 1, label)


@Language.factory(
    "rhetra",
    default_config={"model": None, "threads": None, "device": "cpu", "paragraphs": "auto"},
    assigns=["doc.spans", "doc._.rhetra"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    threads: int | None,
    device: str,
    paragraphs: ParagraphMode,
) -> Component:
    settings = ParserSettings(model, threads, device, sys.maxsize)  # nlp.max_length is the limit
    settings.parser()  # a wrong model fails now, and not at the first text
    return Component(settings, paragraphs)


def _document_of(doc: tokens.Doc) -> Document | None:
    table = doc.spans["edus"].attrs.get("rhetra") if "edus" in doc.spans else None
    if table is None:
        return None
    if doc not in _read or _read[doc][0] is not table:
        _read[doc] = table, from_dict({**table, "text": doc.text})
    return _read[doc][1]


tokens.Doc.set_extension("rhetra", getter=_document_of, force=True)
