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
