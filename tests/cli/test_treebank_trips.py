"""A linguist's files through `parse` and `convert`."""

from pathlib import Path

import pytest

from spacy_c2r.cli import main
from spacy_c2r.discourse import Document, Signal, Tree
from spacy_c2r.formats import load, rs3
from tests import tiny
from tests.formats.test_signals import EDGE, RS4, SIGNALS
from tests.trees import nn, ns


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def parse(tiny_pipeline):
    def run(source, output, *options):
        assert main(["parse", source, "-o", output, "--model", str(tiny_pipeline), *options]) == 0
        return load(output)

    return run


def convert(source, output, *options):
    assert main(["convert", source, "-o", output, *options]) == 0
    return load(output)


def save(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_edus_that_have_been_through_rs3_are_parsed_like_the_text(parse):
    direct = parse(save("a.txt", tiny.TEXT), "direct.json")
    convert("direct.json", "a.rs3")
    again = parse("a.rs3", "again.json")
    assert (again.text, again.tree) == (tiny.TEXT, direct.tree)


@pytest.mark.parametrize("format", ["rs3", "json"])
def test_the_model_finishes_what_a_person_began(parse, format):
    nested = nn("joint-list", "Prices will rise,", nn("joint-list", "ships slowed,", "crews left."))
    began = ns("my-own", nested, "Nobody liked the delay.")
    texts = ["To save fuel,", "ships slowed.", *began.edu_texts, "The harbour closed"]
    given = Tree.from_texts(texts, [branch.shifted(2) for branch in began.branches])
    signals = (Signal((5, 6), "dm", "dm"),)
    source = save("a.rs3", rs3.dump_document(Document(given, signals=signals)))

    finished = parse(source, f"kept.{format}", "--keep-nodes")
    assert set(given.branches) < set(finished.tree.branches)
    assert (finished.tree.root.end, finished.signals) == (len(texts), signals)
    assert parse(f"kept.{format}", f"same.{format}", "--keep-nodes").tree == finished.tree
    assert "my-own" not in str(parse(source, f"replaced.{format}").tree)


@pytest.mark.parametrize("format", ["json", "jsonl", "parquet", "rsd", "rs4"])
def test_signals_and_secondary_edges_come_back(format):
    if format == "parquet":
        pytest.importorskip("pyarrow")
    convert(save("a.rs4", RS4), f"b.{format}")
    back = convert(f"b.{format}", "c.rs4")
    assert (back.signals, back.secondary_edges) == (SIGNALS, (EDGE,))


@pytest.mark.parametrize(
    ("format", "lost"), [("rs3", ["secondary edges"]), ("dis", ["signals", "secondary edges"])]
)
def test_a_format_that_cannot_hold_them_says_so(parse, capsys, format, lost):
    convert(save("a.rs4", RS4), f"b.{format}")
    parse("a.rs4", f"c.{format}", "--keep-nodes")
    notes = capsys.readouterr().err
    assert [name for name in ("signals", "secondary edges") if notes.count(name) == 2] == lost


def test_parse_names_what_the_new_tree_orphans(parse, capsys):
    assert parse(save("a.rs4", RS4), "b.rs4").signals == ()
    assert "a: the new tree orphans 2 signals (EDUs 2, 3)" in capsys.readouterr().err


def test_coarsening_keeps_the_signals_and_reaches_the_secondary_edges():
    document = convert(save("a.rs4", RS4), "b.rs4", "--classes", save("classes.tsv", "cause\twhy"))
    assert [node.relation for node in document.tree.nodes] == ["list", "why"]
    assert (document.signals, document.secondary_edges[0].relation) == (SIGNALS, "why")


def test_convert_keeps_rst_dts_two_topic_classes_apart():
    tree = ns("topic-shift", nn("Question-Answer", "Who left?", "We did."), "Rents rose.")
    found = convert(save("a.rs3", rs3.dumps(tree)), "b.dis", "--coarse").tree
    assert [node.relation for node in found.nodes] == ["topic-change", "topic-comment"]


def tok(words, starts, first="Seg=B-seg", other="Seg=O"):
    rows = (
        f"{i + 1}\t{word}\t{word.lower()}\t_\t_\t_\t_\t_\t_\t{first if i in starts else other}\n"
        for i, word in enumerate(words)
    )
    return f"# newdoc id = a\n{''.join(rows)}\n"


@pytest.mark.parametrize(
    ("options", "tags"), [((), ()), (("--disrpt-tag", "2023"), ("BeginSeg=Yes", "_"))]
)
def test_segmenting_a_gold_file_segments_and_changes_only_the_tags(parse, options, tags):
    words = ["To", "save", "fuel", ",", "ships", "slowed", "."]
    predicted = parse(save("a.tok", tok(words, range(7))), "b.tok", "--segment-only", *options)
    starts = [len(predicted.text[: edu.start].split()) for edu in predicted.tree.edus]
    assert len(starts) < len(words)
    assert Path("b.tok").read_text(encoding="utf-8") == tok(words, starts, *tags)


def test_tokens_and_columns_survive_the_json_record():
    gold = tok(["New York", "did", "n't"], [0, 2])
    convert(save("a.tok", gold), "b.jsonl")
    convert("b.jsonl", "c.tok")
    assert Path("c.tok").read_text(encoding="utf-8") == gold
