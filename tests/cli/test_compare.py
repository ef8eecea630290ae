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
