"""Retrieval from our chunks, against LangChain's recursive splitter and ours without the tree."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from langchain_text_splitters import RecursiveCharacterTextSplitter
from parses import gain, parsed
from retrieval import Embedder, Ranges, read_questions, recalls

import spacy_c2r
from spacy_c2r.discourse import Branch, Document, Tree

RETRIEVED = (700, 100, 400)
Length = Callable[[str], int]


def ours(document: Document, budget: int, length: Length) -> Ranges:
    return [chunk[:2] for chunk in spacy_c2r.chunk(document, budget, length=length)]


def without_tree(document: Document, budget: int, length: Length) -> Ranges:
    """The parser's tree gives way to a list of blocks, each a list of its EDUs."""
    edus, opening = document.tree.edus, {block.start for block in document.blocks}
    edges = [0, *(index for index, edu in enumerate(edus) if index and edu.start in opening)]
    edges.append(len(edus))
    lists = [edges, *(range(start, end + 1) for start, end in pairwise(edges))]
    branches = [Branch(at[0], at[-1], tuple(at[1:-1]), "NN", "list") for at in lists if len(at) > 2]
    return ours(replace(document, tree=Tree(document.text, edus, branches)), budget, length)


def langchain(document: Document, budget: int, length: Length) -> Ranges:
    splitter = RecursiveCharacterTextSplitter(
        chunk_size=budget, chunk_overlap=0, length_function=length
    )
    ranges, end = [], 0
    for text in splitter.split_text(document.text):
        start = document.text.index(text, end)
        ranges.append((start, end := start + len(text)))
    return ranges


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a pipeline's name or folder")
    parser.add_argument("data", type=Path, help="a folder with corpora/ and questions_df.csv")
    parser.add_argument("--records", type=Path, help="a .jsonl file to keep the parses in")
    parser.add_argument("--vectors", type=Path, help="a file to keep the embeddings in")
    parser.add_argument("--max-tokens", type=int, nargs="+", default=[200, 100, 400])
    args = parser.parse_args()
    texts = {path.stem: path.read_text("utf-8") for path in sorted(args.data.glob("corpora/*.md"))}
    questions = read_questions(args.data)
    documents = dict(zip(texts, parsed(args, texts.values()), strict=True))
    embed = Embedder(args.vectors)

    print(f"{len(questions)} questions")
    for budget in args.max_tokens:
        splitters = (ours, langchain, without_tree) if budget == 200 else (ours, langchain)
        scores = {}
        for splitter in splitters:
            chunks = {name: splitter(one, budget, embed.length) for name, one in documents.items()}
            sizes = [embed.length(texts[name][a:b]) for name in texts for a, b in chunks[name]]
            scores[splitter] = score = 100 * recalls(embed, texts, chunks, questions, RETRIEVED)
            print(f"max_tokens {budget}, {splitter.__name__}: mean size {np.mean(sizes):.0f}")
            for tokens, own, best in zip(RETRIEVED, score.T, scores[ours].T, strict=True):
                lead = "" if splitter is ours else f", ours {gain(best, own)}"
                print(f"  recall in {tokens} tokens {own.mean():.1f}{lead}", flush=True)


if __name__ == "__main__":
    main()
