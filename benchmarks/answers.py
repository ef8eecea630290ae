"""Precision and recall of statements, causes and main events, all from raw text."""

import argparse
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import causal_corpora
import numpy as np
from causal_corpora import Range
from parses import gain, gold_and_parsed, parsed, parser

from spacy_c2r.discourse import Document, Tree
from spacy_c2r.discourse.parseval import Counts
from spacy_c2r.training import gum, news_discourse
from spacy_c2r.views.causes import causes
from spacy_c2r.views.clauses import Clauses
from spacy_c2r.views.furniture import story_sentences
from spacy_c2r.views.main_event import main_events
from spacy_c2r.views.statements import statements

CONFIDENT = 0.8


class Pair(NamedTuple):
    sides: tuple[Range, Range]
    confidence: float = 1.0
    denied: bool = False


def shared(one: Range, other: Range) -> float:
    """The overlap, as a share of the longer range."""
    overlap = min(one[1], other[1]) - max(one[0], other[0])
    return overlap / max(one[1] - one[0], other[1] - other[0])


def matches(found: Sequence[Pair], gold: Sequence[Pair], least: float) -> list[Pair | None]:
    """For each row, the gold one whose two sides both overlap its own. None is matched twice."""
    result: list[Pair | None] = [None] * len(found)
    overlaps = [
        (min(map(shared, row.sides, expected.sides, strict=True)), index, place)
        for index, row in enumerate(found)
        for place, expected in enumerate(gold)
    ]
    taken = set()
    for _, index, place in sorted((o for o in overlaps if o[0] >= least), reverse=True):
        if result[index] is None and place not in taken:
            result[index] = gold[place]
            taken.add(place)
    return result


def report(name: str, documents: list[tuple[list[Pair], list[Pair]]]) -> None:
    """`documents` has the rows found in each and its gold ones."""
    n_gold = sum(len(gold) for _, gold in documents)
    for criterion, least in (("any overlap", 1e-9), ("half", 0.5)):
        judged = [
            (row, match)
            for found, gold in documents
            for row, match in zip(found, matches(found, gold, least), strict=True)
        ]
        every, sure = (
            Counts(sum(match is not None for _, match in rows), len(rows), n_gold)
            for rows in (judged, [pair for pair in judged if pair[0].confidence >= CONFIDENT])
        )
        print(
            f"{name:28}{criterion:12} P {every.precision:.1%}  R {every.recall:.1%}  "
            f"F1 {every.f1:.1%}  at {CONFIDENT}: P {sure.precision:.1%} "
            f"({sure.correct}/{sure.predicted})  R {sure.recall:.1%}  of {n_gold}"
        )


def nodes(tree: Tree, wanted: Callable[[str], bool]) -> list[Pair]:
    """Bare nodes as (satellite, nucleus), but with the cause first in a `causal-result`."""
    pairs = []
    for node in tree.nodes:
        if wanted(relation := str(node.relation)) and node.nuclearity != "NN":
            one, other = ((child.start_char, child.end_char) for child in node.children)
            is_first = (node.nuclearity == "SN") != (relation == "causal-result")
            sides = (one, other) if is_first else (other, one)
            pairs.append(Pair(sides, node.confidence or 0.0, relation.endswith("negative")))
    return pairs


def score_statements(args: argparse.Namespace) -> None:
    def attributions(document: Document) -> list[Pair]:
        return nodes(document.tree, lambda relation: relation.startswith("attribution"))

    gold, documents = zip(*gold_and_parsed(args), strict=True)
    expected = list(map(attributions, gold))
    ours = [
        [Pair((row.source[:2], row.content[:2]), row.confidence, row.denied) for row in rows]
        for rows in map(statements, documents)
    ]
    for name, found in (("statements", ours), ("bare nodes", list(map(attributions, documents)))):
        report(name, list(zip(found, expected, strict=True)))
        flags = [
            (row.denied, match.denied)
            for rows, gold_rows in zip(found, expected, strict=True)
            for row, match in zip(rows, matches(rows, gold_rows, 0.5), strict=True)
            if match
        ]
        both, marked, negative = sum(map(all, flags)), *map(sum, zip(*flags, strict=True))
        print(f"  denied: {both} of {marked} marked are among the {negative} negative nodes found")


