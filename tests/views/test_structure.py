import pytest

from spacy_c2r import dependencies, find, nuclei, sentence_tree
from spacy_c2r.discourse import Document, Sentence
from spacy_c2r.views.structure import heads
from tests.trees import nn, ns
from tests.views.documents import FERRY, huge_documents, random_document, with_sentences


def test_nuclei_leave_out_satellites_and_keep_every_member_of_a_list():
    assert [node.text for node in nuclei(FERRY.tree.root)] == ["the ferry will sail slower."]
    assert [node.start for node in nuclei(find(FERRY, "joint-list")[0])] == [3, 4, 5]


def test_find_takes_a_relation_or_its_class():
    assert [(node.start, node.end) for node in find(FERRY, "causal")] == [(2, 6)]
    assert find(FERRY, "Causal-Result") == find(FERRY, "causal")
    assert find(FERRY, "causal-cause") == []


@pytest.mark.parametrize(
    ("name", "advice"), [("casual", "causal"), ("result", "causal-result"), ("xyz", "joint-list")]
)
def test_a_mistyped_relation_is_an_error_that_lists_the_near_ones(name, advice):
    with pytest.raises(ValueError, match=f"'{name}' is not a relation.*{advice}"):
        find(FERRY, name)


def test_a_tree_of_another_treebank_may_lack_a_relation_unless_it_declares_them_all():
    tree = ns("Reason", "Ships slowed,", "for fuel was dear.")
    assert len(find(tree, "reason")) == 1
    assert find(tree, "cause") == find(ns("elaboration", "A.", "B."), "cause") == []
    declared = Document(tree, relations=frozenset({("Reason", False), ("cause", False)}))
    assert find(declared, "cause") == []
    with pytest.raises(ValueError, match="did you mean reason"):
        find(declared, "raeson")


def test_the_sentence_tree_drops_the_relations_inside_sentences():
    assert sentence_tree(FERRY) == ns(
        "context-background",
        "To save fuel, the ferry will sail slower.",
        ns(
            "causal-result",
            "Diesel doubled in price last year.",
            "Fares rose, crews shrank, and routes closed.",
        ),
    )


def test_a_sentence_that_is_not_a_subtree_stays_whole():
    tree = ns("causal-cause", nn("joint-list", "A.", "B,"), ns("mode-means", "c.", "D."))
    expected = nn("joint-list", "A.", ns("mode-means", "B, c.", "D."))
    assert sentence_tree(with_sentences(tree, [0, 1, 3])) == expected


def test_sentences_that_share_an_edu_are_one_leaf():
    tree = nn("joint-list", "A. B,", "c.", "D.")
    document = Document(tree, (Sentence(0, 2), Sentence(3, 8), Sentence(9, 11)))
    assert sentence_tree(document).edu_texts == ("A. B, c.", "D.")


@pytest.mark.parametrize("seed", range(40))
def test_each_sentence_boundary_keeps_its_labels(seed):
    def labels(tree):
        return {tree.edus[at].start: branch[3:] for branch in tree.branches for at in branch.splits}

    document = random_document(seed)
    tree, starts = sentence_tree(document), {sentence.start for sentence in document.sentences}
    assert [edu[:2] for edu in tree.edus] == [sentence[:2] for sentence in document.sentences]
    assert labels(tree) == {at: kept for at, kept in labels(document.tree).items() if at in starts}
    assert sentence_tree(with_sentences(document.tree)) == document.tree


@pytest.mark.parametrize("document", [*map(random_document, range(10)), *huge_documents()])
def test_heads_nuclei_and_dependencies_agree_on_the_roots(document):
    roots, head = document.tree.roots, heads(document.tree)
    unattached = [index for index, link in enumerate(dependencies(document)) if link.head is None]
    assert unattached == [head[root.start, root.end] for root in roots]
    assert unattached == [nuclei(root)[0].start for root in roots]
