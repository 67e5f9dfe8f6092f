"""Finding each gold document's prediction."""

from collections import Counter, deque
from collections.abc import Sequence
from itertools import zip_longest

from rhetra.document import Document, Documents, each_document, name_of
from rhetra.errors import InputError
from rhetra.text.positions import unspaced_offsets, without_spaces

GoldAndPredicted = tuple[Document, Document]


def pair_documents(gold: Documents, predicted: Documents) -> list[GoldAndPredicted]:
    """In gold's order: by id where the ids match, and otherwise by text."""
    golds, predictions = list(each_document(gold)), list(each_document(predicted))
    if not golds:
        raise InputError("There are no gold documents to score against.")
    gold_ids, predicted_ids = (Counter(d.id for d in side) for side in (golds, predictions))
    shared = {id for id in gold_ids if id is not None and gold_ids[id] == predicted_ids[id] == 1}
    by_id = {document.id: document for document in predictions if document.id in shared}
    by_text: dict[str, deque[Document]] = {}
    for document in predictions:
        if document.id not in shared:
            by_text.setdefault(without_spaces(document.text), deque()).append(document)

    pairs, missing = [], []
    for document in golds:
        if document.id in shared:
            _check_same_text(document, by_id[document.id])
            pairs.append((document, by_id[document.id]))
        elif candidates := by_text.get(without_spaces(document.text)):
            pairs.append((document, candidates.popleft()))
        else:
            missing.append(document)
    extra = [document for candidates in by_text.values() for document in candidates]
    if len(missing) == len(extra) == 1:
        _check_same_text(missing[0], extra[0])
    if missing or extra:
        _check_copies("Gold has", missing, [ours for ours, _ in pairs])
        _check_copies("The predictions have", extra, [theirs for _, theirs in pairs])
        problems = []
        if missing:
            problems.append(f"no prediction for {_names(missing)}")
        if extra:
            problems.append(f"no gold document for {_names(extra)}")
        raise InputError(
            f"By id and by text, there is {' and '.join(problems)}; give the same documents on "
            "both sides (is a split missing?)."
        )
    return pairs


def _check_copies(side: str, unpaired: Sequence[Document], paired: Sequence[Document]) -> None:
    known = {without_spaces(document.text) for document in paired}
    if copies := [d for d in unpaired if without_spaces(d.text) in known]:
        raise InputError(f"{side} {_names(copies)} more than once; give each document once.")


def _names(documents: Sequence[Document]) -> str:
    more = f" and {len(documents) - 3} more" if len(documents) > 3 else ""
    return ", ".join(map(name_of, documents[:3])) + more


def _check_same_text(gold: Document, predicted: Document) -> None:
    texts = without_spaces(gold.text), without_spaces(predicted.text)
    if texts[0] == texts[1]:
        return
    characters = enumerate(zip_longest(*texts))
    position = next(index for index, (ours, theirs) in characters if ours != theirs)
    offsets = [[*unspaced_offsets(d.text), len(d.text)][position] for d in (gold, predicted)]
    ours, theirs = (
        d.text[max(0, offset - 20) : offset + 20]
        for d, offset in zip((gold, predicted), offsets, strict=True)
    )
    raise InputError(
        f"The texts of {name_of(gold)} differ in more than white space, at gold's character "
        f"{offsets[0]}: gold has {ours!r} and the prediction {theirs!r}. Parse gold's own text."
    )
