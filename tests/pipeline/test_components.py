import pickle
import shutil

import pytest
import spacy
import torch
from spacy.tokens import Doc
from spacy.training import Example

from spacy_c2r.discourse import Document, Tree
from spacy_c2r.formats.record import to_record
from spacy_c2r.pipeline.storage import to_doc, to_document
from spacy_c2r.pipeline.words import Words
from tests import tiny

HEADS = ["edu_segmenter", "ndp_profiler", "rst_parser"]


def record(doc):
    return to_record(to_document(doc))


def test_every_head_overfits(nlp):
    scores = nlp.evaluate(tiny.examples(nlp))
    assert [scores[name] for name in ("edu_f", "edu_sentence_f", "ndp_macro_f", "rst_full")] == [
        1
    ] * 4


def test_bytes_and_pickle_give_the_same_pipeline(nlp):
    restored = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    expected = record(nlp(tiny.TEXT))
    assert record(restored(tiny.TEXT)) == expected
    assert record(pickle.loads(pickle.dumps(nlp))(tiny.TEXT)) == expected


def test_heads_train_on_tokens_that_differ_from_the_reference(tiny_encoder):
    nlp = tiny.untrained_pipeline(tiny_encoder)
    batch = []
    for document in tiny.corpus():
        # Three characters a token, so that gold boundaries fall inside tokens.
        words = [document.text[i : i + 3] for i in range(0, len(document.text), 3)]
        predicted = Doc(nlp.vocab, words, [False] * len(words))
        batch.append(Example(predicted, to_doc(nlp, document)))
    losses = [nlp.update(batch) for _ in range(8)]
    assert all(losses[-1][name] < losses[0][name] for name in HEADS)


def test_a_result_does_not_depend_on_its_batch(nlp):
    texts = ["", *(d.text for d in tiny.corpus(12, seed=3)), " \n", "Hi", tiny.TEXT * 9]
    assert [record(doc) for doc in nlp.pipe(texts)] == [record(nlp(text)) for text in texts]


def test_parsing_twice_changes_nothing(nlp):
    doc = nlp(tiny.TEXT)
    first = record(doc)
    assert record(nlp(doc)) == first


@pytest.mark.parametrize("texts", [[""], ["", ""], [" \n\n\t "]])
def test_blank_texts_have_empty_trees(nlp, texts):
    for doc in nlp.pipe(texts):
        assert (doc._.edus, doc._.rst.root, doc[:]._.ndp) == ([], None, None)


def test_given_edus_are_kept(nlp):
    doc = nlp.make_doc(tiny.TEXT)
    doc._.edus = [doc[:2], doc[2:9], doc[9:]]
    given = [edu.text for edu in doc._.edus]
    assert list(nlp(doc)._.rst.edu_texts) == given
    assert len(doc._.rst.nodes) == 2


def test_given_sentences_are_kept_and_start_edus(nlp):
    doc = nlp.make_doc(tiny.TEXT)
    for token in doc:
        token.is_sent_start = token.i in (0, 2)
    assert [sentence.start for sentence in nlp(doc).sents] == [0, 2]
    assert 2 in [edu.start for edu in doc._.edus]
    assert all(sentence._.ndp for sentence in doc.sents)


def test_leading_white_space_is_no_sentence(nlp):
    assert [s.text.strip() for s in nlp("\n To save fuel, ships slowed.").sents] == [
        "To save fuel, ships slowed."
    ]


@pytest.mark.parametrize(
    ("disabled", "advice"),
    [
        (["transformer"], "`edu_segmenter` has no word vectors.*`transformer`"),
        (["edu_segmenter"], "`ndp_profiler` needs sentence boundaries. Enable `edu_segmenter`"),
        (["edu_segmenter", "ndp_profiler"], "`rst_parser` needs EDUs. Enable `edu_segmenter`"),
    ],
)
def test_a_missing_input_names_its_supplier(nlp, disabled, advice):
    with pytest.raises(ValueError, match=advice):
        nlp(tiny.TEXT, disable=disabled)


def test_profiler_and_parser_run_without_each_other(nlp):
    whole = nlp(tiny.TEXT)
    unprofiled, unparsed = (nlp(tiny.TEXT, disable=[name]) for name in HEADS[1:])
    assert (unprofiled._.rst, unprofiled[:1]._.ndp) == (whole._.rst, None)
    assert (unparsed._.rst, unparsed[:1]._.ndp) == (None, whole[:1]._.ndp)


