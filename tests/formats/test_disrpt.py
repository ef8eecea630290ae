from dataclasses import replace

import pytest

from spacy_c2r.discourse import Document, Edu, Sentence, Tree
from spacy_c2r.formats import Failure, disrpt


def read(*lines, **options):
    """Each token line is `id form misc`."""
    full = [
        "{}\t{}\t_\t_\t_\t_\t_\t_\t_\t{}".format(*line.split()) if line[:1].isdigit() else line
        for line in lines
    ]
    return list(disrpt.load_all([line.encode() for line in full], "file", **options))


def test_both_spellings_of_documents_and_boundaries():
    first, second = read(
        *("# newdoc id = one", "1 # BeginSeg=Yes", "2 tags _", "3 help BeginSeg=Yes", ""),
        *("# sent_id = 1", "# newdoc_id = two", "1 So Case=No|Seg=B-seg", "2 on Seg=O"),
    )
    assert (first.id, first.tree.edu_texts, first.sentences) == ("one", ("# tags", "help"), ())
    assert (second.id, second.tree.edu_texts) == ("two", ("So on",))
    assert second.sentences == (Sentence(0, 5),)


def test_spacing_multiword_tokens_and_edus_across_sentences():
    (document,) = read(
        *("1-2 Don't SpaceAfter=No", "1 Do Seg=B-seg", "2 n't _", "3 ! _", "3.1 go _", ""),
        *("1 Sai _", "2-3 da _", "2 de Seg=B-seg", "3 a _", ""),
        *("# newpar", "1 Fim Seg=B-seg"),
    )
    assert (document.id, document.text) == ("file", "Don't! Sai de a\n\nFim")
    assert document.tree.edu_texts == ("Don't! Sai", "de a", "Fim")
    assert [sentence[:2] for sentence in document.sentences] == [(0, 6), (7, 15), (17, 20)]


def test_a_file_with_no_boundaries_is_raw_text():
    (document,) = read("1 Just _", "2 words _")
    assert (document.text, document.tree.edus) == ("Just words", ())


def test_a_bad_document_does_not_stop_the_next():
    bad, good = read("# newdoc_id = a", "word", "# newdoc_id = b", "1 Fine Seg=B-seg")
    assert bad == Failure("a", "line 2 has 1 tab-separated columns, not 10")
    assert good.text == "Fine"


def test_a_boundary_inside_a_word_and_the_sentences_survive():
    tree = Tree("He left.she stayed.", [Edu(0, 8), Edu(8, 19)])
    document = Document(tree, (Sentence(0, 8), Sentence(8, 19)), "a")
    (found,) = disrpt.load_all(disrpt.dumps(document).encode().splitlines())
    assert (found, found.text) == (document, document.text)


GOLD = """\
# newdoc id = a
# text = Don't go da
1-2 Don't _ _ _ _ _ _ _ _
1 Do do AUX _ _ 3 aux _ Discourse=ROOT:1|Seg=B-seg
2 n't not PART _ _ 3 advmod _ Seg=O
3 go go VERB _ _ 0 root _ Seg=O|Gloss=go
3.1 go _ _ _ _ _ _ _ _
4-5 da _ _ _ _ _ _ _ _
4 de de ADP _ _ 3 obl _ Seg=O
5 a o DET _ _ 4 det _ Seg=O

1 U.S.-led _ _ _ _ 0 root _ Discourse=joint:2->1|Seg=B-seg

"""
GOLD = "\n".join(x if x.startswith("#") else x.replace(" ", "\t") for x in GOLD.split("\n"))


def load(source, **options):
    (document,) = disrpt.load_all(source.encode().splitlines(), **options)
    return document


def segmented(document, *starts):
    ends = [*(start - 1 for start in starts[1:]), len(document.text)]
    return document.with_tree(Tree(document.text, map(Edu, starts, ends, strict=True)))


def column(source, index):
    return [line.split("\t")[index] for line in source.splitlines() if "\t" in line]


def test_a_prediction_changes_only_the_tags():
    gold = load(GOLD)
    assert disrpt.dumps(gold) == GOLD
    written = disrpt.dumps(predicted := segmented(gold, 0, 6))
    assert written == GOLD.replace("Seg=O|G", "Seg=B-seg|G").replace(">1|Seg=B-seg", ">1|Seg=O")
    assert load(written).tree == predicted.tree


def test_the_2023_tag_is_written_on_request_and_where_the_input_has_it():
    old = disrpt.dumps(load(GOLD), tag="2023")
    assert column(old, 9)[:4] == ["_", "Discourse=ROOT:1|BeginSeg=Yes", "_", "Gloss=go"]
    assert disrpt.dumps(load(old)) == old
    assert "BeginSeg" not in disrpt.dumps(load(old), tag="2024")
    assert column(disrpt.dumps(Document(Tree.from_texts(["a b"])), tag="2023"), 9) == [
        "BeginSeg=Yes",
        "_",
    ]


def test_tokens_are_kept_between_tok_and_conllu():
    gold = load(GOLD)
    tok = disrpt.dumps(gold, sentences=False)
    assert column(tok, 0) == ["1-2", "1", "2", "3", "4-5", "4", "5", "6"]
    assert disrpt.loses_annotations_as_tok(gold) and set(column(tok, 6)) == {"_"}
    back = disrpt.dumps(replace(load(tok, sentences=False), sentences=gold.sentences))
    assert (
        column(back, 1)
        == column(tok, 1)
        == ["Don't", "Do", "n't", "go", "da", "de", "a", "U.S.-led"]
    )
    assert load(back) == gold


def test_an_edu_that_starts_inside_a_token_tags_the_token():
    gold = load(GOLD)
    inside = gold.with_tree(Tree(gold.text, [Edu(0, 19), Edu(19, 22)]))
    assert disrpt.dumps(inside) == GOLD
    assert disrpt.splits_tokens(inside) and not disrpt.splits_tokens(gold)


def test_tokens_that_no_longer_spell_the_text_are_refused():
    with pytest.raises(ValueError, match="not those of `text`"):
        disrpt.dumps(Document(Tree.from_texts(["Other words"]), conllu=GOLD))


def test_paragraphs_survive_conllu():
    tree = Tree("One.\n\nTwo. Three.", [Edu(0, 4), Edu(6, 10), Edu(11, 17)])
    document = Document(tree, tuple(Sentence(*edu[:2]) for edu in tree.edus), "a")
    assert load(disrpt.dumps(document)).text == tree.text
