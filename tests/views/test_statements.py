import pytest

from spacy_c2r import statements
from spacy_c2r.discourse import Document, Edu, Tree
from spacy_c2r.views.quotations import Quotations
from tests.trees import nn, ns, sn
from tests.views.documents import with_sentences

SAID = "attribution-positive"


def rows(document):
    return [(row.source.text, row.content.text) for row in statements(document)]


def predicted(tree, confidence):
    return Tree(tree.text, tree.edus, [b._replace(confidence=confidence) for b in tree.branches])


def in_paragraphs(tree, *openings):
    """With a blank line before each of these EDUs."""
    text, edus = "", []
    for index, words in enumerate(tree.edu_texts):
        text += "\n\n" if index in openings else " " * bool(index)
        edus.append(Edu(len(text), len(text + words)))
        text += words
    return Tree(text, edus, tree.branches)


@pytest.mark.parametrize("relation", [SAID, "elaboration-additional", "joint-other"])
@pytest.mark.parametrize(
    ("source", "denied"),
    [
        ("The mayor said", False),
        ("The mayor denied", True),
        ("Engineers doubt", True),
        ("The mayor never said", True),
        ("She doesn’t believe", True),
        ("Nobody claimed", True),
        ("He rejected claims", True),
        ("The firm refused to confirm", True),
        ("The mayor did not deny", False),
        ("He denied the charge and said", False),
        ("She would not go but said", False),
        ("He not only said", False),
    ],
)
def test_denials_do_not_depend_on_the_label(source, denied, relation):
    (row,) = statements(sn(relation, source, "that the bridge was unsafe."))
    assert (row.source.text, row.content.text) == (source, "that the bridge was unsafe.")
    assert row.denied is denied


def test_the_label_decides_where_no_word_does():
    assert statements(sn("attribution-negative", "Er bestreitet,", "dass es brennt."))[0].denied


def test_a_negation_in_an_aside_is_no_denial():
    speaker = ns("elaboration-attribute", "An aide,", "who would not give a name,")
    (row,) = statements(sn(SAID, nn("same-unit", speaker, "said"), "it was safe."))
    assert (row.source.text, row.denied) == ("An aide, who would not give a name, said", False)


def test_a_statement_inside_a_denial_is_denied():
    tree = sn(SAID, "She denied", sn(SAID, "that he said", "it was safe."))
    assert [row.denied for row in statements(tree)] == [True, True]


def test_the_pieces_of_a_unit_are_joined():
    tree = nn("same-unit", ns(SAID, "The bridge,", "she said,"), "is safe.")
    assert rows(tree) == [("she said,", tree.text)]
    speaker = ns("elaboration-attribute", "The mayor,", "who is new,")
    tree = nn("same-unit", speaker, sn(SAID, "said", "it is safe."))
    assert rows(tree) == [("The mayor, who is new, said", "it is safe.")]


@pytest.mark.parametrize("marks", ['""', "“”", "‘’", "''", "«»", ("``", "''")])
def test_a_quotation_is_followed_over_sentences(marks):
    first = ns(SAID, f"{marks[0]}It isn't safe,{marks[1]}", "she said.")
    tree = nn("joint-other", first, f"{marks[0]}We checked.", f"Stay off.{marks[1]}", "Rain fell.")
    assert rows(tree) == [("she said.", tree.text.removesuffix(" Rain fell."))]
    tree = nn("joint-other", sn(SAID, "He said:", f"{marks[0]}Go home."), f"Now.{marks[1]}")
    assert rows(tree) == [("He said:", tree.text.removeprefix("He said: "))]


def test_a_speaker_is_found_and_followed_past_a_description():
    speaker = ns("elaboration-attribute", "said Ann Lee,", "who runs the port.")
    tree = nn("joint-other", '"It is calm,"', speaker, '"We sail today."')
    assert rows(tree) == [("said Ann Lee,", tree.text)]


def test_an_open_quotation_goes_on_in_the_next_paragraph_and_a_closed_one_does_not():
    speech = nn("joint-other", sn(SAID, "He said:", '"Go home.'), '"It is late."')
    assert rows(in_paragraphs(speech, 2)) == [("He said:", '"Go home.\n\n"It is late."')]
    dialogue = nn("joint-other", ns(SAID, '"Go home,"', "he said."), '"I will not."')
    assert rows(in_paragraphs(dialogue, 2)) == [("he said.", '"Go home,"')]


def test_a_quotation_with_its_own_speaker_is_another_statement():
    tree = nn("joint-other", ns(SAID, '"Go,"', "he said."), ns(SAID, '"No,"', "she said."))
    assert rows(tree) == [("he said.", '"Go,"'), ("she said.", '"No,"')]


def test_apostrophes_inches_and_stray_marks_open_no_quotation():
    text = "The workers' union cut a 12\" pipe in the '90s.\n\nA \"stray mark.\n\nIt said “no”."
    assert [text[slice(*r)] for r in Quotations(Document(Tree(text))).ranges] == ["“no”"]


def test_a_source_at_the_end_covers_its_sentence_but_not_the_dateline():
    story = nn("joint-list", "Two died", ns(SAID, "and ten were hurt,", "police said."))
    tree = sn("organization-heading", ns(SAID, "OSLO", "(Reuters) -"), story)
    assert rows(predicted(tree, 0.9)) == [("police said.", "Two died and ten were hurt,")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The firm denied any wrongdoing.", [("The firm denied", "any wrongdoing.", True)]),
        ("She called the plan “a farce”.", [("She called", "the plan “a farce”.", False)]),
        ("She called the fire brigade.", []),
        ("He was denied a visa.", []),
    ],
)
def test_reports_inside_one_clause(text, expected):
    found = statements(Tree.from_texts([text]))
    assert [(row.source.text, row.content.text, row.denied) for row in found] == expected


def test_confidence_follows_the_parser_and_wild_guesses_are_left_out():
    tree = sn(SAID, "Police said", "that two died.")
    low, high = (statements(predicted(tree, p))[0].confidence for p in (0.3, 0.95))
    assert low < 0.8 < high <= 1
    assert rows(with_sentences(predicted(ns(SAID, "Two died.", "Rain fell."), 0.1))) == []
