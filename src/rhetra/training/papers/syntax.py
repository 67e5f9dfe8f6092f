"""A tagger and a biaffine dependency parser (Dozat and Manning 2017) over one BiLSTM.

Koto et al. read its tags, and as syntax vectors the outputs of its four MLPs.
"""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from rhetra.document import Document
from rhetra.training.core.objectives import ParameterGroup, Task
from rhetra.training.papers.model import Inventory, PaperModel
from rhetra.training.papers.sequences import BiLstm, over_ranges, ranges_of
from rhetra.training.papers.tagged import TaggedSentence
from rhetra.training.papers.word_vectors import Vocabulary, WordEmbedding, build_vocabulary
from rhetra.training.recipes.keys import Stage, SyntaxRecipe

_WORDS_A_BATCH = 400
_LETTERS, _LETTER_WIDTH = 12, 24


class SyntaxOutput(NamedTuple):
    """With a row for each word."""

    tag_logits: Tensor
    vectors: Tensor


class SyntaxParser(PaperModel):
    """Reads words and their spelling; tags from one BiLSTM, and attaches from a second."""

    summary = (
        "It gives tags and syntax vectors to the recipes of Koto et al., through `rhetra train "
        "--syntax FOLDER`; loaded by itself, it finds only units. It is scored on the corpus's own "
        "words, punctuation included: UPOS tags, and attachments without and with their labels."
    )

    def __init__(
        self, recipe: SyntaxRecipe, inventory: Inventory, train: Sequence[TaggedSentence] = ()
    ) -> None:
        super().__init__(recipe, inventory)
        vocabulary = _fill(inventory, recipe, train) if train else Vocabulary(*inventory["words"])
        self.tags: list[str] = inventory["tags"]
        self._relations: list[str] = inventory["relations"]
        self._letters = {letter: row for row, letter in enumerate(inventory["letters"], start=2)}
        self._widths = [recipe.arc_width] * 2 + [recipe.label_width] * 2
        self.width = sum(self._widths)
        self.dropout = nn.Dropout(recipe.dropout)
        self.words = WordEmbedding(recipe, vocabulary)
        self.letters = nn.Embedding(len(self._letters) + 2, _LETTER_WIDTH)
        self.spelling = nn.Linear(3 * _LETTER_WIDTH, recipe.word_width)
        self.lower = BiLstm(self.words.width + recipe.word_width, recipe.lstm_width)
        self.upper = BiLstm(self.lower.width, recipe.lstm_width)
        self.tagger = nn.Linear(self.lower.width, len(self.tags))
        self.roles = nn.Linear(self.upper.width, self.width)
        self.root = nn.Parameter(torch.zeros(self.width))
        self.arcs = nn.Linear(recipe.arc_width, recipe.arc_width)
        self.labels = nn.Linear(recipe.label_width, len(self._relations) * (recipe.label_width + 1))
        for biaffine in (self.arcs, self.labels):
            nn.init.zeros_(biaffine.weight)

    def forward(self, sentences: Sequence[Sequence[str]]) -> SyntaxOutput:
        words = [word for sentence in sentences for word in sentence]
        ranges = ranges_of(map(len, sentences))
        inputs = self.dropout(torch.cat([self.words(words), self._spell(words)], dim=1))
        lower = self.dropout(over_ranges(self.lower, inputs, ranges))
        upper = self.dropout(over_ranges(self.upper, lower, ranges))
        return SyntaxOutput(self.tagger(lower), functional.leaky_relu(self.roles(upper), 0.1))

    def annotate(self, units: Document) -> Document:
        return units

    def task(self, stage: Stage) -> Task:
        return Task(self, [ParameterGroup(self, stage.head_rate)])

    def examples(self, sentences: Sequence[TaggedSentence]) -> list[list[TaggedSentence]]:
        """Batches of sentences of like length."""
        batches: list[list[TaggedSentence]] = []
        for sentence in sorted(sentences, key=lambda sentence: len(sentence.words)):
            if not batches or len(batches[-1]) * len(sentence.words) > _WORDS_A_BATCH:
                batches.append([])
            batches[-1].append(sentence)
        return batches

    def loss(self, batch: Sequence[TaggedSentence], progress: float, rng: random.Random) -> Tensor:
        gold = self._gold(batch)
        logits = self._logits(batch, gold[1])
        return torch.stack(list(map(functional.cross_entropy, logits, gold))).sum()

    @torch.no_grad()
    def score(self, batches: Sequence[Sequence[TaggedSentence]]) -> dict[str, float]:
        """Each word takes its likeliest head: only vectors are passed on, so no tree is made."""
        right = []
        for batch in batches:
            found = (logits.argmax(1) for logits in self._logits(batch))
            tags, heads, relations = map(torch.eq, found, self._gold(batch))
            right.append(torch.stack([tags, heads, heads & relations], dim=1))
        shares = 100 * torch.cat(right).float().mean(0)
        return dict(zip(("upos", "uas", "las"), shares.tolist(), strict=True))

    def _spell(self, words: Sequence[str]) -> Tensor:
        """From the letter trigrams of each word's beginning and end."""
        short = (w if len(w) <= _LETTERS else w[:4] + w[4 - _LETTERS :] for w in words)
        rows = [[0, *(self._letters.get(c, 1) for c in w.ljust(_LETTERS + 1))] for w in short]
        letters = self.letters(torch.tensor(rows, device=self.device))
        trigrams = torch.cat([letters[:, :-2], letters[:, 1:-1], letters[:, 2:]], dim=2)
        vectors: Tensor = self.spelling(trigrams).amax(1)
        return vectors

    def _logits(self, batch: Sequence[TaggedSentence], heads: Tensor | None = None) -> list[Tensor]:
        """For each word's tag, head and relation; the last under `heads`, or else its own."""
        syntax = self([sentence.words for sentence in batch])
        pieces = self.dropout(syntax.vectors).split([len(sentence.words) for sentence in batch])
        is_word = pad_sequence([piece.new_ones(len(piece)) for piece in pieces], True).bool()
        roles = torch.cat([self.root.expand(len(batch), 1, -1), pad_sequence(pieces, True)], dim=1)
        as_child, as_head, child_label, head_label = torch.split(roles, self._widths, dim=2)
        arcs = self.arcs(as_child[:, 1:]) @ as_head.mT / as_head.size(2) ** 0.5
        is_head = functional.pad(is_word, (1, 0), value=True)
        arcs = arcs.masked_fill(~is_head[:, None], -torch.inf)[is_word]
        chosen = head_label[is_word.nonzero()[:, 0], arcs.argmax(1) if heads is None else heads]
        forms = self.labels(child_label[:, 1:][is_word]).unflatten(1, (len(self._relations), -1))
        labels = forms @ functional.pad(chosen / chosen.size(1) ** 0.5, (0, 1), value=1)[:, :, None]
        return [syntax.tag_logits, arcs, labels[:, :, 0]]

    def _gold(self, batch: Sequence[TaggedSentence]) -> list[Tensor]:
        """A tag or relation that training never saw is -1, which no prediction matches."""
        tags, relations = ({n: i for i, n in enumerate(ns)} for ns in (self.tags, self._relations))
        columns = (
            [tags.get(tag, -1) for sentence in batch for tag in sentence.tags],
            [head for sentence in batch for head in sentence.heads],
            [relations.get(name, -1) for sentence in batch for name in sentence.relations],
        )
        return [torch.tensor(column, device=self.device) for column in columns]


def _fill(
    inventory: Inventory, recipe: SyntaxRecipe, train: Sequence[TaggedSentence]
) -> Vocabulary:
    vocabulary = build_vocabulary(recipe, (word for sentence in train for word in sentence.words))
    letters = Counter(letter for sentence in train for letter in sentence.text)
    inventory["words"] = [vocabulary.words, vocabulary.width]
    inventory["letters"] = sorted(letter for letter, count in letters.items() if count > 1)
    inventory["tags"] = sorted({tag for sentence in train for tag in sentence.tags})
    inventory["relations"] = sorted({name for sentence in train for name in sentence.relations})
    return vocabulary
