"""A corpus, encoders and pipelines small enough to build and train inside a test."""

import random
import string

import spacy
import torch
import transformers
from spacy.training import Example
from thinc.api import Adam, fix_random_seed
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from spacy_c2r.discourse import Document, Edu, Sentence, Tree
from spacy_c2r.pipeline.storage import to_doc
from spacy_c2r.training.corpus import blinded

from .trees import join, nn, ns, sn

SENTENCES = {
    "main_event": [
        sn("purpose-goal", "To save fuel,", "ships slowed."),
        ns("causal-cause", "The harbour closed", "because the tide turned."),
    ],
    "evaluation": [
        sn("attribution-positive", "The crew said", "that the plan was poor."),
        Tree.from_texts(["Nobody liked the delay."]),
    ],
    "expectation": [
        nn("joint-list", "Prices will rise,", "and cargo will wait."),
        sn("contingency-condition", "If it snows,", "the pass will close."),
    ],
}
TEXT = (
    "To save fuel, ships slowed.\n\nThe crew said that the plan was poor. Nobody liked the delay."
)


def corpus(n_documents=6, seed=0):
    """Documents of two paragraphs, with trees, sentences and content types."""
    rng, documents = random.Random(seed), []
    for number in range(n_documents):
        parts = [rng.choice(choices) for choices in SENTENCES.values()]
        tree = ns("elaboration-additional", parts[0], join("NN", "joint-other", *parts[1:]))
        text = f"{parts[0].text}\n\n{parts[1].text} {parts[2].text}"
        edus = [Edu(*locate(text, edu)) for edu in tree.edu_texts]
        sentences = [
            Sentence(*locate(text, part.text), label)
            for part, label in zip(parts, SENTENCES, strict=True)
        ]
        documents.append(Document(Tree(text, edus, tree.branches), tuple(sentences), f"d{number}"))
    return documents


def without_relations(document):
    branches = [branch._replace(relation="unknown") for branch in document.tree.branches]
    return document.with_tree(Tree(document.text, document.tree.edus, branches))


def locate(text, piece):
    return text.index(piece), text.index(piece) + len(piece)


def examples(nlp, given=(), documents=None):
    return [Example(to_doc(nlp, blinded(d, given)), to_doc(nlp, d)) for d in documents or corpus()]


def save_encoder(folder, family="t5", seed=0, feed_forward="gated-gelu"):
    """Random weights, with a vocabulary of the corpus's words and single characters."""
    words = " ".join(tree.text for trees in SENTENCES.values() for tree in trees).split()
    characters = string.ascii_letters + string.digits + string.punctuation
    pieces = ["<pad>", "</s>", "<unk>", "<s>", *characters, *(f"##{c}" for c in characters)]
    pieces += sorted({word.strip(",.") for word in words} - set(pieces))
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.add_special_tokens(pieces[:4])
    tokenizer.post_processor = processors.TemplateProcessing(
        "$A </s>" if "t5" in family else "<s> $A </s>", special_tokens=[("</s>", 1), ("<s>", 3)]
    )
    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    if "t5" in family:
        sizes |= {"d_ff": 64, "d_kv": 16, "feed_forward_proj": feed_forward}
    else:
        sizes |= {"intermediate_size": 64, "max_position_embeddings": 514, "pad_token_id": 0}
    config = transformers.AutoConfig.for_model(family, vocab_size=len(pieces), **sizes)
    transformers.AutoModelForTextEncoding.from_config(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def transformer_config(encoder, **settings):
    model = {"@architectures": "spacy_c2r.FrozenEncoder.v1", "name": str(encoder)}
    return {"model": model | {"layers": [1, 2], "window": 64, "context": 8} | settings}


def parser_config(**settings):
    model = {
        "pooling": {
            "@layers": "spacy_c2r.EdgePooling.v2",
            "width": 32,
            "dropout": 0.1,
            "noise": 0.1,
        },
        "context": {
            "@layers": "spacy_c2r.BreakContext.v2",
            "width": 32,
            "dropout": 0.0,
        },
        "splitter": {"@layers": "spacy_c2r.TableSplitter.v1", "split_width": 16, "label_width": 32},
        "content": {"@layers": "spacy_c2r.ContentEmbeddings.v1", "frozen_epochs": 2},
    }
    return {"model": {"@architectures": "spacy_c2r.Parser.v2"} | model | settings}


def untrained_pipeline(encoder, **parser_settings):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config=transformer_config(encoder))
    nlp.add_pipe("edu_segmenter", config={"model": {"width": 32, "depth": 2, "members": 2}})
    nlp.add_pipe("ndp_profiler", config={"model": {"width": 32, "members": 2}})
    nlp.add_pipe("rst_parser", config=parser_config(**parser_settings))
    nlp.add_pipe("doc_cleaner", config={"attrs": {"@misc": "spacy_c2r.vector_attrs.v1"}})
    nlp.initialize(lambda: examples(nlp))
    return nlp


def train(nlp, steps=40, exclude=()):
    optimizer, batch, losses = Adam(0.01, use_averages=False), examples(nlp), {}
    for _ in range(steps):
        losses = nlp.update(batch, sgd=optimizer, exclude=exclude)
    return losses
