"""Two ways to rank passages for questions: BM25, and a small embedding model."""

import re
from collections.abc import Sequence

import bm25s
import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
LONGEST_INPUT = 512  # tokens; the model's own limit


def bm25_scores(questions: Sequence[str], passages: Sequence[str]) -> np.ndarray:
    """[questions, passages], with Lucene's settings, over lower-cased words."""
    index = bm25s.BM25(k1=1.2, b=0.75)
    index.index([_words(passage) for passage in passages], show_progress=False)
    return np.array([index.get_scores(_words(question)) for question in questions])


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


class Embedder:
    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(hf_hub_download(EMBEDDING_MODEL, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(LONGEST_INPUT)
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        graph = hf_hub_download(EMBEDDING_MODEL, "onnx/model.onnx")
        self._session = onnxruntime.InferenceSession(graph, options)
        self._known: dict[str, np.ndarray] = {}

    def scores(self, questions: Sequence[str], passages: Sequence[str]) -> np.ndarray:
        """[questions, passages], as cosines."""
        return self.vectors(questions) @ self.vectors(passages).T

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        for text in set(texts) - self._known.keys():
            ids = np.array([self._tokenizer.encode(text).ids])
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            mean = self._session.run(None, inputs)[0][0].mean(axis=0)
            self._known[text] = mean / np.linalg.norm(mean)
        return np.array([self._known[text] for text in texts])
