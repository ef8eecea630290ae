"""Reading a corpus, in any of our formats, as training examples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from spacy import registry
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..discourse import Document, Edu, Sentence, Tree
from ..formats import Failure, Inputs
from ..pipeline.segmenter import TAGS
from ..pipeline.storage import to_doc
from ..views.sentences import guess_sentences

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


def make_example(nlp: Language, document: Document, given: Sequence[str]) -> Example:
    if not document.sentences:
        document = replace(document, sentences=guess_sentences(document))
    reference = to_doc(nlp, document)
    reference.user_data[TAGS] = document.extra.get("tags", ())
    if set(given) != {"tokens"}:
        return Example(to_doc(nlp, blinded(document, given)), reference)
    spaces = [bool(token.whitespace_) for token in reference]
    return Example(Doc(nlp.vocab, [token.text for token in reference], spaces), reference)


@registry.readers("spacy_c2r.Corpus.v1")
def make_corpus(
    path: Path | None, given: Sequence[str] = ()
) -> Callable[[Language], Iterator[Example]]:
    """`given` may have `edus` and `sentences`, or `tokens`: tokens split at both, and no more."""
    if unknown := set(given) - set(GIVEN):
        raise ValueError(f"`given` takes {', '.join(GIVEN)}, not {min(unknown)!r}")

    def read(nlp: Language) -> Iterator[Example]:
        # A packaged pipeline's config has no paths, and must still be valid.
        if path is None:
            raise ValueError("The config names no corpus. Give --paths.train and --paths.dev.")
        return (make_example(nlp, document, given) for document in read_documents(path))

    return read
