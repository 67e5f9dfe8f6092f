"""A model's shape, and the stages that train it. docs/reference/recipes.md explains each key."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Stage:
    """One pass through the training loop: what is trained, for how long, and how fast."""

    name: str
    epochs: int
    parts: list[str] = field(default_factory=list)
    batch: int = 1
    optimizer: Literal["adamw", "adam"] = "adamw"
    head_rate: float = 1e-3
    encoder_rate: float = 1e-4
    layer_decay: float = 0.85
    weight_decay: float = 0.01
    epsilon: float = 1e-8
    clip: float = 2.0
    warm_up: float = 0.08
    decay: bool = True
    patience: int = 0
    oracle_alpha: float = 0.65
    oracle_from: float = 0.2
    without_paragraphs: float = 0.4
    teacher_labels: bool = False
    imitation: float = 0.0
    pruned_by: float = 0.0

    def pruning_at(self, progress: float) -> float:
        """How far pruning has come. It starts after the warm-up, when worth is known."""
        if not self.pruned_by or progress <= self.warm_up:
            return 0.0
        return min(1.0, (progress - self.warm_up) / (self.pruned_by - self.warm_up))

    def alpha_at(self, progress: float) -> float:
        """The oracle is static until its share of the stage has passed."""
        return self.oracle_alpha if progress >= self.oracle_from else 0.0


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The keys that every architecture has."""

    architecture: str
    stages: list[Stage]
    language: str = "auto"
    labels: Literal["fine", "coarse"] = "fine"
    dropout: float = 0.3
    seed: int = 0
    notes: str = ""


@dataclass(frozen=True, kw_only=True)
class MultitaskRecipe(Recipe):
    """One encoder under heads for units, trees and links, as the bundled models have it."""

    encoder: str
    layers: int
    frozen_layers: int
    mixed_layers: list[int]
    window: int = 224
    encoder_dropout: float = 0.1
    tree_heads: int = 1
    link_heads: int = 1
    start_from: str = ""
    adaptation_rate: float = 0.3
    teacher: str = ""
    second_teacher: str = ""
    partner: str = ""
    capitals: bool = False
    packed_embeddings: bool = False
    adapter_rank: int = 0
    bfloat16: bool = False
    int8: bool = False
    attention_heads: int = 0
    feed_forward_units: int = 0

    @property
    def is_pruned(self) -> bool:
        return bool(self.attention_heads or self.feed_forward_units)


@dataclass(frozen=True, kw_only=True)
class WordSettings:
    """For a model that reads whole words."""

    vectors: str = ""
    vector_words: int = 50_000
    word_width: int = 200


@dataclass(frozen=True, kw_only=True)
class BertSettings:
    """For a model that reads each unit's [CLS]."""

    encoder: str
    window: int
    layers: int = 24
    frozen_layers: int = 0
    encoder_dropout: float = 0.1
    drop_attention: bool = True
    masking: float = 0.0
    shift_windows: bool = False
    rates_by_layer: bool = False
    pooling: Literal["cls", "mean"] = "cls"
    bfloat16: bool = False


@dataclass(frozen=True, kw_only=True)
class KotoRecipe(Recipe):
    """What Koto et al.'s two parsers share."""

    syntax: str = ""
    syntax_vectors: bool = True
    paragraphs: bool = True
    penalty: Literal["length", "depth", "none"] = "length"
    beta: float = 0.35
    split_loss: Literal["authors", "printed", "balanced"] = "authors"
    split_weight: float = 1.0
    label_weight: float = 1.0
    edu_words: int = 50
    lstm_width: int = 256
    type_width: int = 100


@dataclass(frozen=True, kw_only=True)
class KotoLstmRecipe(KotoRecipe, WordSettings):
    """Koto et al.'s section 3.1."""

    tag_width: int = 200
    segmenter_width: int = 128


@dataclass(frozen=True, kw_only=True)
class KotoTransformerRecipe(KotoRecipe, BertSettings):
    """Koto et al.'s section 3.2."""

    standardise: bool = False
    projection_width: int = 0
    segmenter_layers: int = 2
    segmenter_heads: int = 8
    feed_forward_width: int = 2048


@dataclass(frozen=True, kw_only=True)
class BilinearRecipe(Recipe, BertSettings):
    """Zhang et al.'s baseline for topic links."""

    distance: bool = False


@dataclass(frozen=True, kw_only=True)
class SyntaxRecipe(Recipe, WordSettings):
    """The tagger and dependency parser that Koto et al.'s models read."""

    lstm_width: int = 200
    arc_width: int = 500
    label_width: int = 100


PATH_KEYS = ("encoder", "vectors", "syntax", "start_from", "teacher", "second_teacher", "partner")
"""Each may name a file or a folder."""

ARCHITECTURES: dict[str, type[Recipe]] = {
    "shared-encoder": MultitaskRecipe,
    "koto-lstm": KotoLstmRecipe,
    "koto-transformer": KotoTransformerRecipe,
    "edtc-bilinear": BilinearRecipe,
    "syntax": SyntaxRecipe,
}
