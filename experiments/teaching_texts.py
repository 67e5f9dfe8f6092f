"""Plain texts for teachers to label, from openly licensed sources of many kinds.

A passage that shares a run of words with any text that is scored on is left out.
"""

import argparse
import bz2
import random
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

import mwparserfromhell

import rhetra

PASSAGE_WORDS = (120, 400, 700, 900, 1100)
SHORTEST = 50
SHARED_WORDS = 8
BOOKS = (
    "austen-emma", "austen-persuasion", "bryant-stories", "burgess-busterbrown", "carroll-alice",
    "chesterton-ball", "chesterton-brown", "chesterton-thursday", "edgeworth-parents",
)  # fmt: skip
LICENCES = ("Apache-2.0", "GFDL-1.3", "GPL-3", "LGPL-2.1", "MPL-2.0")
WORDS_A_BOOK, WORDS_A_SPEECH, WORDS_A_MANUAL = 45_000, 4_000, 60_000
NO_SPACE = re.compile(r" (?=[,.;:!?%)\]”’]|n['’]t\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[(\[$“‘]) ", re.I)
WIKI_CLUTTER = re.compile(
    r"<ref[^>]*/>|<ref.*?</ref>|\{\|.*?\|\}|\[\[(?:File|Image|Category):[^\n]*", re.S
)
WIKI_ENDING = re.compile(r"==\s*(?:See also|References|Notes|External links)")


def passages(paragraphs: Iterable[str], most_words: float = float("inf")) -> Iterator[str]:
    """Of several lengths, and of whole paragraphs unless one is longer than a passage."""
    paragraphs = list(filter(None, paragraphs))
    rng = random.Random("".join(paragraphs[:3]))
    text, words, wanted = "", 0, rng.choice(PASSAGE_WORDS)
    for paragraph in paragraphs:
        sentences = re.split(r"(?<=[.?!]) ", paragraph)
        for number, sentence in enumerate(sentences, 1):
            is_last = number == len(sentences)
            text += sentence + ("\n\n" if is_last else " ")
            words += len(sentence.split())
            if words > (wanted if is_last and len(sentence.split()) > 6 else 1.3 * wanted):
                yield text.strip()
                most_words -= words
                if most_words <= 0:
                    return
                text, words, wanted = "", 0, rng.choice(PASSAGE_WORDS)
    if words > SHORTEST:
        yield text.strip()


def paragraphs_of(path: Path, between: str = r"\n\s*\n") -> list[str]:
    text = path.read_text(encoding="utf-8", errors="ignore")
    return [" ".join(part.split()) for part in re.split(between, text)]


def untagged(paragraph: str) -> str:
    """MASC's `word_TAG` tokens as running text."""
    text = " ".join(token.rpartition("_")[0] or token for token in paragraph.split())
    return re.sub(r'" (.*?) "', r'"\1"', NO_SPACE.sub("", text))


def nltk_texts(corpora: Path) -> Iterator[str]:
    """MASC, telephone calls, speeches and fiction."""
    for path in sorted((corpora / "masc_tagged").glob("*/*.txt")):
        if not path.name.startswith(("wsj", "tweets")):  # EDTC's source; no running text
            yield from passages(map(untagged, paragraphs_of(path)))
    for call in (corpora / "switchboard/transcript").read_text(encoding="utf-8").split("\n\n"):
        yield from passages(turn.partition(": ")[2].strip() for turn in call.splitlines())
    speeches = sorted(corpora.glob("state_union/*.txt")) + sorted(
        corpora.glob("inaugural/[12][90]*")
    )
    for path in speeches:
        yield from passages(paragraphs_of(path, r"\n"), WORDS_A_SPEECH)
    for book in BOOKS:
        yield from passages(paragraphs_of(corpora / "gutenberg" / f"{book}.txt"), WORDS_A_BOOK)


def wikipedia_texts(dump: Path) -> Iterator[str]:
    with bz2.open(dump) as stream:
        pages = ElementTree.parse(stream).findall("{*}page")
    for page in pages:
        article = WIKI_ENDING.split(page.findtext("{*}revision/{*}text", ""))[0]
        text = mwparserfromhell.parse(WIKI_CLUTTER.sub("", article)).strip_code()
        text = re.sub(r" \([ ,;]*\)|'{2,}", "", text)  # what templates leave behind
        lines = (" ".join(line.split()) for line in text.splitlines())
        yield from passages([page.findtext("{*}title", ""), *lines])


def manual_texts(folder: Path) -> Iterator[str]:
    """From HTML pages taken at random, as Markdown without code and tables."""
    pages = sorted(folder.glob("*.html"))
    random.Random(0).shuffle(pages)
    left = WORDS_A_MANUAL
    for page in rhetra.Corpus(pages, on_error="skip"):
        blocks = re.sub(r"```.*?```", "", page.text, flags=re.S).split("\n\n")
        for text in passages(block.strip() for block in blocks if "|" not in block):
            if len(text.split()) > 14 * text.count("\n\n"):  # not a table of contents
                yield text
                left -= len(text.split())
        if left <= 0:
            return


def runs_of_words(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W_]+", text.lower())
    return {tuple(words[i : i + SHARED_WORDS]) for i in range(len(words) - SHARED_WORDS + 1)}


def scored_texts(data: Path) -> Iterator[rhetra.Document]:
    for corpus in ("gum", "edtc"):
        for split in ("dev", "test"):
            yield from rhetra.read(data / corpus, split=split)
    for treebank in ("umuc", "oll"):
        yield from rhetra.Corpus(data / "treebanks" / treebank, on_error="skip")
    yield from rhetra.Corpus(sorted(data.glob("retrieval/*.md")))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="with gum, edtc, treebanks and retrieval")
    arguments.add_argument("nltk_data", type=Path, help="with its corpora unzipped")
    arguments.add_argument("--wikipedia", type=Path, help="a small dump of articles, .xml.bz2")
    arguments.add_argument("--licences", type=Path, help="Debian's common-licenses")
    arguments.add_argument(
        "--manuals", type=Path, nargs="+", default=[], help="folders of HTML pages"
    )
    arguments.add_argument("--share", type=float, default=1, help="of NLTK's passages to keep")
    arguments.add_argument("-o", "--output", type=Path, required=True, help="a .jsonl file")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    taken = set().union(*(runs_of_words(document.text) for document in scored_texts(options.data)))
    rng = random.Random(0)
    of_nltk = nltk_texts(options.nltk_data / "corpora")
    sources = {"NLTK": (text for text in of_nltk if rng.random() < options.share)}
    sources |= {str(folder): manual_texts(folder) for folder in options.manuals}
    if options.wikipedia:
        sources["Wikipedia"] = wikipedia_texts(options.wikipedia)
    if options.licences:
        sources |= {name: passages(paragraphs_of(options.licences / name)) for name in LICENCES}
    kept = []
    for name, texts in sources.items():
        found = list(dict.fromkeys(texts))
        own = [text for text in found if taken.isdisjoint(runs_of_words(text))]
        words = sum(len(text.split()) for text in own)
        print(f"{name}: {len(own):,} passages of {words:,} words; {len(found) - len(own)} left out")
        kept += own
    documents = [rhetra.Document(id=f"text-{i}", text=text) for i, text in enumerate(kept)]
    rhetra.write(documents, options.output)


if __name__ == "__main__":
    main()