@pytest.mark.parametrize(
    ("name", "lack"), list(zip(HEADS, ["EDUs", "a content type", "an RST tree"], strict=True))
)
def test_a_corpus_without_annotations_is_refused(tiny_encoder, name, lack):
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config=tiny.transformer_config(tiny_encoder))
    nlp.add_pipe(name)
    with pytest.raises(ValueError, match=f"has {lack}, so `{name}` cannot learn"):
        nlp.initialize(lambda: tiny.examples(nlp, documents=[Document(Tree(tiny.TEXT))]))


def test_an_untrained_head_says_so(tiny_encoder):
    nlp = spacy.blank("en")
    nlp.add_pipe("edu_segmenter")
    with pytest.raises(ValueError, match="has no weights"):
        nlp(tiny.TEXT)


def test_another_encoder_is_refused(tiny_pipeline, tmp_path):
    other = tiny.save_encoder(tmp_path, seed=1)
    nlp = spacy.load(tiny_pipeline, config={"components.transformer.model.name": str(other)})
    with pytest.raises(ValueError, match="trained on another encoder"):
        nlp(tiny.TEXT)


def test_the_content_branch_is_the_profilers_until_it_thaws(tiny_encoder):
    nlp = tiny.untrained_pipeline(tiny_encoder)
    parser, profiler = nlp.get_pipe("rst_parser"), nlp.get_pipe("ndp_profiler")
    before = {name: w.clone() for name, w in profiler.head.network.state_dict().items()}
    encoder = nlp.get_pipe("transformer")
    vectors = parser.vectors(doc := encoder(nlp.make_doc(tiny.TEXT)), words := Words.of(doc))

    def unchanged(network):
        return {torch.equal(weight, before[name]) for name, weight in network.named_parameters()}

    for epoch, expected in [(0, {True}), (1, {True}), (2, {False})]:
        parser.set_epoch(epoch)
        tiny.train(nlp, 2, exclude=HEADS[:2])
        assert unchanged(parser.head.network.content.profiler) == expected
    assert unchanged(profiler.head.network) == {True}
    assert torch.equal(parser.vectors(encoder(nlp.make_doc(tiny.TEXT)), words), vectors)


def test_the_profiler_counts_neighbouring_labels(nlp):
    profiler = nlp.get_pipe("ndp_profiler")
    assert profiler.labels == ("evaluation", "expectation", "main_event")
    assert profiler.cfg["transitions"] == [[0, 6, 0], [0, 0, 0], [6, 0, 0]]


@pytest.mark.parametrize(
    ("weight", "expected"),
    [(0.0, ["main_event", "evaluation"]), (50.0, ["main_event", "expectation"])],
)
def test_transitions_weigh_on_content_types(tiny_pipeline, weight, expected):
    overrides = {"components.ndp_profiler.model.transition_weight": weight}
    nlp = spacy.load(tiny_pipeline, config=overrides)
    nlp.get_pipe("ndp_profiler").cfg["transitions"] = [[50, 0, 50], [50, 0, 50], [0, 50, 0]]
    doc = nlp("To save fuel, ships slowed.\n\nThe crew said that the plan was poor.")
    assert [sentence._.ndp for sentence in doc.sents] == expected


def test_start_from_takes_trained_weights(tiny_encoder, tiny_pipeline):
    nlp = tiny.untrained_pipeline(tiny_encoder, members=2)
    for name in HEADS:
        nlp.get_pipe(name).initialize(lambda: tiny.examples(nlp), nlp=nlp, start_from=tiny_pipeline)
    assert nlp.evaluate(tiny.examples(nlp))["rst_full"] == 1


def test_every_registered_name_resolves():
    spacy.blank("en")
    registries = ["architectures", "layers", "scorers", "readers", "callbacks"]
    for registry in (getattr(spacy.registry, name) for name in registries):
        names = [name for name in registry.get_all() if name.startswith("spacy_c2r.")]
        assert names and all(callable(registry.get(name)) for name in names)


@pytest.mark.parametrize("fault", ["truncated", "misfit"])
def test_bad_weights_are_named(tiny_pipeline, tmp_path, fault):
    shutil.copytree(tiny_pipeline, tmp_path, dirs_exist_ok=True)
    overrides = {"components.rst_parser.model.members": 3}
    if fault == "truncated":
        (tmp_path / "rst_parser/model.safetensors").write_bytes(b"abc")
        overrides = {}
    with pytest.raises(OSError, match=r"rst_parser, which may be damaged.*Install or train"):
        spacy.load(tmp_path, config=overrides)
