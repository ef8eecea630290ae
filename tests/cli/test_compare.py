import json

import pytest

from spacy_c2r.cli import main
from spacy_c2r.discourse import Document, Tree
from spacy_c2r.formats import Writer
from tests.trees import nn, ns

GOLD = ns(
    "causal-cause", nn("joint-list", "Rents rose ,", "shops shut ,", "we left"), "as it grew ."
)
NESTED = nn("joint-list", "Rents rose,", nn("joint-list", "shops shut,", "we left"))
RELABELLED = ns("causal-result", NESTED, "as it grew.")


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(output, format=None, **trees):
    with Writer(output, format) as writer:
        for id_, tree in trees.items():
            writer.write(Document(tree, id=id_))
    return output


@pytest.fixture
def compare(capsys):
    def run(*args, status=0):
        assert main(["compare", *args, "--format", "json"]) == status
        return json.loads(capsys.readouterr().out)

    return run


def test_formats_tokenisation_and_binarising_do_not_count(compare):
    files = save("gold.rs3", a=GOLD), save("other.dis", b=RELABELLED)
    result = compare(*files, "--differences")
    f1 = {metric: score["f1"] for metric, score in result["scores"].items()}
    assert f1["segmentation"] == f1["original_nuclearity"] == f1["rst_span"] == 1
    assert (f1["original_full"], f1["rst_full"]) == pytest.approx((2 / 3, 5 / 6))
    assert result["confusion"]["causal-cause"] == {"causal-result": 1}
    assert result["kappa"] == {"nuclearity": 1, "relation": 0.4}
    (difference,) = result["differences"]
    assert difference["predicted"]["relation"] == "causal-result"
    assert compare(*files, "--coarse")["scores"]["original_full"]["f1"] == 1


def test_segmentation_may_differ(compare):
    merged = ns("causal-cause", "Rents rose, shops shut, we left", "as it grew.")
    scores = compare(save("a.rs3", a=GOLD), save("b.rsd", a=merged))["scores"]
    assert (scores["segmentation"]["precision"], scores["segmentation"]["recall"]) == (1, 0.5)
    assert (scores["original_full"]["correct"], scores["original_full"]["gold"]) == (1, 3)


def test_edus_alone_get_no_parseval(compare):
    result = compare(save("a.rs3", a=GOLD), save("b.tok", a=GOLD))
    assert (list(result["scores"]), result["segmentation_only"]) == (["segmentation"], ["a"])


def test_whatever_is_not_scored_is_named(compare, tmp_path):
    save("gold", "rs3", good=GOLD, changed=GOLD, missing=GOLD, twice=GOLD, raw=GOLD, broken=GOLD)
    changed = Tree.from_texts(["Rents rose, ships shut"])
    save("ours", "json", good=GOLD, changed=changed, extra=GOLD, twice=GOLD, raw=Tree(GOLD.text))
    save("ours", "dis", twice=GOLD)
    (tmp_path / "ours/broken.dis").write_text("( Root")
    result = compare("gold", "ours", status=1)
    causes = {failure["id"]: failure["error"] for failure in result["not_scored"]}
    assert (result["documents"], len(causes)) == (1, 6)
    assert "shops" in causes["changed"] and "ships" in causes["changed"]
    assert "predicted has no document" in causes["missing"]
    assert "gold has no document" in causes["extra"]
    assert "2 documents" in causes["twice"]
    assert "raw text" in causes["raw"]
    assert "broken.dis: line 1" in causes["broken"]


def test_nothing_to_score_is_an_error(tmp_path, capsys):
    (tmp_path / "empty").mkdir()
    assert main(["compare", save("a.rs3", a=GOLD), "empty"]) == 1
    assert main(["compare", "a.rs3", save("b.rs3", a=ns("cause", "Other", "words"))]) == 1
    out, errors = capsys.readouterr()
    assert not out and "empty: the folder has no" in errors and "texts differ" in errors


