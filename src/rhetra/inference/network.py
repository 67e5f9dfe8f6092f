"""What decoding needs from a network. ONNX Runtime and torch each implement it."""

from dataclasses import dataclass, field
from typing import Protocol

from tokenizers import Tokenizer

from rhetra.document import Document
from rhetra.inference.arrays import Floats, Ints
from rhetra.inference.windows import SpecialTokens
from rhetra.inference.word_heads import WordHeads
from rhetra.tree import Nuclearity

Label = tuple[Nuclearity, str]


class TreeScorer(Protocol):
    """Scores for one document. A row of `cuts` is (first EDU, right half's first EDU, stop)."""

    @property
    def priors(self) -> Floats | None:
        """[EDUs + 1]: how likely any span is to be split before each EDU; `None` tries them all."""

    def splits(self, cuts: Ints) -> Floats:
        """[cuts, 3] to logits [members, cuts]."""

    def labels(self, cuts: Ints) -> Floats:
        """[cuts, 3] to logits [members, cuts, labels]."""


class Network(Protocol):
    """The scores that decoding needs. ONNX Runtime gives them to users, and torch to training."""

    def encode(self, ids: Ints) -> tuple[Floats, Floats]:
        """A window's vectors [tokens, width], and its EDU and sentence logits [tokens, 2]."""

    def tree_scorer(self, edus: Floats, boundaries: Ints) -> TreeScorer:
        """From pooled vectors [EDUs, 3, width] and `boundary_codes`."""

    def link_logits(self, sentences: Floats, cohesion: Floats) -> Floats:
        """Logits [members, sentences, 1 + reach], for no link and for each distance."""


class StructureModel(Protocol):
    """A model that adds a tree or links to given units, and has no segmenter of its own."""

    @property
    def language(self) -> str: ...

    def annotate(self, units: Document) -> Document:
        """The document with the tree or the links that the model gives."""


class RememberingNetwork:
    """Encodes each window once, however often its text is analysed."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._outputs: dict[bytes, tuple[Floats, Floats]] = {}

    def encode(self, ids: Ints) -> tuple[Floats, Floats]:
        if ids.tobytes() not in self._outputs:
            self._outputs[ids.tobytes()] = self._network.encode(ids)
        return self._outputs[ids.tobytes()]

    def tree_scorer(self, edus: Floats, boundaries: Ints) -> TreeScorer:
        return self._network.tree_scorer(edus, boundaries)

    def link_logits(self, sentences: Floats, cohesion: Floats) -> Floats:
        return self._network.link_logits(sentences, cohesion)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What decoding must know about a network; a model folder's manifest holds it."""

    language: str
    labels: tuple[Label, ...]
    special_tokens: SpecialTokens
    window: int
    has_links: bool
    has_paragraphs: bool = True
    """Whether its trees were learned from texts with paragraph breaks."""
    edu_threshold: float = 0.5
    sentence_threshold: float = 0.5
    link_threshold: float = 0.4
    temperature: float = 1.0
    confidence_weights: tuple[float, ...] = (0.0, 1.0, 0.0, 0.0, 0.0)
    salience_weights: tuple[float, ...] = ()
    """The linear head behind `Document.salience`, over an EDU's mean vector; if there is one."""
    partner_from: int = 0
    """In a model with a partner, the dimension at which the partner's vector starts."""


@dataclass(frozen=True)
class Model:
    """A loaded model of the bundled kind: one encoder under several heads."""

    tokenizer: Tokenizer
    network: Network
    settings: Settings
    word_heads: WordHeads = field(default_factory=WordHeads)
