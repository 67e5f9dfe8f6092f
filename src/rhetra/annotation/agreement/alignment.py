"""Finding each annotator's version of one text."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from rhetra.document import Document, name_of
from rhetra.errors import InputError
from rhetra.text.positions import unspaced_offsets, without_spaces

Versions = dict[str, Document]
"""One text, as each annotator who has it annotated it."""


def align(annotations: Mapping[str, Sequence[Document]]) -> list[Versions]:
    """By text, white space apart; ids decide between documents that have the same text."""
    texts: list[Versions] = []
    by_text: dict[str, list[Versions]] = defaultdict(list)
    by_id: dict[str | None, list[Versions]] = defaultdict(list)
    for name, documents in annotations.items():
        renamed, new = [], []
        for document in documents:
            named = (
                v for v in by_text[without_spaces(document.text)] if first_of(v).id == document.id
            )
            if versions := next((v for v in named if name not in v), None):
                versions[name] = document
            else:
                renamed.append(document)
        for document in renamed:
            if versions := next(
                (v for v in by_text[without_spaces(document.text)] if name not in v), None
            ):
                versions[name] = document
            else:
                new.append(document)
        for document in new:
            namesake = next((v for v in by_id[document.id] if name not in v), None)
            if namesake and document.id is not None:
                raise different_texts(*next(iter(namesake.items())), name, document)
            texts.append({name: document})
            by_text[without_spaces(document.text)].append(texts[-1])
            by_id[document.id].append(texts[-1])
    return texts


def first_of(versions: Versions) -> Document:
    """The first annotator's version."""
    return next(iter(versions.values()))


def different_texts(name: str, document: Document, other_name: str, other: Document) -> InputError:
    """The error that quotes both texts where they first differ."""
    ours, theirs = without_spaces(document.text), without_spaces(other.text)
    shorter = min(len(ours), len(theirs))
    position = next((at for at in range(shorter) if ours[at] != theirs[at]), shorter)

    def around(text: str) -> str:
        offset = [*unspaced_offsets(text), len(text)][position]
        return text[max(0, offset - 20) : offset + 20]

    return InputError(
        f"The texts of {name_of(document)} differ in more than white space: {name} has "
        f"{around(document.text)!r} and {other_name} has {around(other.text)!r}. Make them the "
        "same."
    )


def check_same_sentences(versions: Versions) -> None:
    """Links are sentence numbers, so they can be compared only over the same sentences."""
    (name, document), *others = versions.items()
    for other_name, other in others:
        pairs = zip(document.sentences or (), other.sentences or (), strict=False)
        for index, (ours, theirs) in enumerate(pairs):
            if without_spaces(ours.text) != without_spaces(theirs.text):
                raise InputError(
                    f"Sentence {index} of {name_of(document)} ends with {ours.text[-30:]!r} for "
                    f"{name}, but with {theirs.text[-30:]!r} for {other_name}. Give all the same "
                    "sentences; `rhetra parse --keep-units` keeps a file's own."
                )