def test_a_second_system_gets_a_paired_test(compare, capsys):
    gold = save("gold", "rs3", **dict.fromkeys("abcdef", GOLD))
    first = save("first.jsonl", **dict.fromkeys("fedcba", RELABELLED))
    result = compare(gold, first, gold)
    assert result["second"]["scores"]["original_full"]["f1"] == 1
    assert result["paired"]["original_full"]["difference"] == pytest.approx(1 / 3)
    assert result["paired"]["original_full"]["p"] < 0.01 < result["paired"]["original_span"]["p"]

    assert main(["compare", gold, first, gold, "--differences"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "original Parseval full 66.7 66.7 66.7 18 18" in lines
    assert "original Parseval full +33.3 +33.3 +33.3 0.0005" in lines
    assert "1 causal-cause . 6 ." in lines
    assert any("a: gold 1-4 causal-cause (NS), predicted 1-4 causal-result" in x for x in lines)


def test_draws_the_trees_and_spares_its_inputs(tmp_path, capsys):
    files = save("a.json", a=GOLD), save("b.json", a=RELABELLED)
    assert main(["compare", *files, "--output", "both.html"]) == 0
    page = (tmp_path / "both.html").read_text(encoding="utf-8")
    assert "causal-cause" in page and "causal-result" in page
    assert main(["compare", *files, "--output", "b.json"]) == 1
    assert "is an input" in capsys.readouterr().err


def test_several_annotators_get_pairwise_and_mean_agreement(compare, capsys):
    folders = [
        save("ann", "rs3", a=GOLD, b=GOLD),
        save("bo", "dis", a=RELABELLED, b=GOLD),
        save("cy", "json", a=GOLD),
    ]
    result = compare(*folders, "--agreement", status=1)
    assert [(*pair["annotators"], pair["documents"]) for pair in result["pairs"]] == [
        ("ann", "bo", 2),
        ("ann", "cy", 1),
        ("bo", "cy", 1),
    ]
    full = [pair["f1"]["original_full"] for pair in result["pairs"]]
    assert full == pytest.approx([5 / 6, 1, 2 / 3])
    assert result["mean"]["f1"]["original_full"] == pytest.approx(5 / 6)
    assert [failure["error"] for failure in result["not_scored"]] == [
        "b: cy has no document with this id"
    ]
    for key, means in compare(*folders[::-1], "--agreement", status=1)["mean"].items():
        assert means == pytest.approx(result["mean"][key])
    assert compare(*folders, "--agreement", "--coarse", status=1)["mean"]["kappa"]["relation"] == 1

    assert main(["compare", *folders, save("di", "edus", a=GOLD, b=GOLD)]) == 1
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "Agreement 1+2 1+3 1+4 2+3 2+4 3+4 Mean" in lines
    assert "original Parseval full F1 83.3 100.0 - 66.7 - - 83.3" in lines


def test_an_annotator_given_twice_is_refused(capsys):
    assert main(["compare", save("a.rs3", a=GOLD), "./a.rs3", "--agreement"]) == 1
    assert "given twice" in capsys.readouterr().err


def labelled(name, relation):
    return save(name, a=ns(relation, "Rents rose,", "so we left."))


@pytest.mark.parametrize(
    ("gold", "predicted", "f1"),
    [
        ("topic-change", "topic-comment", 0),
        ("topic-shift", "Topic-Drift", 1),
        ("purpose", "enablement", 1),
    ],
)
def test_rst_dt_is_scored_by_its_own_classes(compare, gold, predicted, f1):
    result = compare(labelled("a.dis", gold), labelled("b.dis", predicted), "--coarse")
    assert result["scores"]["original_full"]["f1"] == f1


@pytest.mark.parametrize("gap", ["\t", ",", ";", "  "])
def test_other_labels_need_a_mapping_file(compare, capsys, tmp_path, gap):
    files = labelled("a.dis", "volitional-result"), labelled("b.dis", "nonvolitional-result")
    assert main(["compare", *files, "--coarse"]) == 1
    assert "give --classes" in capsys.readouterr().err
    mapping = f"\ufeff# mine\r\nVolitional-Result{gap}result\r\nnonvolitional-result{gap}result\r\n"
    (tmp_path / "classes.txt").write_text(mapping, encoding="utf-8")
    assert list(compare(*files, "--classes", "classes.txt")["relations"]) == ["result"]
    assert main(["compare", *files, "--classes", "classes.txt", "-o", "classes.txt", "--overwrite"])
    assert "is an input" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ("a\tb\nc", "line 2 needs"),
        ("a\tb\nA\tc", "second class"),
        ("", "no label"),
        (None, "takes gum"),
    ],
)
def test_a_bad_mapping_file_is_refused(capsys, tmp_path, mapping, message):
    if mapping is not None:
        (tmp_path / "classes.txt").write_text(mapping)
    assert main(["compare", labelled("a.dis", "a"), "a.dis", "--classes", "classes.txt"]) == 1
    assert message in capsys.readouterr().err
