import pytest

from spacy_c2r import statements
from spacy_c2r.discourse import Document, Tree
from spacy_c2r.views.quotations import Quotations
from tests.trees import nn, ns, sn
from tests.views.documents import in_paragraphs, predicted, with_sentences

SAID = "attribution-positive"


def rows(document):
    return [(row.source.text, row.content.text) for row in statements(document)]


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
        ("Few experts believe", True),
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
        ("The board dismissed its clerk.", []),
        ("It dismissed the claims.", [("It dismissed", "the claims.", True)]),
        ("He called on them to resign.", [("He called", "on them to resign.", False)]),
        ("Li was quoted as backing it.", [("Li was quoted as", "backing it.", False)]),
        ("There are fresh calls for a vote.", []),
        ("He said on Monday it was safe.", [("He said on Monday", "it was safe.", False)]),
        ('"It is calm," the pilot said.', [("the pilot said.", '"It is calm,"', False)]),
        ("Two of them died, police said.", [("police said.", "Two of them died,", False)]),
        ("It is very deep, according to us.", [("according to us.", "It is very deep,", False)]),
        ("According to us, it is very deep.", [("According to us,", "it is very deep.", False)]),
    ],
)
def test_reports_inside_one_clause(text, expected):
    found = statements(Tree.from_texts([text]))
    assert [(row.source.text, row.content.text, row.denied) for row in found] == expected


def test_a_dated_tag_needs_no_label_and_need_not_end_its_sentence():
    tree = nn("joint-other", "The port will shut,", "the paper reported Monday,", "a first.")
    assert rows(tree) == [("the paper reported Monday,", "The port will shut,")]


def test_a_sentence_reports_what_it_announces():
    (row,) = statements(nn("joint-other", "He denied the following.", "The pier is unsafe."))
    assert (row.content.text, row.denied) == ("The pier is unsafe.", True)


def test_a_quoted_speakers_own_thoughts_are_no_second_statement():
    tree = ns(SAID, sn(SAID, "“I think", "that it is safe,”"), "she said.")
    assert rows(tree) == [("she said.", "“I think that it is safe,”")]


def test_quoted_words_are_not_the_source_of_their_own_speaker():
    tree = sn(SAID, "“The reports are false,”", "the firm said.")
    assert rows(predicted(tree, 0.8)) == [("the firm said.", "“The reports are false,”")]


@pytest.mark.parametrize(
    "sides", [("Floods close the port -", "Coast Wire"), ("A ship in the port.", "Ann Lee/Wire")]
)
def test_a_credit_is_no_source(sides):
    assert rows(predicted(ns(SAID, *sides), 0.9)) == []


def test_in_news_a_quoted_paragraph_goes_on_with_the_last_speaker():
    news = [sn(SAID, "Police said", "it sank."), sn(SAID, "The owner said", "it was old.")]
    tree = nn("joint-other", *news, ns(SAID, '"We are sorry,"', "he said."), '"We will pay."')
    assert rows(in_paragraphs(tree, 6))[-1][1] == '"We are sorry," he said.\n\n"We will pay."'


def test_confidence_follows_the_parser_and_wild_guesses_are_left_out():
    tree = sn(SAID, "Police said", "that two died.")
    low, high = (statements(predicted(tree, p))[0].confidence for p in (0.3, 0.95))
    assert low < 0.8 < high <= 1
    assert rows(with_sentences(predicted(ns(SAID, "Two died.", "Rain fell."), 0.1))) == []


@pytest.mark.parametrize(
    ("before", "source", "expected"),
    [
        (["The mayor left,"], "saying", "The mayor left, saying"),
        (["Rain fell.", "The mayor left"], "and later added", "The mayor left and later added"),
        (["It failed,", "angering Ann Lee,"], "who said", "angering Ann Lee, who said"),
        (["“Go home,”", "she said,"], "adding", "she said, adding"),
        (["The mayor left,"], "and reports suggest", "and reports suggest"),
        (["The mayor left,"], "but Kelly said", "but Kelly said"),
    ],
)
def test_a_source_names_its_speaker(before, source, expected):
    tree = nn("joint-other", *before, sn(SAID, source, "that it was unsafe."))
    assert rows(tree)[-1] == (expected, "that it was unsafe.")
