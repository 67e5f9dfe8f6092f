"""Showing capitals to an encoder that was pretrained on lower-case text."""

import json
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from rhetra.training.core.pretrained import tokenizer_from

_FORMS = (str.capitalize, str.upper)
_CASE_SIZE = 0.3  # of a case's vector, against an embedding's; set by hand


class CasedVocabulary(NamedTuple):
    """A tokenizer that keeps capitals, and how its ids map to the uncased one's."""

    tokenizer: Tokenizer
    pieces: list[int]
    """For each id, that of its piece in lower case."""
    cases: list[int]
    """For each id: 0 for lower case, 1 for a first capital, 2 for all capitals."""


def with_capitals(tokenizer: Tokenizer) -> CasedVocabulary | None:
    """Each piece also in its capitalised forms; `None` for any but an uncased BERT's tokenizer."""
    description = json.loads(tokenizer.to_str())
    normalizer, model = description["normalizer"] or {}, description["model"]
    if model["type"] != "WordPiece" or not normalizer.get("lowercase"):
        return None
    normalizer |= {"lowercase": False, "strip_accents": normalizer["strip_accents"] is not False}
    vocabulary, prefix = model["vocab"], model["continuing_subword_prefix"]
    pieces, cases = list(range(len(vocabulary))), [0] * len(vocabulary)
    for piece, number in sorted(vocabulary.items(), key=lambda item: item[1]):
        letters = piece.removeprefix(prefix)
        for case, capitalise in enumerate(_FORMS, start=1):
            form = piece.removesuffix(letters) + capitalise(letters)
            if form not in vocabulary and form.lower() == piece and letters[:1].isalnum():
                vocabulary[form] = len(pieces)
                pieces.append(number)
                cases.append(case)
    return CasedVocabulary(tokenizer_from(json.dumps(description)), pieces, cases)


class CasedEmbeddings(nn.Module):
    """The lower-case piece's vector, and a fixed one for its case that the layers learn to read."""

    pieces: Tensor
    cases: Tensor

    def __init__(self, uncased: nn.Module, vocabulary: CasedVocabulary) -> None:
        super().__init__()
        self.uncased = uncased
        self.register_buffer("pieces", torch.tensor(vocabulary.pieces, dtype=torch.int32))
        self.register_buffer("cases", torch.tensor(vocabulary.cases, dtype=torch.int8))
        with torch.no_grad():
            sample = uncased(input_ids=self.pieces[None, :: len(self.pieces) // 32 + 1].long())
        shape, seeded = (1 + len(_FORMS), sample.size(2)), torch.Generator().manual_seed(0)
        self.marks = nn.Parameter(torch.randn(shape, generator=seeded) * sample.std() * _CASE_SIZE)
        self.marks.data[0] = 0

    def forward(self, input_ids: Tensor) -> Tensor:
        vectors: Tensor = self.uncased(input_ids=self.pieces[input_ids].long())
        return vectors + self.marks[self.cases[input_ids].long()]
