"""ROUGE F1 against GUM's human summaries, beside the lead baseline at the same length."""

import re
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from parses import arguments, gold_and_parsed
from rouge_score.rouge_scorer import RougeScorer

import spacy_c2r
from spacy_c2r.discourse import Document, Tree
from spacy_c2r.views.summary import MAX_WORDS, UnitName

METRICS = ("rouge1", "rouge2", "rougeL")
SCORER = RougeScorer(METRICS, use_stemmer=True)


def human_summaries(gum: Path, name: str) -> list[str]:
    content = (gum / "dep" / f"{name}.conllu").read_text(encoding="utf-8")
    return re.findall(r"^# meta::summary\d+ = \(human\d*\) (.+)", content, re.MULTILINE)


def rouge(texts: list[str], references: list[list[str]]) -> NDArray[np.float64]:
    """(n_documents, n_metrics), each the mean over a document's references."""
    scores = [
        np.mean([[s.fmeasure for s in SCORER.score(one, text).values()] for one in several], axis=0)
        for text, several in zip(texts, references, strict=True)
    ]
    return 100 * np.array(scores)


def ours(document: Document, unit: UnitName = "sentence") -> str:
    return " ".join(excerpt.text for excerpt in spacy_c2r.summarize(document, unit=unit))


def without_relations(document: Document) -> Document:
    return replace(document, tree=Tree(document.text, document.tree.edus))


def without_types(document: Document) -> Document:
    return replace(document, sentences=tuple(s._replace(ndp=None) for s in document.sentences))


def lead_sentences(document: Document) -> str:
    texts = [document.text[sentence.start : sentence.end] for sentence in document.sentences]
    totals = accumulate(len(text.split()) for text in texts)
    return " ".join(text for text, total in zip(texts, totals, strict=True) if total <= MAX_WORDS)


def lead_words(document: Document, like: str) -> str:
    return " ".join(document.text.split()[: len(like.split())])


def main() -> None:
    args = arguments(__doc__)
    documents = [parsed for _, parsed in gold_and_parsed(args)]
    references = [human_summaries(args.gum, document.id) for document in documents]
    summaries = [ours(document) for document in documents]
    systems = {
        "summarize": summaries,
        "summarize, EDUs": [ours(document, "edu") for document in documents],
        "without the tree": [ours(without_relations(document)) for document in documents],
        "without content types": [ours(without_types(document)) for document in documents],
        "lead, as many words": list(map(lead_words, documents, summaries, strict=False)),
        "lead, whole sentences": list(map(lead_sentences, documents)),
    }
    scores = {name: rouge(texts, references) for name, texts in systems.items()}
    print(f"{len(documents)} documents, {sum(map(len, references))} human summaries")
    print(f"{'':22}{'words':>8}", *(f"{metric:>7}" for metric in METRICS))
    for name, texts in systems.items():
        words = np.mean([len(text.split()) for text in texts])
        print(f"{name:22}{words:8.1f}", *(f"{mean:7.1f}" for mean in scores[name].mean(axis=0)))

    gains = scores["summarize"] - scores["lead, as many words"]
    resampled = np.random.default_rng(0).choice(gains, (2000, len(gains))).mean(axis=1)
    lows, highs = np.percentile(resampled, [2.5, 97.5], axis=0)
    for metric, gain, low, high in zip(METRICS, gains.mean(axis=0), lows, highs, strict=True):
        print(f"{metric} over lead: {gain:+.1f} (95% interval {low:+.1f} to {high:+.1f})")


if __name__ == "__main__":
    main()
