from dataclasses import replace

from spacy_c2r.discourse import Tree
from spacy_c2r.discourse.relations import UNKNOWN_RELATION
from spacy_c2r.training.evaluation import evaluate, headline
from tests import tiny


def without_relations(document):
    tree = document.tree
    branches = [branch._replace(relation=UNKNOWN_RELATION) for branch in tree.branches]
    return replace(document, tree=Tree(tree.text, tree.edus, branches))


def test_trees_without_relations_are_scored_on_spans_and_nuclearity(nlp):
    labelled = evaluate(nlp, tiny.corpus())
    report = evaluate(nlp, [without_relations(document) for document in tiny.corpus()])
    for name in ("gold_edus", "end_to_end"):
        part, fine = report[name], labelled[name]["fine"]
        assert part["unlabelled"]["original_span"] == fine["original_span"]
        assert part["f1"] == fine["original_nuclearity"] > 0
        assert "fine" not in part and part["calibration_error"] is None
    assert "end_to_end nuclearity" in headline(report)


def test_content_types_are_scored_beside_a_parser_that_has_no_segmenter(nlp):
    expected = evaluate(nlp, tiny.corpus())["content_types"]
    nlp.remove_pipe("edu_segmenter")
    report = evaluate(nlp, tiny.corpus())
    assert report["content_types"] == expected and "gold_edus" in report
    assert "rst_parser" in nlp.pipe_names
