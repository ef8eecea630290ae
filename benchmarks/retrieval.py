"""Scores a set of chunks by the answers that an embedding model retrieves from them."""

import csv
import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
Ranges = Sequence[tuple[int, int]]


class Question(NamedTuple):
    text: str
    corpus: str
    answer: set[int]  # character offsets


def read_questions(folder: Path) -> list[Question]:
    with (folder / "questions_df.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    return [
        Question(
            row["question"],
            row["corpus_id"],
            {
                offset
                for part in json.loads(row["references"])
                for offset in range(part["start_index"], part["end_index"])
            },
        )
        for row in rows
    ]


class Embedder:
    """Mean-pooled unit vectors of whole texts, kept by text in the file `store`."""

    def __init__(self, store: Path | None = None):
        self.tokenizer = AutoTokenizer.from_pretrained(EMBEDDER).backend_tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.model = AutoModel.from_pretrained(EMBEDDER, dtype=torch.bfloat16).eval()
        self.store = store
        self.vectors = load_file(store) if store and store.exists() else {}
        self.length = cache(self._length)

    def _length(self, text: str) -> int:
        return len(self.tokenizer.encode(text, add_special_tokens=False))

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> torch.Tensor:
        keys = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in self.vectors}
        ids = {key: self.tokenizer.encode(text).ids for key, text in new.items()}
        for batch in batched(sorted(ids, key=lambda key: len(ids[key])), 8, strict=False):
            width = len(ids[batch[-1]])
            padded = torch.tensor([ids[key] + [0] * (width - len(ids[key])) for key in batch])
            mask = padded != 0
            states = self.model(padded, attention_mask=mask).last_hidden_state.float()
            for key, total in zip(batch, (states * mask[..., None]).sum(dim=1), strict=True):
                self.vectors[key] = total / total.norm()
        if new and self.store:
            save_file({key: vector.clone() for key, vector in self.vectors.items()}, self.store)
        return torch.stack([self.vectors[key] for key in keys])


def recalls(
    embed: Embedder,
    texts: Mapping[str, str],
    chunks: Mapping[str, Ranges],
    questions: Sequence[Question],
    budgets: Sequence[int],
) -> np.ndarray:
    """The share of each answer within each budget of retrieved tokens, as (n_questions, n_budgets).

    All corpora are in one index, and the chunk that crosses a budget is cut at it.
    """
    index = [(name, start, end) for name, ranges in chunks.items() for start, end in ranges]
    passages = [texts[name][start:end] for name, start, end in index]
    scores = embed([question.text for question in questions]) @ embed(passages).T
    shares = np.zeros((len(questions), len(budgets)))
    for row, ranking in enumerate(scores.argsort(descending=True, stable=True).tolist()):
        _, corpus, answer = questions[row]
        for column, left in enumerate(budgets):
            found: set[int] = set()
            for place in ranking:
                if left <= 0:
                    break
                name, start, end = index[place]
                size = embed.length(passages[place])
                if size > left and name == corpus:
                    tokens = embed.tokenizer.encode(passages[place], add_special_tokens=False)
                    end = start + tokens.offsets[left - 1][1]
                if name == corpus:
                    found |= answer.intersection(range(start, end))
                left -= size
            shares[row, column] = len(found) / len(answer)
    return shares
