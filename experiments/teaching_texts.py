"""Plain texts for a teacher to label, from the openly licensed corpora of NLTK's data.

They are MASC (open for any use), and speeches and fiction in the public domain. A passage that
shares a run of words with any dev or test document of the given corpora is left out.
"""

import argparse
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import rhetra

PASSAGE_WORDS = 400
SHARED_WORDS = 8
BOOKS = ("bryant-stories", "chesterton-brown", "chesterton-thursday", "austen-persuasion")
PASSAGES_A_BOOK, PASSAGES_A_SPEECH = 25, 3
NO_SPACE = re.compile(r" (?=[,.;:!?%)\]”’]|n['’]t\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[(\[$“‘]) ", re.I)


def untagged(paragraph: str) -> str:
    """MASC's `word_TAG` tokens as running text."""
    text = " ".join(token.rpartition("_")[0] or token for token in paragraph.split())
    return re.sub(r'" (.*?) "', r'"\1"', NO_SPACE.sub("", text))


def passages(paragraphs: Iterable[str]) -> Iterator[str]:
    """Of whole paragraphs, unless one is longer than a passage."""
    text = ""
    for paragraph in filter(None, paragraphs):
        text += "\n\n"
        for sentence in re.split(r"(?<=[.?!]) ", paragraph):
            if len(text.split()) > 1.5 * PASSAGE_WORDS:
                yield text.strip()
                text = ""
            text += sentence + " "
        text = text.rstrip()
        if len(text.split()) > PASSAGE_WORDS:
            yield text.strip()
            text = ""
    if len(text.split()) > PASSAGE_WORDS / 8:
        yield text.strip()


def texts(corpora: Path) -> Iterator[str]:
    def paragraphs(path: Path, between: str = r"\n\s*\n") -> list[str]:
        text = path.read_text(encoding="utf-8", errors="ignore")
        return [" ".join(part.split()) for part in re.split(between, text)]

    for path in sorted((corpora / "masc_tagged").glob("*/*.txt")):
        if not path.name.startswith(("wsj", "tweets")):  # EDTC's source; no running text
            yield from passages(map(untagged, paragraphs(path)))
    for path in sorted((corpora / "state_union").glob("*.txt"))[-30:]:
        yield from list(passages(paragraphs(path, r"\n")))[:PASSAGES_A_SPEECH]
    for book in BOOKS:
        path = corpora / "gutenberg" / f"{book}.txt"
        yield from list(passages(paragraphs(path)))[:PASSAGES_A_BOOK]


def runs_of_words(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W_]+", text.lower())
    return {tuple(words[i : i + SHARED_WORDS]) for i in range(len(words) - SHARED_WORDS + 1)}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("nltk_data", type=Path, help="with its corpora unzipped")
    arguments.add_argument("held_out", type=Path, nargs="+", help="corpora with splits")
    arguments.add_argument("-o", "--output", type=Path, required=True, help="a .jsonl file")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    held_out = [
        runs_of_words(document.text)
        for corpus in options.held_out
        for split in ("dev", "test")
        for document in rhetra.read(corpus, split=split)
    ]
    taken = set().union(*held_out)
    found = list(dict.fromkeys(texts(options.nltk_data / "corpora")))
    kept = [text for text in found if taken.isdisjoint(runs_of_words(text))]
    documents = [rhetra.Document(id=f"text-{i}", text=text) for i, text in enumerate(kept)]
    rhetra.write(documents, options.output)
    words = sum(len(text.split()) for text in kept)
    print(f"{len(kept):,} passages of {words:,} words; {len(found) - len(kept)} left out")


if __name__ == "__main__":
    main()
