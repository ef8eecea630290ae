"""The `rst_parser` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..discourse import Branch, Sentence, Tree
from ..discourse.parseval import roles
from ..discourse.relations import UNKNOWN_RELATION
from ..discourse.transforms import binarize
from ..networks.decoding import Decision
from ..networks.oracle import NO_LABEL, NUCLEARITY_ONLY, GoldNode
from ..networks.parser import PartlyParsed
from ..networks.units import Units
from . import storage
from .base import HeadPipe
from .inputs import gold_sentences, make_units, require_sentences
from .profiler import NdpProfiler
from .words import Words


class RstParser(HeadPipe):
    """Builds the tree over a Doc's EDUs. A label is a nuclearity and a relation: `SN:purpose`."""

    @property
    def relations(self) -> set[tuple[str, bool]]:
        """Each relation that the parser can give, and whether it is multinuclear."""
        return {(label[3:], label[:2] == "NN") for label in self.labels}

    def set_epoch(self, epoch: int) -> None:
        """Thaw the content branch and start the dynamic oracle when their epochs come."""
        self.head.network.set_epoch(epoch)

    def units(self, doc: Doc, words: Words) -> Units:
        tree = storage.read(doc).tree
        if not tree.edus:
            raise ValueError(
                f"`{self.name}` needs EDUs. Enable `edu_segmenter` before it, or set `doc._.edus`."
            )
        units = self._units(doc, words, tree, require_sentences(doc, self.name))
        if not doc.user_data.get(storage.KEEP_NODES):
            return units
        return PartlyParsed(**vars(units), subtrees=[(root.start, root.end) for root in tree.roots])

    def decoding(self) -> dict[str, Any]:
        numbers: dict[tuple[str, str], int] = {}
        parts = (roles(*label.split(":", 1)) for label in self.labels)
        return {"roles": [[numbers.setdefault(r, len(numbers)) for r in pair] for pair in parts]}

    def annotate(self, doc: Doc, prediction: Sequence[Decision] | None) -> None:
        tree, decisions = storage.read_or_discard(doc).tree, prediction or ()
        # A node is right only if the EDU boundaries at its edges are.
        edges = [1.0 if edu.confidence is None else edu.confidence for edu in tree.edus] + [1.0]
        confidences = self.confidences([decision.probability for decision in decisions])
        labels = self.labels
        branches = list(tree.branches) if doc.user_data.get(storage.KEEP_NODES) else []
        for (start, split, end, label, _), confidence in zip(decisions, confidences, strict=True):
            nuclearity, relation = labels[label].split(":", 1)
            confidence = round(confidence * edges[start] * edges[end], 3)
            branches.append(Branch(start, end, (split,), nuclearity, relation, confidence))
        storage.set_tree(doc, Tree(tree.text, tree.edus, branches), is_parsed=True)

    def training_pair(self, example: Example, words: Words) -> tuple[Units, list[GoldNode]] | None:
        tree = storage.read(example.reference).tree
        if not tree.branches:
            return None
        numbers = {label: number for number, label in enumerate(self.labels)}
        numbers |= {f"{n}:{UNKNOWN_RELATION}": code for n, code in NUCLEARITY_ONLY.items()}
        branches = binarize(tree).branches
        if unknown := set(map(_label, branches)) - set(numbers):
            raise ValueError(
                f"`{self.name}` has no label {min(unknown)!r}. To learn new labels, initialise it "
                "again on the whole corpus, with `start_from` to keep what it knows."
            )
        nodes = [GoldNode(b.start, b.splits[0], b.end, numbers[_label(b)]) for b in branches]
        # A forest teaches that its trees stay apart, but no relation between them.
        roots, end = tree.roots, len(tree.edus)
        nodes = [GoldNode(root.start, root.end, end, NO_LABEL) for root in roots[:-1]] + nodes
        sentences = gold_sentences(example.reference)
        return self._units(example.predicted, words, tree, sentences), nodes

    def read_corpus(self, references: Iterable[Doc], nlp: Language) -> dict[str, Any]:
        branches = (b for doc in references for b in storage.read(doc).tree.branches)
        labels = set(map(_label, branches))
        self.cfg["labels"] = sorted(label for label in labels if label[3:] != UNKNOWN_RELATION)
        if not self.labels:
            raise ValueError(
                f"No training document has an RST tree, so `{self.name}` cannot learn. Give it a "
                "treebank, such as GUM from `spacy project run convert`."
            )
        dimensions: dict[str, Any] = {"n_labels": len(self.labels), "profiler": None}
        if len(labels) > len(self.labels):
            dimensions["nuclearities"] = [NUCLEARITY_ONLY[label[:2]] for label in self.labels]
        if self.head.settings["content"]:
            profiler = self._profiler(nlp)
            dimensions["profiler"] = profiler.head.settings | profiler.head.dimensions
            self.cfg["content_encoder"] = profiler.cfg["encoder"]
        return dimensions

    def after_build(self, nlp: Language) -> None:
        if content := self.head.network.content:
            content.copy_weights(self._profiler(nlp).head.network)

    def _units(self, doc: Doc, words: Words, tree: Tree, sentences: Sequence[Sentence]) -> Units:
        breaks = self.breaks(words, sentences)
        units = make_units(self.vectors(doc, words), words, breaks, tree.edus)
        if self.head.network.content:
            units.content_vectors = self.vectors(doc, words, "content_encoder")
        return units

    def _profiler(self, nlp: Language) -> NdpProfiler:
        for _, component in nlp.components:
            if isinstance(component, NdpProfiler) and component.head.network is not None:
                return component
        raise ValueError(
            f"The content branch of `{self.name}` starts from a trained `ndp_profiler`, and the "
            "pipeline has none. Run `spacy project run profiler` and source it, or set the "
            "parser's `content` to null."
        )


def _label(branch: Branch) -> str:
    return f"{branch.nuclearity}:{branch.relation}"


@Language.factory(
    "rst_parser",
    requires=["doc._.trf_data", "doc._.edus", "doc.sents"],
    assigns=["doc._.rst"],
    default_config={
        "model": {
            "@architectures": "spacy_c2r.Parser.v2",
            "pooling": {"@layers": "spacy_c2r.EdgePooling.v2"},
            "context": {"@layers": "spacy_c2r.BreakContext.v2"},
            "splitter": {"@layers": "spacy_c2r.TableSplitter.v1"},
        },
        "scorer": {"@scorers": "spacy_c2r.rst_scorer.v1"},
    },
    default_score_weights={
        "rst_span": 0.0,
        "rst_nuclearity": 0.0,
        "rst_relation": 0.0,
        "rst_full": 1.0,
    },
)
def make_rst_parser(nlp: Language, name: str, model: Model, scorer: Callable | None) -> RstParser:
    return RstParser(nlp.vocab, model, name, scorer)
