"""Trees for tests: written out, chained or random."""

from spacy_c2r.discourse import Branch, Tree

MONONUCLEAR = ["elaboration-additional", "purpose-goal", "causal-cause", "attribution-positive"]
MULTINUCLEAR = ["joint-list", "adversative-contrast", "same-unit"]
WORDS = ["ships", "slowed", "because", "the", "tide", "turned", "and", "crews", "rested"]


def join(nuclearity, relation, *parts):
    texts, branches, starts = [], [], []
    for part in parts:
        tree = Tree.from_texts([part]) if isinstance(part, str) else part
        shift = len(texts)
        starts.append(shift)
        texts += tree.edu_texts
        branches += [
            b._replace(
                start=b.start + shift, end=b.end + shift, splits=tuple(s + shift for s in b.splits)
            )
            for b in tree.branches
        ]
    top = Branch(0, len(texts), tuple(starts[1:]), nuclearity, relation)
    return Tree.from_texts(texts, [top, *branches])


def ns(relation, nucleus, satellite):
    return join("NS", relation, nucleus, satellite)


def sn(relation, satellite, nucleus):
    return join("SN", relation, satellite, nucleus)


def nn(relation, *nuclei):
    return join("NN", relation, *nuclei)


def chain(n_edus):
    branches = [Branch(i, n_edus, (i + 1,), "NS", MONONUCLEAR[0]) for i in range(n_edus - 1)]
    return Tree.from_texts([f"Unit {i} follows." for i in range(n_edus)], branches)


def random_tree(rng, n_edus, *, binary=True, texts=None):
    texts = texts or [" ".join(rng.choices(WORDS, k=rng.randint(1, 6))) for _ in range(n_edus)]
    branches, pending = [], [(0, n_edus)]
    while pending:
        start, end = pending.pop()
        if end - start < 2:
            continue
        nuclearity = rng.choice(["NS", "SN", "NN"])
        most = 1 if binary or nuclearity != "NN" else min(3, end - start - 1)
        splits = tuple(sorted(rng.sample(range(start + 1, end), rng.randint(1, most))))
        relation = rng.choice(MULTINUCLEAR if nuclearity == "NN" else MONONUCLEAR)
        branches.append(Branch(start, end, splits, nuclearity, relation))
        pending += branches[-1].parts
    return Tree.from_texts(texts, branches)
