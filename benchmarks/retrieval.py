"""How well chunks retrieve, beside LangChain's recursive splitter and a semantic splitter.

The folder holds texts and `questions.csv`, as in Smith and Troynikov's chunking_evaluation. Each
question gets the best five chunks of its own text, scored against its answers' characters.
"""

import argparse
import csv
import json
import warnings
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from langchain_text_splitters import RecursiveCharacterTextSplitter
from retrievers import Embedder, bm25_scores
from targets import Targets, with_gain

import rhetra

SIZES, TOP = (400, 800, 1600), 5
SEPARATORS = ["\n\n", "\n", r"(?<=[.!?]) ", " ", ""]
OURS, THEIRS = "Rhetra", "LangChain"

Retriever = Callable[[Sequence[str], Sequence[str]], np.ndarray]


class Question(NamedTuple):
    text: str
    answer: set[int]
    """The offsets of its answers' characters."""


class Passage(NamedTuple):
    start: int
    end: int
    indexed: str
    """What the retriever sees. Only the offsets are scored."""


def read_questions(folder: Path) -> dict[str, list[Question]]:
    questions: dict[str, list[Question]] = {}
    with (folder / "questions.csv").open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table):
            spans = [(r["start_index"], r["end_index"]) for r in json.loads(row["references"])]
            answer = {offset for span in spans for offset in range(*span)}
            questions.setdefault(row["corpus_id"], []).append(Question(row["question"], answer))
    return questions


def our_passages(document: rhetra.Document, size: int) -> list[Passage]:
    return [
        Passage(c.start, c.end, "\n".join([*c.headings, *(s.text for s in c.context), c.text]))
        for c in rhetra.chunk(document, size)
    ]


def recursive_passages(text: str, size: int) -> list[Passage]:
    splitter = RecursiveCharacterTextSplitter(
        SEPARATORS, is_separator_regex=True, chunk_size=size, chunk_overlap=0
    )
    passages, end = [], 0
    for piece in splitter.split_text(text):
        start = text.index(piece, end)
        end = start + len(piece)
        passages.append(Passage(start, end, piece))
    return passages


def as_many_recursive_passages(text: str, count: int) -> list[Passage]:
    """At the size that gives the nearest number of chunks, and so the same mean size."""
    mean = len(text) // count
    trials = (recursive_passages(text, size) for size in range(mean, 2 * mean, mean // 100 + 1))
    return min(trials, key=lambda passages: abs(len(passages) - count))


def semantic_passages(document: rhetra.Document, count: int, embedder: Embedder) -> list[Passage]:
    """Kamradt's method: cut where a sentence, with its two neighbours, is least like the next."""
    text, sentences = document.text, document.sentences
    windows = [sentences[max(index - 1, 0) : index + 2] for index in range(len(sentences))]
    vectors = embedder.vectors([text[window[0].start : window[-1].end] for window in windows])
    likeness = (vectors[:-1] * vectors[1:]).sum(axis=1)
    cuts = [0, *sorted(likeness.argsort()[: count - 1] + 1), len(sentences)]
    spans = [(sentences[first].start, sentences[stop - 1].end) for first, stop in pairwise(cuts)]
    return [Passage(start, end, text[start:end]) for start, end in spans]


def score(
    questions: Sequence[Question], passages: Sequence[Passage], retriever: Retriever
) -> np.ndarray:
    """[questions, 2]: recall and intersection over union, in per cent."""
    scores = retriever([q.text for q in questions], [passage.indexed for passage in passages])
    rows = []
    for question, best in zip(questions, np.argsort(-scores, kind="stable")[:, :TOP], strict=True):
        found = [passages[index] for index in best]
        shared = sum(any(p.start <= offset < p.end for p in found) for offset in question.answer)
        union = sum(p.end - p.start for p in found) + len(question.answer) - shared
        rows.append((shared / len(question.answer), shared / union))
    return 100 * np.array(rows)


def splittings(
    document: rhetra.Document, size: int, embedder: Embedder
) -> dict[str, list[Passage]]:
    ours = our_passages(document, size)
    return {
        OURS: ours,
        "Rhetra, text alone": [p._replace(indexed=document.text[p.start : p.end]) for p in ours],
        THEIRS: as_many_recursive_passages(document.text, len(ours)),
        "Semantic": semantic_passages(document, len(ours), embedder),
    }


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folder", type=Path)
    folder = arguments.parse_args().folder
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    questions, parser, embedder = read_questions(folder), rhetra.load(), Embedder()
    documents = [parser.from_file(folder / f"{name}.md") for name in questions]
    targets, results = Targets(), {}
    print("| Size | Retriever | Splitter | Mean size | Recall | IoU |\n|---|---|---|---|---|---|")
    for size in SIZES:
        split = {document.id: splittings(document, size, embedder) for document in documents}
        for kind, retriever in (("BM25", bm25_scores), ("MiniLM", embedder.scores)):
            names = list(split[documents[0].id])
            results[size, kind] = scores = {
                name: np.concatenate(
                    [score(questions[t], split[t][name], retriever) for t in split]
                )
                for name in names
            }
            for name in names:
                mean = np.mean([p.end - p.start for text in split for p in split[text][name]])
                cells = map(with_gain, scores[name].T, scores[THEIRS].T)
                print(f"| {size} | {kind} | {name} | {mean:.0f} |", " | ".join(cells), "|")
    ours, theirs = (results[800, "BM25"][name].mean(axis=0) for name in (OURS, THEIRS))
    targets.at_least("BM25 at 800: recall, points over LangChain's", ours[0] - theirs[0], 1)
    targets.at_least("BM25 at 800: IoU, times LangChain's", ours[1] / theirs[1], 1.1)
    targets.finish()


if __name__ == "__main__":
    main()