def score_causes(args: argparse.Namespace) -> None:
    corpora = causal_corpora.read(args.causal, args.split)
    texts = [text for corpus in corpora.values() for text in corpus]
    documents = parsed(args, (text.text for text in texts))
    ours, bare = {}, {}
    for text, document in zip(texts, documents, strict=True):
        gold = list(map(Pair, text.pairs))
        rows = [Pair((row.cause[:2], row.effect[:2]), row.confidence) for row in causes(document)]
        ours[text.id] = rows, gold
        bare[text.id] = nodes(document.tree, lambda relation: relation.startswith("causal")), gold
    for name, corpus in corpora.items():
        report(f"causes, {name}", [ours[text.id] for text in corpus])
    report("causes, both", list(ours.values()))
    report("bare nodes, both", list(bare.values()))


def first_of_story(document: Document, body: int) -> Range:
    clauses = Clauses(document)
    ranges = [clauses.offsets(*extent) for extent in story_sentences(clauses)]
    return next((one for one in ranges if one[1] > body), ranges[0])


def read_news(args: argparse.Namespace) -> tuple[Path, list[Document], list[Document]]:
    archive = news_discourse.files(args.news)[gum.SPLITS.index(args.split)]
    gold = list(news_discourse.read_archive(archive))
    return archive, gold, parsed(args, (document.text for document in gold))


def speech_tags(path: Path) -> dict[str, list[bool]]:
    """For each article of NewsDiscourse, which sentences have its `Speech` tag."""
    tags = {}
    with ZipFile(path) as archive:
        for name in archive.namelist():
            if name.endswith(".ann") and not name.startswith("__MACOSX"):
                stem = name.removesuffix(".ann")
                tagged = re.findall(r"\tSpeech .*\t *(S\d+)", archive.read(name).decode())
                keys = re.findall(r"(?m)^(H|S\d+) +\S", archive.read(f"{stem}.txt").decode())
                tags[stem.partition("/")[2]] = [key in tagged for key in keys]
    return tags


def score_speech(args: argparse.Namespace) -> None:
    """Recall only, since the tag is missing from much indirect speech."""
    archive, gold, documents = read_news(args)
    tags, found = speech_tags(archive), []
    for article, document in zip(gold, documents, strict=True):
        sides = [side[:2] for row in statements(document) for side in row[:2]]
        found += [
            any(shared(sentence[:2], side) > 0 for side in sides)
            for sentence, is_speech in zip(article.sentences, tags[article.id], strict=True)
            if is_speech
        ]
    print(f"sentences of speech that a statement touches: {np.mean(found):.1%} of {len(found)}")


def score_main_events(args: argparse.Namespace) -> None:
    _, gold, documents = read_news(args)
    rows = [main_events(document)[0] for document in documents]
    bodies = [next(s.start for s in document.sentences if s.ndp) for document in gold]

    def are_right(ranges: Iterable[Range]) -> np.ndarray:
        """A sentence counts as the gold sentence that it overlaps most."""
        return np.array([
            max(document.sentences, key=lambda s: min(end, s.end) - max(start, s.start)).ndp
            == "main_event"
            for document, (start, end) in zip(gold, ranges, strict=True)
        ])  # fmt: skip

    ours = are_right(row.main_event[:2] for row in rows)
    sure = ours[[row.confidence >= CONFIDENT for row in rows]]
    print(f"main event: {ours.mean():.1%} of {len(ours)} articles", end="; ")
    print(f"at {CONFIDENT}: {sure.mean():.1%} of {len(sure)}")
    baselines = {
        "first sentence after the headline": [(body, body + 1) for body in bodies],
        "the same, past captions and credits": list(
            map(first_of_story, documents, bodies, strict=True)
        ),
    }
    for name, ranges in baselines.items():
        first = are_right(ranges)
        print(f"{name}: {first.mean():.1%}; gain {gain(100 * ours, 100 * first)}")


def main() -> None:
    scorers = {
        "statements": score_statements,
        "speech": score_speech,
        "causes": score_causes,
        "main-event": score_main_events,
    }
    arguments = parser(__doc__)
    arguments.add_argument("kinds", nargs="*", choices=scorers, help="default: all")
    arguments.add_argument("--news", type=Path, default=Path("assets/news_discourse"))
    arguments.add_argument("--causal", type=Path, default=Path("assets/causal"))
    args = arguments.parse_args()
    for kind in args.kinds or scorers:
        scorers[kind](args)


if __name__ == "__main__":
    main()
