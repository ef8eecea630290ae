"""Putting our components into a pipeline that lacks them."""

import warnings
from collections.abc import Container

from spacy.language import Language
from spacy.tokenizer import Tokenizer

from .tokenizer import AnyScriptTokenizer, TolerantTokenizer

_HEADS = {"edu_segmenter", "ndp_profiler", "rst_parser"}
# For a config from `spacy init config`, which leaves every `transformer` out.
DEFAULT_ENCODERS = {
    "en": {
        "name": "google/flan-t5-base",
        "revision": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
        "layers": [5, 8, 10, 12],
    },
    "xx": {"name": "FacebookAI/xlm-roberta-base", "layers": [6, 8, 10, 12]},
}


def add_components(nlp: Language, source: Language) -> None:
    """Append the source's components, so that those of `nlp` give what they gave before."""
    if present := _HEADS & {nlp.get_pipe_meta(name).factory for name in nlp.component_names}:
        raise ValueError(f"This pipeline has `{min(present)}` already.")
    if not _HEADS & {source.get_pipe_meta(name).factory for name in source.pipe_names}:
        raise ValueError("The model has no discourse components. Give one such as en_c2rnet.")
    is_blank_and_multilingual = nlp.lang == "xx" and not nlp.component_names
    with warnings.catch_warnings():
        # spaCy warns when word vectors differ, and our components read none.
        warnings.filterwarnings("ignore", r"\[W113\]")
        for name in source.pipe_names:
            nlp.add_pipe(name, _free_name(name, nlp.component_names), source=source)
    if type(nlp.tokenizer) is Tokenizer:
        kind = AnyScriptTokenizer if is_blank_and_multilingual else TolerantTokenizer
        nlp.tokenizer = kind.like(nlp.tokenizer)
    # The encoder's vectors for a whole batch are in memory at once.
    nlp.batch_size = min(nlp.batch_size, source.batch_size)


def add_default_encoder(nlp: Language, before: str) -> None:
    settings = DEFAULT_ENCODERS.get(nlp.lang or "", DEFAULT_ENCODERS["xx"])
    model = {"@architectures": "spacy_c2r.FrozenEncoder.v1", **settings}
    name = _free_name("transformer", nlp.component_names)
    nlp.add_pipe("transformer", name, before=before, config={"model": model})
    attrs = {"@misc": "spacy_c2r.vector_attrs.v1"}
    name = _free_name("doc_cleaner", nlp.component_names)
    nlp.add_pipe("doc_cleaner", name, config={"attrs": attrs})


def _free_name(name: str, taken: Container[str]) -> str:
    return f"c2r_{name}" if name in taken else name
