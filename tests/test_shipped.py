"""The shipped en_c2rnet_fast, on texts that have troubled other parsers."""

import re
import subprocess
import sys

import pytest
import spacy

from spacy_c2r.discourse import Document, Edu, Tree
from spacy_c2r.pipeline.parsing import parse_documents
from spacy_c2r.pipeline.storage import to_document

from . import tiny
from .projects import ROOT

FERRY = (ROOT / "examples" / "ferry.txt").read_text(encoding="utf-8")


def test_purpose(shipped):
    root = shipped("To save fuel, ships slowed.")._.rst.root
    assert (root.nuclearity, root.relation) == ("SN", "purpose-goal")
    assert [child.span.text for child in root.children] == ["To save fuel,", "ships slowed."]


@pytest.mark.parametrize(
    "edus",
    [
        ["The pool reopens on Monday."],
        ["The crew rested", "after the storm passed,", "and then they sailed."],
    ],
)
def test_clauses(shipped, edus):
    assert [edu.text for edu in shipped(" ".join(edus))._.edus] == edus


def test_a_heading_is_its_own_edu_and_sentence(shipped):
    doc = shipped("Harbour news\n\n \n\nThe tide turned before the boats came in.\n")
    assert doc._.edus[0].text == next(doc.sents).text.strip() == "Harbour news"


@pytest.mark.parametrize(
    "text",
    [
        "Profit rose 4%\nto $2.1 million,\nthe firm said.",
        "  Well…  it  broke,\r\nso we left.",
        "The café closed\xa0— a naïve plan 🙂 — because rents rose.",
    ],
)
def test_white_space_changes_nothing(shipped, text):
    assert shipped(text)._.rst == shipped(" ".join(text.split()))._.rst


def test_a_given_boundary_inside_a_token_is_kept(shipped):
    given = Document(Tree("He left.she stayed.", [Edu(0, 8), Edu(8, 19)]))
    [parsed] = parse_documents(shipped, [given])
    assert parsed.tree.edu_texts == ("He left.", "she stayed.") and parsed.tree.root.relation


def test_a_result_does_not_depend_on_its_batch(shipped):
    texts = [*FERRY.split("\n\n"), "", FERRY, *FERRY.split(". ")]
    together, alone = (
        [(d.sentences, d.tree.edus, d.tree.branches) for d in map(to_document, docs)]
        for docs in (shipped.pipe(texts), map(shipped, texts))
    )
    assert together == alone


def test_it_goes_on_learning_and_is_rebuilt_from_its_config():
    nlp = spacy.load("en_c2rnet_fast")
    optimizer, examples = nlp.resume_training(), tiny.examples(nlp)[:1]
    weight = nlp.get_pipe("edu_segmenter").head.network.members[0].output.weight
    before = weight.detach().clone()
    assert nlp.update(examples, sgd=optimizer)["rst_parser"] > 0 and (weight != before).any()
    assert type(nlp).from_config(nlp.config).pipe_names == nlp.pipe_names


def test_the_readme_example_prints_what_it_shows(tmp_path):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    code, shown = re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", readme, re.S).groups()
    command = [sys.executable, "-X", "utf8", "-c", code]
    printed = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    # The confidences differ a little with the encoder's precision.
    assert re.sub(r"\d\.\d+", "", printed) == re.sub(r"\d\.\d+", "", shown)


def test_the_multilingual_pipeline_loads_before_its_encoder_is_needed(shipped):
    nlp = spacy.load("xx_c2rnet")
    assert [token.text for token in nlp.make_doc("ferry渡轮。")] == ["ferry", "渡", "轮", "。"]
    own, english = (each.get_pipe("rst_parser").relations for each in (nlp, shipped))
    assert own == english
