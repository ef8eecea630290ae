"""Summarise a text file: python examples/summarize.py examples/harbour.txt"""

import sys
from pathlib import Path

import spacy

import spacy_c2r


def main(path: str, model: str = "en_c2rnet_fast") -> None:
    nlp = spacy.load(model)
    doc = nlp(Path(path).read_text(encoding="utf-8"))
    for sentence in spacy_c2r.summarize(doc, max_words=50):
        print(f"[{sentence._.ndp}] {sentence.text}")


if __name__ == "__main__":
    main(*sys.argv[1:])
