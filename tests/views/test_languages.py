"""Summaries, rows and statistics where no English word list helps."""

import pytest

from spacy_c2r import causes, concordance, main_event, statements, summarize
from spacy_c2r.discourse import Document, Edu, Tree
from spacy_c2r.views.clauses import Clauses
from spacy_c2r.views.quotations import Quotations
from spacy_c2r.views.statistics import Statistics
from spacy_c2r.views.statistics_report import as_text
from tests.trees import nn, ns, sn
from tests.views.documents import predicted, with_sentences


def unspaced(tree):
    text, edus = "", []
    for words in tree.edu_texts:
        edus.append(Edu(len(text), len(text + words)))
        text += words
    return Tree(text, edus, tree.branches)


def texts(*args, **kwargs):
    return [piece.text for piece in summarize(*args, **kwargs)]


DENIAL = unspaced(sn("attribution-negative", "市长否认", "大桥不安全。"))


def test_a_foreign_sentence_in_an_english_text_is_told_apart():
    tree = nn("joint-other", "The mayor left the city.", "Мэр уехал.", "Rain fell.")
    assert Clauses(with_sentences(tree)).is_english == [True, False, True]
    dutch = Tree.from_texts(["Het is niet duidelijk of hij er was."])
    assert Clauses(Document(dutch)).is_english == [False]


def test_words_keep_their_vowel_signs():
    assert Clauses(Document(Tree.from_texts(["किताब مَدْرَسَة"]))).words == [["किताब", "مَدْرَسَة"]]


@pytest.mark.parametrize(
    "tree",
    [
        DENIAL,
        sn("attribution-negative", "Мэр отрицает,", "что мост опасен."),
        sn("attribution-negative", "نفى العمدة", "أن الجسر خطير."),
    ],
)
def test_a_doubtful_statement_needs_no_english_verb(tree):
    (row,) = statements(predicted(tree, 0.3))
    assert (row.source.text, row.content.text, row.denied) == (*tree.edu_texts, True)


def test_a_doubtful_cause_needs_no_english_connective_and_a_question_is_none():
    tree = unspaced(ns("causal-result", "下了大雨。", "因此比赛取消了。"))
    assert [row.effect.text for row in causes(predicted(tree, 0.4))] == ["因此比赛取消了。"]
    assert causes(unspaced(sn("causal-cause", "因为下雨，", "比赛取消了吗？"))) == []


@pytest.mark.parametrize("marks", ["“”", "「」", "『』", '""', "‘’"])
def test_an_unspaced_quotation_is_followed_over_sentences(marks):
    said = sn("attribution-positive", "他说", f"{marks[0]}桥很安全。")
    tree = unspaced(nn("joint-other", said, f"我们查过了。{marks[1]}", "雨停了。"))
    (row,) = statements(tree)
    assert row.content.text == f"{marks[0]}桥很安全。我们查过了。{marks[1]}"


@pytest.mark.parametrize(
    "quotation", ["„Es geht“", "»Es geht«", "« Ça va »", "”Det går”", '"צה"ל בא"', "«لا بأس»"]
)
def test_each_language_has_its_quotation_marks(quotation):
    text = f"1 {quotation} 2"
    assert [text[slice(*r)] for r in Quotations(Document(Tree(text))).ranges] == [quotation]


@pytest.mark.parametrize("join", [ns, sn])
@pytest.mark.parametrize(
    "relation", ["context-circumstance", "causal-cause", "elaboration-attribute"]
)
@pytest.mark.parametrize(
    "clauses",
    [("Wenn es schneit,", "wird der Pass gesperrt."), ("Er ging nicht,", "weil er wütend war.")],
)
def test_a_mislabelled_condition_or_negation_is_not_cut(clauses, relation, join):
    assert texts(with_sentences(join(relation, *clauses), [0]), 6, unit="edu") == []


def test_only_a_sure_aside_is_cut():
    tree = unspaced(ns("elaboration-additional", "大桥开通了，", "这是全省最长的一座桥。"))
    assert texts(predicted(tree, 0.9), 5, unit="edu") == ["大桥开通了，"]
    assert texts(predicted(tree, 0.4), 5, unit="edu") == []


def test_what_follows_a_colon_keeps_its_introduction():
    tree = unspaced(nn("joint-other", "以下说法不实：", "大桥不安全。"))
    assert texts(with_sentences(tree), 4) == []


def test_budgets_and_rates_count_words_and_not_letters():
    statistics = Statistics()
    statistics.add(Document(DENIAL), "")
    assert {f.label: f.total for f in statistics.figures() if f.measure == "size"}["words"] == 6
    assert (texts(DENIAL, 5), texts(DENIAL, 6)) == ([], [DENIAL.text])


def test_a_concordance_and_a_main_event_add_no_space():
    tree = unspaced(sn("organization-heading", "大桥通车的最新消息", DENIAL))
    (line,) = concordance(tree, "organization")
    assert line.right.text == main_event(with_sentences(tree, [0, 1])).text == DENIAL.text


def test_columns_line_up_in_any_script():
    statistics = Statistics()
    for group in ("Post", "人民日报", "הארץ"):
        statistics.add(Document(DENIAL), group)
    latin, hebrew, han = as_text(list(statistics.figures()), "outlet", str).splitlines()[1:4]
    assert han == latin.replace("Post    ", "人民日报")
    assert hebrew == latin.replace("Post", "הארץ\u200e")
