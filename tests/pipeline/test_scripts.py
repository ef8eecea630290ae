"""Tokens, the encoder's copy and the rules, for text in other scripts."""

import pickle
import random

import pytest
import spacy
from tokenizers import Tokenizer, models, pre_tokenizers

from spacy_c2r.encoder.passage import SEAM
from spacy_c2r.encoder.windows import align
from spacy_c2r.pipeline.boundaries import find_boundaries
from spacy_c2r.pipeline.words import Words, passage
from spacy_c2r.training.unbroken import make_bound_urls

NLP = make_bound_urls()(spacy.blank("xx"))


@pytest.mark.parametrize(
    "marked",
    [
        "他|说|：|“|iPhone|在|2020|年|涨|了|3.5|倍|。|”",
        "「|行|く|」|と|３．５|ド|ル",
        "เขา|ว่า|น้ำ|ท่|ว|ม|๒๕๖๓",
        "ខ្ញុំ|ទៅ|។",
        "نعم|،|ثم|؟",
        "삼성|(|Samsung|)|은",
    ],
)
def test_tokens(marked):
    tokenizer = pickle.loads(pickle.dumps(NLP.tokenizer))
    assert [token.text for token in tokenizer(marked.replace("|", ""))] == marked.split("|")


def test_any_text_is_kept_and_every_word_is_typeset():
    rng, signs = (
        random.Random(0),
        [*"的人。，“”「«»เก่า ?.a1(\n\u3000\u200f\u200b\u0301`", "\n\n", "<br>"],
    )
    for _ in range(500):
        text = "".join(rng.choices(signs, k=rng.randrange(12)))
        doc = NLP(text)
        assert doc.text == text and len(passage(doc).starts) == len(Words.of(doc).tokens)


def test_english_pipelines_keep_their_tokens():
    doc = make_bound_urls()(spacy.blank("en"))("She saw “北京” and « Paris ».")
    assert doc[3].text == "北京" and passage(doc).text == 'She saw "北京" and « Paris ».'


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("他说：“好。”", "他说：¦“好。”"),
        ("新闻\n\n\u3000\u3000渡轮晚点，因为海上起了很大\n的风暴，\n乘客只好等。", None),
        ("渡轮 晚点 了 ， 乘客 在 等 。", "渡轮晚点了，乘客在等。"),
        ("我们用 Python 写程序", "我们用Python写程序"),
        ("We met in 北京 today", "We met in 北京 today"),
        ("เรือมาช้า เพราะมีพายุ", "เรือมาช้า เพราะมีพายุ"),
        ("Il dit\u202f: «\xa0Viens\u202f!\xa0» Puis il part.", 'Il dit: "Viens!" Puis il part.'),
        ("Er sagt »ja« und „nein“.", 'Er sagt "ja" und "nein".'),
        ("\u200fقال\u200f: نعم ؟", "قال: نعم؟"),
    ],
)
def test_the_encoders_copy(text, read_as):
    read_as = read_as or "新闻 渡轮晚点，因为海上起了很大的¦风暴，乘客只好等。"
    assert passage(NLP(text)).text == read_as.replace("¦", SEAM)


def test_letters_that_share_a_wordpiece_differ_and_a_seam_parts_them():
    pieces = ["<unk>", "▁", "来的", "的人", "来的人", "的", "人", "来", "很多"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never")
    aligned = align(tokenizer, passage(NLP("来的人很多")))
    assert [pieces[number] for number in aligned.ids] == ["来的", "人", "很多"]
    assert aligned.pieces.tolist() == [0, 0, 1, 2, 2] and aligned.counts.tolist() == [1, 2, 1, 1, 2]


@pytest.mark.parametrize(
    "marked",
    [
        "¦船が遅れた。¦「待とう。」と言った。",
        "¦नाव आई। ¦लोग चढ़े।",
        "¦Նավը եկավ։ ¦Մարդիկ սպասեցին։",
        "¦Sie kam am 3. Oktober, und er am 4. Mai.",
    ],
)
def test_sentences_that_are_forced(marked):
    words = Words.of(NLP(marked.replace("¦", "")))
    found = words.extents(find_boundaries(words).sentences)
    assert [words.text[a:b] for a, b in found] == [part.strip() for part in marked.split("¦")[1:]]


@pytest.mark.parametrize(
    ("text", "barred"), [("「ショー」は、終わる。", "ショー」、。"), ("Il dit « oui » ici", "oui»")]
)
def test_words_that_start_nothing(text, barred):
    words = Words.of(doc := NLP(text))
    assert "".join(doc[i].text for i in words.tokens[find_boundaries(words).barred]) == barred
