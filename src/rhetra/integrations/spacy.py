"""`nlp.add_pipe("rhetra")`. spaCy imports this module in every program, through an entry point."""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any
from weakref import WeakKeyDictionary

from rhetra._helpers.extras import require_extra
from rhetra.analysis.transforms import dependencies
from rhetra.document import Document
from rhetra.formats.json_format import from_dict, to_dict
from rhetra.integrations.parsers import ParserSettings
from rhetra.span import spans_from_starts
from rhetra.text.layout import ParagraphMode

require_extra("spacy", "The spaCy component")

from spacy import tokens  # noqa: E402
from spacy.language import Language  # noqa: E402

from rhetra.integrations.spacy_spans import AnchoredSpanGroup, Words  # noqa: E402

_CHAIN_KEY = re.compile(r"chain_\d+")

# `doc._.rhetra` is built from the stored table once, and again only if that is replaced.
_documents: WeakKeyDictionary[tokens.Doc, tuple[dict[str, Any], Document]] = WeakKeyDictionary()


class Component:
    """Sets `doc.spans["edus"]`, a group for each topic chain, and `doc._.rhetra`."""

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
        words = Words(doc)
        edus = document.edus or ()
        starts = [edu.start for edu in edus if words.any_starts_in(edu.start, edu.end)]
        if len(starts) < len(edus):  # spans and EDUs must match one to one, so join those up
            edus = spans_from_starts(document.text, starts)
            parser = self._settings.parser()
            document = parser(document.text, paragraphs=self._paragraphs, edus=edus)

        labels = [""] * len(edus)
        if document.tree is not None:
            labels = [link.relation or "root" for link in dependencies(document.tree)]
        spans = [words.span(e.start, e.end, label) for e, label in zip(edus, labels, strict=True)]
        table = to_dict(document)
        del table["text"]
        # A group's attributes come through any DocBin; user data only if it is asked for.
        doc.spans["edus"] = AnchoredSpanGroup(
            doc, name="edus", spans=spans, attrs={"rhetra": table}
        )
        for key in list(filter(_CHAIN_KEY.fullmatch, doc.spans)):
            del doc.spans[key]
        for number, chain in enumerate(document.chains or (), 1):
            key = f"chain_{number}"
            attrs = {"keywords": list(chain.keywords), "title": chain.title and chain.title.text}
            sentences = [words.span(s.start, s.end, key) for s in chain.sentences]
            doc.spans[key] = AnchoredSpanGroup(doc, name=key, spans=sentences, attrs=attrs)
        return doc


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
    """The factory that spaCy finds through our entry point."""
    settings = ParserSettings(model, threads, device, sys.maxsize)  # nlp.max_length is the limit
    settings.parser()  # a wrong model fails now, and not at the first text
    return Component(settings, paragraphs)


def _document_of(doc: tokens.Doc) -> Document | None:
    table = doc.spans["edus"].attrs.get("rhetra") if "edus" in doc.spans else None
    if table is None:
        return None
    if doc not in _documents or _documents[doc][0] is not table:
        _documents[doc] = table, from_dict({**table, "text": doc.text})
    return _documents[doc][1]


tokens.Doc.set_extension("rhetra", getter=_document_of, force=True)
