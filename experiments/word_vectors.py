"""Write a spaCy pipeline's word vectors in GloVe's format, for the words of a corpus."""

import argparse
import re
from pathlib import Path

import spacy

import rhetra
from rhetra.training.data.words import split_words


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("pipeline", help="such as en_core_web_md")
    arguments.add_argument("corpus", type=Path)
    arguments.add_argument("output", type=Path)
    options = arguments.parse_args()
    vocabulary = spacy.load(options.pipeline).vocab
    texts = [document.text for document in rhetra.read(options.corpus)]
    words = {word for text in texts for word in split_words(text)}
    lines = {}
    for word in sorted(words, key=lambda word: (not word.islower(), word)):
        if vocabulary.has_vector(word):
            values = " ".join(f"{value:.4g}" for value in vocabulary.get_vector(word))
            lines.setdefault(re.sub(r"\d", "0", word.lower()), values)
    options.output.write_text("".join(f"{k} {v}\n" for k, v in lines.items()), encoding="utf-8")


if __name__ == "__main__":
    main()
