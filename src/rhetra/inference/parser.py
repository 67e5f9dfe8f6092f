"""The parser that users call."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import accumulate
from typing import Literal, NamedTuple, TypeVar

from rhetra._helpers.files import as_path
from rhetra._helpers.threads import in_order, thread_pool
from rhetra.document import Document, check_document, name_of
from rhetra.errors import InputError, ModelError, RhetraWarning
from rhetra.formats.carrying import carried_over
from rhetra.inference.completion import is_whole
from rhetra.inference.network import Model, StructureModel
from rhetra.inference.pairs import choose_labels
from rhetra.inference.pipeline import Analysis
from rhetra.inference.units import choose_blocks, given_units
from rhetra.inference.windows import Window
from rhetra.inference.word_heads import WordHeads
from rhetra.inputs.corpus import Corpus, read_one
from rhetra.inputs.pairs import Pair
from rhetra.inputs.request import Offsets, Request
from rhetra.text.language import is_plainly_not_english
from rhetra.text.layout import ParagraphMode, find_blocks

_CHARACTERS_A_WINDOW = 1100  # about what 224 tokens of English hold

_Result = TypeVar("_Result")
OnRead = Callable[[float], None]
"""Told of each further number of characters that the encoder has read."""


class LoadedModels(NamedTuple):
    """What a parser runs."""

    model: Model
    """With one thread, for a window on each of the parser's."""
    for_short_texts: Model
    """The same with all the threads, for a text with too few windows to go round."""
    threads: int
    structure_model: StructureModel | None = None
    """One of the papers' models, which gives the tree or the links over `model`'s units."""


class Parser:
    """Finds a text's units, tree and topic links. Get one from `rhetra.load`.

    It may be shared between threads. Pickled, it is its model's name and options.
    """

    def __init__(
        self, models: LoadedModels, max_length: int, reload: Callable[[], "Parser"]
    ) -> None:
        self._model, self._for_short_texts, self._threads, self._structure_model = models
        self._reload = reload
        self.max_length = max_length
        """The most characters that a text may have."""

    def __reduce__(self) -> tuple[Callable[[], "Parser"], tuple[()], dict[str, int]]:
        return self._reload, (), {"max_length": self.max_length}

    def __call__(
        self,
        text: str,
        *,
        id: str | None = None,
        paragraphs: ParagraphMode | Offsets = "auto",
        sentences: Offsets | None = None,
        edus: Offsets | None = None,
    ) -> Document:
        """Analyse a text. Units that are given, as (start, end) offsets, are kept."""
        return self._parse_alone(Request(text, id, paragraphs, sentences, edus))

    def segment(
        self,
        text: str,
        *,
        id: str | None = None,
        paragraphs: ParagraphMode | Offsets = "auto",
        sentences: Offsets | None = None,
        edus: Offsets | None = None,
    ) -> Document:
        """Find paragraphs, sentences and EDUs, with no tree and no links."""
        return self._parse_alone(Request(text, id, paragraphs, sentences, edus, units_only=True))

    def from_file(
        self,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        encoding: str | None = None,
        id: str | None = None,
        paragraphs: ParagraphMode | Offsets = "auto",
        sentences: Offsets | None = None,
        edus: Offsets | None = None,
    ) -> Document:
        """Analyse the one text of a file: plain, a PDF and the like, or a treebank's.

        `format` and `encoding` override what the file's name and bytes say.
        """
        corpus = Corpus(as_path(path, "from_file(path)"), format=format, encoding=encoding)
        request = read_one(corpus, max_length=self.max_length).request
        return self._parse_alone(
            request._replace(
                id=request.id if id is None else id,
                paragraphs=request.paragraphs if paragraphs == "auto" else paragraphs,
                sentences=request.sentences if sentences is None else sentences,
                edus=request.edus if edus is None else edus,
            )
        )

    def from_edus(self, edus: Iterable[str], *, id: str | None = None) -> Document:
        """Analyse the text that these EDUs make when joined by one space."""
        if isinstance(edus, str | bytes) or not isinstance(edus, Iterable):
            raise InputError("from_edus takes a list of strings; for one text, call the parser.")
        pieces = list(edus)
        for index, piece in enumerate(pieces):
            if not isinstance(piece, str):
                raise InputError(f"edus[{index}] is {piece!r:.60}; give each EDU as a string.")
        starts = accumulate((len(piece) + 1 for piece in pieces), initial=0)
        offsets = [
            (start, start + len(piece)) for start, piece in zip(starts, pieces, strict=False)
        ]
        return self(" ".join(pieces), id=id, edus=offsets)

    def complete(self, document: Document) -> Document:
        """The document with one tree. Its units, nodes and labels are kept, and the rest added.

        One whose tree is whole comes back as it is.
        """
        check_document(document, "complete")
        return self._parse_alone(Request(document.text, document.id, stored=document).completing())

    def pipe(
        self,
        texts: Iterable[str | tuple[str | None, str]],
        *,
        on_error: Literal["raise", "skip"] = "raise",
        paragraphs: ParagraphMode = "auto",
    ) -> Iterator[Document]:
        """Analyse strings or (id, text) pairs, lazily and in order, a text on each thread.

        With `on_error="skip"`, a text that would raise `InputError` gives a warning instead.
        """
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise InputError("pipe takes an iterable of texts; for one text, call the parser.")
        if isinstance(texts, Mapping) or hasattr(texts, "columns"):
            raise InputError(
                f"pipe would parse the keys of this {type(texts).__name__}; give a dict's items(), "
                "or a table's column of texts."
            )
        if on_error not in ("raise", "skip"):
            raise InputError(f"on_error={on_error!r} is unknown; use 'raise' or 'skip'.")
        find_blocks("", paragraphs)  # a wrong mode fails now, and not once for each text

        def request(item: str | tuple[str | None, str]) -> Request:
            if isinstance(item, tuple | list) and len(item) == 2:
                return Request(item[1], item[0], paragraphs)
            return Request(item, None, paragraphs)

        def documents() -> Iterator[Document]:
            for index, result in enumerate(attempt_all(self, map(request, texts))):
                if isinstance(result, Document):
                    yield result
                elif on_error == "raise":
                    raise InputError(f"Text {index}: {result}") from None
                else:
                    warnings.warn(f"Skipped text {index}: {result}", RhetraWarning, stacklevel=2)

        return documents()

    def _parse_alone(self, request: Request, progress: OnRead | None = None) -> Document:
        if (kept := _kept(request, progress)) is not None:
            return kept
        self._check(request)
        # A window on each thread is fastest, unless there are too few windows to go round.
        is_short = 2 * len(request.text) < _CHARACTERS_A_WINDOW * self._threads
        model = self._for_short_texts if is_short else self._model
        with thread_pool(1 if is_short else self._threads) as pool:
            document = self._parse(model, request, pool, progress)
        self._check_language(document)
        return document

    def _parse(
        self, model: Model, request: Request, pool: Executor, progress: OnRead | None
    ) -> Document:
        if request.completes and (self._structure_model or not model.settings.labels):
            raise ModelError(
                "This model cannot complete a tree; use a bundled one, or one like it."
            )
        if self._structure_model is None or request.units_only:
            document = _analyse(model, request, pool, progress)
        else:
            units = _analyse(model, request._replace(units_only=True), pool, progress)
            document = self._structure_model.annotate(units)
        if (stored := request.stored) is None:
            return document
        if request.completes and stored.titles is not None:
            document = replace(document, titles=stored.titles)
        return carried_over(stored, document)

    def _check(self, request: Request) -> None:
        text = request.text
        name = "The text" if request.id is None else f"The text {request.id!r}"
        if not isinstance(text, str):
            is_several = isinstance(text, list | tuple)
            remedy = "for several texts, use pipe" if is_several else "read or decode it first"
            raise InputError(f"{name} is of type {type(text).__name__}, not str; {remedy}.")
        if len(text) > self.max_length:
            raise InputError(
                f"{name} has {len(text):,} characters, past the limit of {self.max_length:,}; "
                "split it, or raise max_length (--max-length)."
            )

    def _is_foreign(self, document: Document) -> bool:
        language = (self._structure_model or self._model.settings).language
        return language == "en" and is_plainly_not_english(document.text)

    def _check_language(self, document: Document) -> None:
        if self._is_foreign(document):
            warnings.warn(
                f"The text {name_of(document)} does not look like English, which is all that this "
                "model knows; its analysis is unlikely to be right. The model `multilingual` "
                "parses other languages.",
                RhetraWarning,
                stacklevel=4,
            )


