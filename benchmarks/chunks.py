"""The share of cuts that fall on GUM's paragraph breaks, which are hidden from the parser."""

from collections.abc import Sequence
from itertools import accumulate

from parses import arguments, gold_and_parsed

import spacy_c2r
from spacy_c2r.discourse import Document
from spacy_c2r.views.chunks import TOKEN

BUDGETS = (100, 200, 400)
BREAK = "\n\n"


def hide_breaks(text: str) -> str:
    return text.replace(BREAK, " ")


def breaks(text: str) -> set[int]:
    """Where the paragraphs start once the breaks are hidden."""
    return set(accumulate(len(paragraph) + 1 for paragraph in text.split(BREAK)))


def sentence_sizes(document: Document) -> dict[int, int]:
    return {s.start: len(TOKEN.findall(document.text, s.start, s.end)) for s in document.sentences}


def greedy_cuts(sizes: dict[int, int], budget: int) -> list[int]:
    cuts, used = [], 0
    for start, size in sizes.items():
        if used and used + size > budget:
            cuts.append(start)
            used = 0
        used += size
    return cuts


def count(cuts: Sequence[list[int]]) -> int:
    return sum(map(len, cuts))


def share(cuts: Sequence[list[int]], targets: Sequence[set[int]]) -> float:
    hits = sum(len(target.intersection(some)) for some, target in zip(cuts, targets, strict=True))
    return hits / count(cuts)


def main() -> None:
    pairs = gold_and_parsed(arguments(__doc__), hide_breaks)
    targets = [breaks(gold.text) for gold, _ in pairs]
    sizes = [sentence_sizes(parsed) for _, parsed in pairs]
    n_tokens = sum(sum(some.values()) for some in sizes)
    packings = [[greedy_cuts(some, size) for some in sizes] for size in range(1, max(BUDGETS) + 1)]
    print("max_tokens  cuts  mean size  on breaks  greedy: mean size  on breaks  ratio")
    for budget in BUDGETS:
        ours = [[c.start_char for c in spacy_c2r.chunk(parsed, budget)[1:]] for _, parsed in pairs]
        # Greedy packing gets the budget at which it makes as many chunks, so of the same mean size.
        _, greedy = min((abs(count(cuts) - count(ours)), cuts) for cuts in packings)
        size, greedy_size = (n_tokens / (count(cuts) + len(pairs)) for cuts in (ours, greedy))
        hits, greedy_hits = share(ours, targets), share(greedy, targets)
        print(
            f"{budget:10}{count(ours):6}{size:11.1f}{hits:11.1%}"
            f"{greedy_size:19.1f}{greedy_hits:11.1%}{hits / greedy_hits:7.2f}"
        )


if __name__ == "__main__":
    main()
