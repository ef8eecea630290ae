import shutil
from pathlib import Path

import pytest

from spacy_c2r.discourse import Branch, Tree
from spacy_c2r.formats import rs3
from spacy_c2r.training.detokenizing import detokenize
from spacy_c2r.training.fetching import digest, fetch_treebank
from spacy_c2r.training.multilingual import TREEBANKS, find_sentences


def chain(*texts, relation="joint-list", nuclearity="NN", first=0):
    n = len(texts)
    branches = [Branch(i, n, (i + 1,), nuclearity, relation) for i in range(first, n - 1)]
    return Tree.from_texts(texts, branches)


def write(path, tree):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(rs3.dumps(tree), encoding="utf-8")
    return path


def read(name, folder):
    return dict(TREEBANKS[name].read_splits(folder))


@pytest.mark.parametrize(
    ("tokenised", "written"),
    [
        ("Он сказал : « Да , конечно » .", "Он сказал: «Да, конечно»."),
        ("Мост ( 1901 – 1905 ) стоит [ 2 ] ...", "Мост (1901–1905) стоит [2]..."),
        ("5 мая 1901 – 7 июня 1905", "5 мая 1901 – 7 июня 1905"),
        ("Чай - это 70 % воды и / или трав .", "Чай - это 70% воды и/или трав."),
        ('Das " Haus " heißt " Eck " , oder ?', 'Das "Haus" heißt "Eck", oder?'),
        ('Er rief : " Halt ! " Dann ging er .', 'Er rief: "Halt!" Dann ging er.'),
        ('Ende " . Ein " Wort " mehr', 'Ende". Ein "Wort" mehr'),
        ("Sie sagt „ ja “ und “ yes ” dazu", "Sie sagt „ja“ und “yes” dazu"),
        ("Кафе Anna ' s и ' Луна ' рядом", "Кафе Anna's и 'Луна' рядом"),
    ],
)
def test_punctuation_is_closed_up(tokenised, written):
    assert detokenize(Tree.from_texts([tokenised])).text == written


def test_chinese_keeps_spaces_only_between_latin_words():
    tree = detokenize(
        chain("他 在 New York 住 了 3 年 ，", "读 “ Big Sur , Vol 2 ” 。"), chinese=True
    )
    assert tree.edu_texts == ("他在New York住了3年，", "读“Big Sur, Vol 2”。")
    assert tree.text == "".join(tree.edu_texts)


@pytest.mark.parametrize(
    "sentences",
    [
        [["Дождь шёл,", "пока мы спали."], ["Утром стихло."]],
        [["«Стой!»", "— крикнул он."], ["— Зачем?"]],
        [["河水上涨。", "[1][2]"], ["桥关了，", "船停了。"]],
        [["Погода"], ["Шёл дождь."], ["Потом снег."]],
        [["После обеда", "Анна ушла."]],
    ],
)
def test_sentences(sentences):
    tree = chain(*(edu for sentence in sentences for edu in sentence))
    found = [tree.text[s.start : s.end].replace(" ", "") for s in find_sentences(tree)]
    assert found == ["".join(sentence).replace(" ", "") for sentence in sentences]


def test_rrg_follows_gums_split_and_repairs_only_training_trees(tmp_path):
    for name in ("news_nasa", "bio_byron", "news_other"):
        write(tmp_path / f"GUM_{name}_RU.rs3", chain("Раз ,", "два .", nuclearity="SN"))
    splits = read("rrg", tmp_path)
    (train,), (dev,), (test,) = splits.values()
    assert (dev.id, test.id) == ("GUM_bio_byron_RU", "GUM_news_nasa_RU")
    assert (train.text, train.extra) == ("Раз, два.", {"genre": "news", "lang": "ru"})
    assert [d.tree.root.nuclearity for d in (train, dev, test)] == ["NN", "SN", "SN"]


def test_potsdam_has_no_headlines_or_relations(tmp_path):
    tree = chain(
        "Titel", "Es regnet ,", "wir bleiben .", relation="reason", nuclearity="SN", first=1
    )
    write(tmp_path / "maz-6000.rs3", tree)
    (document,) = read("potsdam", tmp_path)["dev"]
    assert document.text == "Es regnet, wir bleiben."
    assert (document.tree.root.nuclearity, document.tree.root.relation) == ("SN", "unknown")


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_gcdt_is_fetched_without_its_second_annotations(tmp_path, packing):
    upstream, target = tmp_path / "upstream", tmp_path / "assets" / "gcdt"
    wanted = write(upstream / "data/rs3/test/gcdt_bio_a.rs3", chain("他 来 了 。", "-LSB- 1 -RSB-"))
    for other in ("rs3/double", "autotrans_rs3/test"):
        write(upstream / "data" / other / wanted.name, chain("别的", "文本"))
    left_over = write(target / "train/gcdt_bio_old.rs3", chain("旧的", "文本"))
    source = shutil.make_archive(str(upstream), packing, upstream) if packing else str(upstream)

    with pytest.raises(ValueError, match="gcdt_checksum"):
        fetch_treebank(TREEBANKS["gcdt"], source, target, "0")
    assert left_over.exists()

    fetch_treebank(TREEBANKS["gcdt"], source, target, digest([wanted]))
    texts = {split: [d.text for d in found] for split, found in read("gcdt", target).items()}
    assert texts == {"train": [], "dev": [], "test": ["他来了。[1]"]}


def test_a_source_without_the_corpus_is_named(tmp_path: Path):
    with pytest.raises(OSError, match=r"cannot fetch .*--vars\.rrg PATH"):
        fetch_treebank(TREEBANKS["rrg"], str(tmp_path), tmp_path / "assets" / "rrg", "0")
