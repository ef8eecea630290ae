"""Formats and views on text in other scripts."""

import pytest

from spacy_c2r.discourse import Branch, Document, Edu, Tree
from spacy_c2r.discourse.scripts import count_words, join_texts
from spacy_c2r.formats import dis, edus, rs3, rsd
from spacy_c2r.views.chunks import TOKEN, chunks
from spacy_c2r.views.line_wrapping import wrap
from spacy_c2r.views.sentences import guess_sentences
from tests.trees import ns, sn

TREE = ns("causal-cause", sn("attribution-positive", "他说：", "“渡轮晚点了，"), "因为起了风暴。”")
TEXT = "他说：“渡轮晚点了，因为起了风暴。”"


@pytest.mark.parametrize("format", [dis, edus, rs3, rsd])
def test_a_round_trip_adds_no_spaces(format):
    assert format.loads(format.dumps(TREE)).text == TEXT


@pytest.mark.parametrize("format", [dis, edus, rs3, rsd])
def test_thai_keeps_a_space_where_it_had_one_and_gains_none(format):
    text = "เรือมาช้าเพราะมีพายุ ผู้โดยสารรอ"
    tree = Tree(text, [Edu(0, 9), Edu(9, 20), Edu(21, len(text))])
    read = format.loads(format.dumps(tree))
    assert (read.text, read.edus) == (text, tree.edus)


@pytest.mark.parametrize("format", [dis, rs3, rsd])
def test_a_wrapped_line_is_no_space(format):
    tree = Tree(
        "渡轮晚\n点了，起风了。", [Edu(0, 7), Edu(7, 11)], [Branch(0, 2, (1,), "NS", "cause")]
    )
    assert format.loads(format.dumps(tree)) == tree
    assert "渡轮晚点了，" in format.dumps(tree) and "渡轮晚点了，" in str(tree)


def test_joins_keep_the_spaces_of_other_texts():
    assert join_texts(["渡轮 晚点 了 ，", "起 风 了 。"]) == "渡轮 晚点 了 ， 起 风 了 。"
    assert join_texts(["We flew to 北京", "to see her."]) == "We flew to 北京 to see her."


def test_words_are_estimated_from_letters():
    assert [count_words(text) for text in ("a b —", "渡轮晚点了。", "用Python写")] == [3, 3, 3]


def test_sentences_end_with_any_stop():
    tree = Tree.from_texts(["「行く。」", "वह आया।", "Er sagt „ja.“", "هل جاء؟", "他说，", "好。"])
    assert len(guess_sentences(Document(tree))) == 5


def test_a_token_keeps_its_marks():
    assert TOKEN.findall("क्योंकि น้ำท่วม 好。") == ["क्योंकि", "น้ำ", "ท่", "ว", "ม", "好", "。"]


def test_chunks_are_cut_between_edus_and_then_after_pauses():
    assert [c.text for c in chunks(Document(TREE), 10)] == [
        "他说：“渡轮晚点了，",
        "因为起了风暴。”",
    ]
    whole = Document(Tree.from_texts(["苹果和香蕉、葡萄和西瓜还有梨。"]))
    assert [c.text for c in chunks(whole, 10)] == ["苹果和香蕉、", "葡萄和西瓜还有梨。"]


@pytest.mark.parametrize("width", range(60, 100, 7))
def test_no_line_starts_with_a_vowel_sign(width):
    text = "เขาบอกว่าน้ำท่วมแต่ไม่มีใครเชื่อ" * 2
    lines = wrap(text, width, 14)
    assert "".join(lines) == text
    assert not any(line[0] in "าำ่้ีื" or line[-1] in "เแไใ" for line in lines)
