"""Reading a corpus, in any of our formats, as training examples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from spacy import registry
from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc
from spacy.training import Example

from ..discourse import Document, Edu, Sentence, Tree
from ..discourse.offsets import trim
from ..formats import Failure, Inputs
from ..pipeline.segmenter import TAGS
from ..pipeline.storage import sentences_of, to_doc

GIVEN = ("tokens", "sentences", "edus")


def read_documents(path: str | Path) -> list[Document]:
    """Every document under `path`. Raises ValueError, naming each bad file, if any is bad."""
    if not Path(path).exists():
        raise FileNotFoundError(
            f"There is no corpus at {path}. `python -m spacy project run convert` makes the "
            "project's own, after `python -m spacy project run fetch`."
        )
    items = list(Inputs(path, raw_text=False))
    if errors := [item.error for item in items if isinstance(item, Failure)]:
        raise ValueError("\n".join(["The corpus cannot be read:", *errors]))
    return [item for item in items if isinstance(item, Document)]


def blinded(document: Document, given: Sequence[str]) -> Document:
    """The text, with only the boundaries that the pipeline is `given`."""
    edus = [Edu(edu.start, edu.end, 1.0) for edu in document.tree.edus if "edus" in given]
    sentences = tuple(Sentence(s.start, s.end) for s in document.sentences if "sentences" in given)
    return replace(document, tree=Tree(document.text, edus), sentences=sentences)


@registry.readers("spacy_c2r.Corpus.v1")
def make_corpus(path: Path, given: Sequence[str] = ()) -> Callable[[Language], Iterator[Example]]:
    """`given` may have `edus` and `sentences`, or `tokens`: tokens split at both, and no more."""
    if unknown := set(given) - set(GIVEN):
        raise ValueError(f"`given` takes {', '.join(GIVEN)}, not {min(unknown)!r}")

    def read(nlp: Language) -> Iterator[Example]:
        for document in read_documents(path):
            if document.tree.edus and not document.sentences:
                document = replace(document, sentences=guess_sentences(nlp, document.tree))
            reference = to_doc(nlp, document)
            reference.user_data[TAGS] = document.extra.get("tags", ())
            if set(given) == {"tokens"}:
                spaces = [bool(token.whitespace_) for token in reference]
                predicted = Doc(nlp.vocab, [token.text for token in reference], spaces)
            else:
                predicted = to_doc(nlp, blinded(document, given))
            yield Example(predicted, reference)

    return read


def guess_sentences(nlp: Language, tree: Tree) -> tuple[Sentence, ...]:
    """Treebanks mark no sentences, so take them from the punctuation at the ends of EDUs."""
    found = sentences_of(Sentencizer()(nlp.make_doc(tree.text)))
    starts = {sentence.start for sentence in found} & {edu.start for edu in tree.edus}
    edges = [*sorted(starts | {tree.edus[0].start}), tree.edus[-1].end]
    return tuple(Sentence(*trim(tree.text, *extent)) for extent in pairwise(edges))
