"""The parser's part: first EDUs, the rest of a tree around a person's, and likely relations."""

import threading
from collections import OrderedDict
from dataclasses import replace
from functools import cached_property

import numpy as np

from rhetra._helpers.threads import thread_pool, usable_cores
from rhetra.annotation.trees.conversion import branches_of, tree_of
from rhetra.annotation.trees.draft import Branch, Draft
from rhetra.annotation.trees.inventory import Inventory
from rhetra.document import Document
from rhetra.errors import InputError, ModelError
from rhetra.inference.arrays import ensemble_softmax
from rhetra.inference.loading import open_model
from rhetra.inference.locating import locate
from rhetra.inference.network import Label, Model, RememberingNetwork
from rhetra.inference.pipeline import Analysis
from rhetra.inference.word_heads import WordHeads
from rhetra.span import spans_from_starts

_DOCUMENTS_KEPT = 3  # each holds a vector for every token


class Adviser:
    """Proposes for one document. The encoder reads it once, here, whatever is edited later."""

    def __init__(self, model: Model, document: Document) -> None:
        # The heads for signals and titles would read every word again after each edit.
        network = RememberingNetwork(model.network)
        self._model = replace(model, network=network, word_heads=WordHeads())
        self._text = document.text
        self._paragraphs = document.paragraphs or "auto"
        with thread_pool(usable_cores()) as pool:
            analysis = Analysis(
                self._model,
                self._text,
                paragraphs=self._paragraphs,
                sentences=document.sentences,
                edus=document.edus,
                window_map=pool.map,
            )
        self.edu_starts = tuple(edu.start for edu in analysis.units().edus or ())

    def propose(self, draft: Draft, inventory: Inventory) -> Draft:
        """The person's branches, and new proposals for all the rest."""
        own = [branch for branch in draft.branches if branch.is_fixed]
        if sum(len(branch.cuts) for branch in own) == draft.size:
            return draft
        decoded = branches_of(self._analysis(draft, own).tree(), draft.bounds)
        proposals = [inventory.fitted(branch) for branch in decoded if not branch.is_fixed]
        return draft.with_branches([*own, *proposals])

    def label_probs(self, draft: Draft, start: int, cut: int, end: int) -> dict[Label, float]:
        """For a node over `start` to `end`, whose second child starts at `cut`."""
        if not start < cut < end or not {start, cut, end} <= set(draft.bounds):
            raise InputError("The tree has no such EDUs; look at it again.")
        cuts = np.array([[draft.bounds.index(edge) for edge in (start, cut, end)]], dtype=np.int64)
        logits = self._analysis(draft, []).tree_scorer().labels(cuts)
        settings = self._model.settings
        probs = ensemble_softmax(logits / settings.temperature)[0]
        return dict(zip(settings.labels, probs.tolist(), strict=True))

    def _analysis(self, draft: Draft, own: list[Branch]) -> Analysis:
        return Analysis(
            self._model,
            self._text,
            paragraphs=self._paragraphs,
            sentences=spans_from_starts(self._text, draft.sentences),
            edus=spans_from_starts(self._text, draft.bounds[:-1]),
            begun=tree_of(self._text, draft, own),
        )


class Advisers:
    """Loads a model when it is first needed, and keeps the latest documents' encodings."""

    def __init__(self, model: str | None) -> None:
        self._model_name = model or "default"
        self._kept: OrderedDict[str, Adviser] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, document: Document) -> Adviser:
        with self._lock:
            adviser = self._kept.pop(document.text, None) or Adviser(self.model, document)
            self._kept[document.text] = adviser
            if len(self._kept) > _DOCUMENTS_KEPT:
                self._kept.popitem(last=False)
            return adviser

    @cached_property
    def model(self) -> Model:
        """Raises if it cannot be opened, or cannot propose trees."""
        model = open_model(locate(self._model_name, None).absolute())
        if not model.settings.labels:
            raise ModelError(f"The model {self._model_name} has not learned trees; name another.")
        return model