def attempt_all(
    parser: Parser, requests: Iterable[Request], progress: OnRead | None = None
) -> Iterator[Document | InputError]:
    """Each request's document or error, in order, with a request on each thread."""
    if isinstance(requests, Sequence) and len(requests) == 1:
        try:
            yield parser._parse_alone(requests[0], progress)
        except InputError as error:
            yield error
        return
    threads = parser._threads
    with thread_pool(threads) as text_pool, thread_pool(threads) as window_pool:

        def attempt(request: Request) -> Document | InputError:
            if (kept := _kept(request, progress)) is not None:
                return kept
            try:
                parser._check(request)
                return parser._parse(parser._model, request, window_pool, progress)
            except InputError as error:
                return error

        pairs = in_order(text_pool, lambda one: (one, attempt(one)), requests, 2 * threads - 1)
        for request, result in pairs:
            if isinstance(result, Document) and result is not request.stored:
                parser._check_language(result)
            yield result


def labels_of_pairs(parser: Parser, document: Document, pairs: Sequence[Pair]) -> list[str]:
    """One of DISRPT's labels for each of a document's given pairs."""
    if parser._structure_model is not None:
        raise ModelError("This model cannot label pairs; use a bundled one, or one like it.")
    parser._check(Request(document.text, document.id))
    parser._check_language(document)
    with thread_pool(parser._threads) as pool:
        return choose_labels(parser._model, document, pairs, pool.map)


def _kept(request: Request, progress: OnRead | None) -> Document | None:
    if (stored := request.stored) is None or stored.tree is None:
        return None
    if not (is_whole(stored) if request.completes else request.keep_tree):
        return None
    if progress is not None:
        progress(len(request.text))
    return stored


def _analyse(model: Model, request: Request, pool: Executor, progress: OnRead | None) -> Document:
    text, id, paragraphs, sentences, edus, units_only, *_ = request
    if not text.strip():
        choose_blocks(text, paragraphs, [])  # wrong arguments are errors for a blank text too
        given_units(text, sentences, "sentences")
        given_units(text, edus, "edus")
        links = None if units_only or not model.settings.has_links else ()
        return Document(id=id, text=text, paragraphs=(), sentences=(), edus=(), links=links)

    def map_windows(
        read: Callable[[Window], _Result], windows: Sequence[Window]
    ) -> Iterator[_Result]:
        for result in pool.map(read, windows):
            if progress is not None:
                progress(len(text) / len(windows))
            yield result

    begun = request.stored if request.completes else None
    analysis = Analysis(
        replace(model, word_heads=WordHeads()) if units_only else model,
        text,
        paragraphs=paragraphs,
        sentences=sentences,
        edus=edus,
        begun=begun.tree if begun else None,
        window_map=map_windows,
    )
    given = begun.links if begun else None
    return replace(analysis.units() if units_only else analysis.document(given), id=id)
