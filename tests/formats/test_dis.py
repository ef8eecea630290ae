import pytest

from spacy_c2r.discourse import Tree
from spacy_c2r.formats import dis
from tests.trees import nn, ns, sn

SOURCE = """( Root (span 1 3)
  ( Satellite (leaf 1) (rel2par purpose) (text _!To choose b),_!) )
  ( Nucleus (span 2 3) (rel2par span)
    ( Nucleus (leaf 2) (rel2par List) (text _!sign (here_!) )
    ( Nucleus (leaf 3) (rel2par List) (text _!and pay._!) )
  )
)
"""
TREE = sn("purpose", "To choose b),", nn("List", "sign (here", "and pay."))


def test_reads_and_writes_unbalanced_parentheses():
    assert dis.loads(SOURCE) == dis.loads(" ".join(SOURCE.split())) == TREE
    assert dis.dumps(TREE) == SOURCE


def test_tolerates_the_marks_of_the_rst_discourse_treebank():
    tree = dis.loads(SOURCE.replace("b),_!) )", "b),<P>_!) )//TT_ERR").replace("pay.", "pay. <P>"))
    assert tree == TREE
    assert tree.text == "To choose b),\n\nsign (here and pay."


def test_a_satellite_may_be_the_sibling_of_several_nuclei():
    tree = dis.loads("""( Root (span 1 3) ( Nucleus (leaf 1) (rel2par list) (text _!a_!) )
        ( Nucleus (leaf 2) (rel2par list) (text _!b_!) )
        ( Satellite (leaf 3) (rel2par cause) (text _!c_!) ) )""")
    assert tree == ns("cause", nn("list", "a", "b"), "c")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (SOURCE[:-2], "line 1: the file ends"),
        (SOURCE[:-20], "line 5: .* no complete"),
        (SOURCE + ")", "line 8: expected a node"),
        (SOURCE.replace("leaf 3", "leaf 2"), "line 5: .* numbered 2 to 2"),
        (SOURCE.replace("List", "Joint", 1), "line 3: .* one multinuclear relation"),
        (SOURCE.replace("Nucleus (span", "Satellite (span"), "line 1: .* no nucleus"),
        (SOURCE.replace("(rel2par purpose)", ""), "line 2: .* no rel2par"),
        (SOURCE.replace("and pay.", " "), "line 5: .* blank"),
    ],
)
def test_refuses_with_line_and_cause(source, message):
    with pytest.raises(ValueError, match=message):
        dis.loads(source)


def test_refuses_to_write_text_that_would_be_read_as_markup():
    with pytest.raises(ValueError, match="EDU 1 contains"):
        dis.dumps(Tree.from_texts(["a_!) ) ( Root (leaf 2) (text _!b"]))


def test_reads_rstwebs_escapes_and_writes_them_only_at_need():
    source = SOURCE.replace("pay.", "A &amp; B &lt;3 AT&T &amp;amp;")
    assert dis.loads(source).edu_texts[2] == "and A & B <3 AT&T &amp;"
    tree = Tree.from_texts(["A & B <3 &amp; <P>"])
    assert "_!A & B <3 &amp;amp; &lt;P&gt;_!" in dis.dumps(tree)
    assert dis.loads(dis.dumps(tree)) == tree
