"""ROUGE F1 against GUM's human summaries, beside the lead and a ranking that uses the tree.

On `train`, it also fits both rankings and prints their weights.
"""

import re
from itertools import accumulate
from math import log1p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from parses import arguments, gain, gold_and_parsed
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from spacy_c2r.discourse import Document
from spacy_c2r.views.clauses import Clauses
from spacy_c2r.views.salience import salience, satellite_depths, word_features
from spacy_c2r.views.summary import MAX_WORDS, Salience, UnitName, summary

METRICS = ("rouge1", "rouge2", "rougeL")
SCORER = RougeScorer(METRICS, use_stemmer=True)
WITH_TREE = (0.24, 0.77, -0.18, 0.53, 0.67, -1.27, 0.65, 0.63, 0.3, -0.49, -0.9)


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


def features_with_tree(clauses: Clauses) -> dict[str, tuple[float, ...]]:
    """The last is a word's least depth in satellites, the best of the tree's features on dev."""
    depths, least = satellite_depths(clauses.document.tree), {}
    for index in sorted(range(len(depths)), key=depths.__getitem__, reverse=True):
        least.update(dict.fromkeys(clauses.words[index], log1p(depths[index])))
    return {word: (*row, least[word]) for word, row in word_features(clauses).items()}


def salience_with_tree(clauses: Clauses) -> dict[str, float]:
    rows = features_with_tree(clauses)
    return {word: 1 / (1 + np.exp(-np.dot(WITH_TREE, row))) for word, row in rows.items()}


def ours(document: Document, unit: UnitName = "sentence", rate: Salience = salience) -> str:
    return " ".join(excerpt.text for excerpt in summary(document, MAX_WORDS, unit, rate))


def lead_sentences(document: Document) -> str:
    texts = [document.text[sentence.start : sentence.end] for sentence in document.sentences]
    totals = accumulate(len(text.split()) for text in texts)
    return " ".join(text for text, total in zip(texts, totals, strict=True) if total <= MAX_WORDS)


def lead_words(document: Document, like: str) -> str:
    return " ".join(document.text.split()[: len(like.split())])


def fit(documents: list[Document], references: list[list[str]]) -> None:
    """Logistic regression, by Newton's method, of whether a word is in the human summary."""
    tokenize = DefaultTokenizer(use_stemmer=True).tokenize
    words = [features_with_tree(Clauses(document)) for document in documents]
    stems = {word: set(tokenize(word)) for word in set().union(*words)}
    summaries = [set(tokenize(several[0])) for several in references]
    features = np.array([row for text in words for row in text.values()], dtype=float)
    is_used = np.array([
        bool(stems[word]) and stems[word] <= used
        for text, used in zip(words, summaries, strict=True)
        for word in text
    ])  # fmt: skip
    for name, inputs in (("WEIGHTS", features[:, :-1]), ("WITH_TREE", features)):
        weights = np.zeros(inputs.shape[1])
        for _ in range(10):
            predicted = 1 / (1 + np.exp(-inputs @ weights))
            curvature = inputs.T * (predicted * (1 - predicted)) @ inputs
            weights -= np.linalg.solve(curvature, inputs.T @ (predicted - is_used))
        print(name, weights.round(2).tolist())


def main() -> None:
    args = arguments(__doc__)
    gold, documents = map(list, zip(*gold_and_parsed(args), strict=True))
    references = [human_summaries(args.gum, document.id) for document in gold]
    if args.split == "train":
        fit(documents, references)
    summaries = [ours(document) for document in documents]
    systems = {
        "summarize": summaries,
        "summarize, EDUs": [ours(document, "edu") for document in documents],
        "with the tree": [ours(document, rate=salience_with_tree) for document in documents],
        "lead, as many words": list(map(lead_words, documents, summaries, strict=True)),
        "lead, whole sentences": list(map(lead_sentences, documents)),
    }
    scores = {name: rouge(texts, references) for name, texts in systems.items()}
    print(f"{len(documents)} documents, {sum(map(len, references))} human summaries")
    print(f"{'':22}{'words':>8}", *(f"{metric:>7}" for metric in METRICS))
    for name, texts in systems.items():
        words = np.mean([len(text.split()) for text in texts])
        print(f"{name:22}{words:8.1f}", *(f"{mean:7.1f}" for mean in scores[name].mean(axis=0)))
    for name in ("with the tree", "lead, as many words"):
        for column, metric in enumerate(METRICS):
            difference = gain(scores["summarize"][:, column], scores[name][:, column])
            print(f"{metric} over {name}: {difference}")


if __name__ == "__main__":
    main()
