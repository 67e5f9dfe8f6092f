"""The pipeline for one text: tokens, one encoder pass, units, tree, links, signals, titles."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from rhetra.document import Document, Link
from rhetra.errors import ModelError
from rhetra.inference.arrays import Floats
from rhetra.inference.completion import completed_rows, crosses, given_nodes
from rhetra.inference.constraints import RequiredNodes, section_nodes
from rhetra.inference.encoded_text import encode_windows
from rhetra.inference.encoder_input import text_to_windows
from rhetra.inference.linking import cohesion_features, decode_links, link_probs
from rhetra.inference.network import Model, TreeScorer
from rhetra.inference.splitting import Split
from rhetra.inference.trees import ChosenTree, choose_tree
from rhetra.inference.units import boundary_codes, complete_units, given_units
from rhetra.inference.windows import WindowMap
from rhetra.inference.word_heads import WordReader
from rhetra.inputs.request import Offsets
from rhetra.span import Span
from rhetra.text.sections import find_sections
from rhetra.tree import Tree


class Analysis:
    """A text that the encoder has read. It must hold something besides white space.

    Its units are found at once; its tree and its links when they are asked for.
    """

    def __init__(
        self,
        model: Model,
        text: str,
        *,
        paragraphs: str | Offsets = "auto",
        sentences: Offsets | None = None,
        edus: Offsets | None = None,
        begun: Tree | None = None,
        window_map: WindowMap = map,
    ) -> None:
        """`begun` is an unfinished tree over the `edus`, which the tree will hold."""
        self._begun = begun
        self._model = model
        self._text = text
        given_sentences = given_units(text, sentences, "sentences")
        given_edus = given_units(text, edus, "edus")
        given = [layer for layer in (given_sentences, given_edus) if layer is not None]
        self._given = [span for layer in given for span in layer]
        cut = text_to_windows(model, text, paragraphs, given)
        self._words = WordReader(model.word_heads, cut.tokens)
        self._encoded = encode_windows(
            model, cut.tokens, cut.windows, self._given, window_map, self._words.read
        )
        self._paragraphs = tuple(Span(b.start, b.end, text[b.start : b.end]) for b in cut.blocks)
        self._sections = find_sections(text, cut.blocks)
        self._sentences, self._edus = complete_units(
            text, self._encoded, given_sentences, given_edus
        )

    def units(self) -> Document:
        """The document with no tree and no links."""
        return Document(
            text=self._text,
            paragraphs=self._paragraphs,
            sentences=self._sentences,
            edus=self._edus,
            sections=self._sections,
        )

    def document(self, links: tuple[Link, ...] | None = None) -> Document:
        """The document with every layer that the model has learned. Given `links` are kept."""
        links = self.links() if links is None else links
        bare = replace(self.units(), salience=self.salience(), tree=self.tree(), links=links)
        return self._words.annotate(bare)

    def titles(self, document: Document) -> tuple[Span, ...] | None:
        """For the chains of any document of this text, if the model has that head."""
        return self._words.titles(document)

    def tree(self) -> Tree | None:
        if not self._model.settings.labels:
            return None
        decoded = self._chosen_tree.tree
        if self._begun is None:
            return decoded
        return Tree(self._text, self._edus, completed_rows(self._begun, decoded))

    def links(self) -> tuple[Link, ...] | None:
        if not self._model.settings.has_links:
            return None
        if len(self._sentences) < 2:
            return ()
        return decode_links(self.link_probs(), self._model.settings.link_threshold)

    def salience(self) -> tuple[float, ...] | None:
        """A linear head's score for each EDU, less the document's mean."""
        weights = self._model.settings.salience_weights
        if not weights:
            return None
        vectors = self.edu_vectors()
        if len(weights) != vectors.shape[1]:
            raise ModelError("The manifest's salience_weights are another encoder's; remove them.")
        # Not a matrix product, whose rounding depends on the number of threads.
        scores = (vectors * np.array(weights, dtype=np.float32)).sum(axis=1)
        return tuple(round(score, 3) for score in (scores - scores.mean()).tolist())

    def edu_vectors(self) -> Floats:
        """[EDUs, width]: the mean of each EDU's tokens."""
        return self._encoded.pool(self._edus)[:, 2].copy()

    def tree_scorer(self) -> TreeScorer:
        paragraphs = self._paragraphs if self._model.settings.has_paragraphs else ()
        codes = boundary_codes(self._edus, self._sentences, (p.start for p in paragraphs))
        return self._model.network.tree_scorer(self._encoded.pool(self._edus), codes)

    @property
    def splits(self) -> list[Split]:
        """One for each inner node that users see, parents first."""
        return self._chosen_tree.splits

    def confidence_features(self) -> Floats:
        """[splits, 5]: what each node's confidence is computed from."""
        return self._chosen_tree.confidence_features

    def link_inputs(self) -> tuple[Floats, Floats]:
        """The sentences' pooled vectors, and their `cohesion_features`."""
        vectors = self._encoded.pool(self._sentences)
        return vectors, cohesion_features([s.text for s in self._sentences], vectors)

    def link_probs(self) -> Floats:
        """[sentences, REACH]: the probability of a link to each of the next sentences."""
        return link_probs(self._model.network.link_logits(*self.link_inputs()))

    @cached_property
    def _chosen_tree(self) -> ChosenTree:
        settings = self._model.settings
        return choose_tree(
            self.tree_scorer(),
            self._text,
            self._edus,
            settings.labels,
            temperature=settings.temperature,
            required=self._required_nodes(),
            confidence_weights=settings.confidence_weights,
            boundary_probs=self._boundary_probs(),
        )

    def _required_nodes(self) -> RequiredNodes:
        """Where a section and a given node cross, the given one wins."""
        nodes_of = partial(
            section_nodes,
            paragraphs=self._paragraphs,
            edus=self._edus,
            labels=self._model.settings.labels,
        )
        if self._begun is None:
            return nodes_of(self._sections)
        given = given_nodes(self._begun)
        return {
            **given,
            **nodes_of([s for s in self._sections if not crosses(nodes_of([s]), given)]),
        }

    def _boundary_probs(self) -> Floats:
        """[EDUs + 1]. The caller's boundaries are certain, and so is the text's end."""
        first_tokens = self._encoded.tokens.ranges(self._edus)[:, 0]
        probs = self._encoded.start_probs[first_tokens].max(axis=1)
        probs[np.isin([edu.start for edu in self._edus], [span.start for span in self._given])] = 1
        return np.append(probs, np.float32(1))
