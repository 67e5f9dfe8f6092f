"""Step one: a text's sentences, and the links that a machine proposes between them."""

import re
import warnings
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from rhetra._helpers.threads import thread_pool, usable_cores
from rhetra.annotation.edits import Topic
from rhetra.document import Document, Link, name_of
from rhetra.errors import InputError, ModelError, RhetraWarning
from rhetra.inference.arrays import Floats
from rhetra.inference.loading import MAX_LENGTH, open_model
from rhetra.inference.locating import locate
from rhetra.inference.network import Model
from rhetra.inference.pipeline import Analysis
from rhetra.text.language import is_plainly_not_english

Method = Literal["parser", "similarity", "file", "none"]
# Both were chosen on EDTC's dev set, for the bundled model; see benchmarks/proposals.py.
THRESHOLD = 0.15
_REACH = 3  # sentences ahead


class Proposer:
    """Prepares documents for a project by one method. It loads the model when it first needs it."""

    def __init__(
        self, method: Method, model: str | None = None, threshold: float | None = None
    ) -> None:
        self.method = method
        self._model_name = model or "default"
        self._threshold = THRESHOLD if threshold is None else threshold

    def __str__(self) -> str:
        above = f" above {self._threshold:g}" if self.method == "similarity" else ""
        return f"{self.method}{above}"

    def __call__(self, document: Document, paragraphs: str = "auto") -> Document:
        """The document with sentences, and the proposals as its links; `None` for "none".

        It keeps its own layers. It gets no EDUs or tree, for training would take them as gold.
        """
        self._check(document)
        if self.method == "file":
            return document
        if self.method == "none" and document.sentences is not None:
            return replace(document, links=None)
        analysis = self._analyse(document, paragraphs)
        if document.sentences is None:
            units = analysis.units()
            found = document.paragraphs if document.edus else units.paragraphs
            document = replace(document, paragraphs=found, sentences=units.sentences)
        if self.method == "similarity":
            return replace(document, links=similar_links(similarities(analysis), self._threshold))
        if self.method == "none":
            return replace(document, links=None)
        document = replace(document, links=analysis.links())
        return replace(document, titles=analysis.titles(document))

    @property
    def knows_trees(self) -> bool:
        return bool(self._model.settings.labels)

    @cached_property
    def _model(self) -> Model:
        model = open_model(locate(self._model_name, None).absolute())
        if self.method == "parser" and not model.settings.has_links:
            raise ModelError(
                f"The model {self._model_name} has not learned links; use --propose similarity."
            )
        return model

    def _check(self, document: Document) -> None:
        if not document.text.strip():
            raise InputError("The text is blank, so there is nothing to annotate; leave it out.")
        if len(document.text) > MAX_LENGTH:
            raise InputError(
                f"The text has {len(document.text):,} characters, past the limit of "
                f"{MAX_LENGTH:,}; split it."
            )
        if self.method == "file" and document.links is None:
            raise InputError("It has no links to propose; use --propose parser or similarity.")

    def _analyse(self, document: Document, paragraphs: str) -> Analysis:
        if self._model.settings.language == "en" and is_plainly_not_english(document.text):
            warnings.warn(
                f"The text {name_of(document)} does not look like English, which is all that this "
                "model knows. Use --model multilingual, or give its sentences in a .tsv, with "
                "--propose none.",
                RhetraWarning,
                stacklevel=3,
            )
        with thread_pool(usable_cores()) as pool:
            return Analysis(
                self._model,
                document.text,
                paragraphs=document.paragraphs or paragraphs,
                sentences=document.sentences,
                edus=document.edus,
                window_map=pool.map,
            )


def offered_topics(document: Document) -> dict[int, Topic]:
    """For each sentence of a chain, its title as an object: its words there, or else implied."""
    numbers = {sentence.start: index for index, sentence in enumerate(document.sentences or ())}
    offers = {}
    for chain in (document.chains or ()) if document.titles else ():
        if (title := chain.title) is None:
            continue
        words = r"\s+".join(map(re.escape, title.text.split()))
        for sentence in chain.sentences:
            found = re.search(rf"(?<!\w){words}(?!\w)", sentence.text, re.IGNORECASE)
            if sentence.start <= title.start < sentence.end:
                topic = Topic("object", title.start - sentence.start, title.end - sentence.start)
            elif found:
                topic = Topic("object", *found.span())
            else:
                topic = Topic("object", implied=" ".join(title.text.split()))
            offers[numbers[sentence.start]] = topic
    return offers


def similarities(analysis: Analysis) -> Floats:
    """[sentences, reach]: the mean of two cosines, of sentence vectors and of weighted words."""
    _, cohesion = analysis.link_inputs()
    return np.asarray(cohesion[:, :_REACH, :2].mean(axis=2))


def similar_links(similarity: Floats, threshold: float) -> tuple[Link, ...]:
    """From near to far, as the guidelines ask. One link at most enters a sentence."""
    size, reach = similarity.shape
    links: dict[int, Link] = {}
    entered = set()
    for distance in range(1, reach + 1):
        for source in range(size - distance):
            target = source + distance
            is_free = source not in links and target not in entered
            if is_free and similarity[source, distance - 1] > threshold:
                links[source] = Link(source, target)
                entered.add(target)
    return tuple(links.values())
