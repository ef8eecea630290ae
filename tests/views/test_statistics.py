import csv
import io
import tracemalloc
from dataclasses import replace

import pytest
from lxml import html

from spacy_c2r.cli import main
from spacy_c2r.discourse import Document
from spacy_c2r.discourse.transforms import binarize
from spacy_c2r.formats import record
from spacy_c2r.views.statistics import Statistics
from tests.trees import ns
from tests.views.documents import FERRY, random_document

HOSTILE = "=<script>\x1b[2J"


@pytest.fixture
def stored(tmp_path):
    other = Document(ns("causal-cause", "We left", "because it rained."), id="rain")
    documents = [replace(FERRY, extra={"year": year}) for year in (2024, "2024", HOSTILE)]
    path = tmp_path / "parsed.jsonl"
    path.write_text("".join(map(record.dumps, [*documents, other])))
    return str(path)


def test_counts_and_rates_by_group(stored, capsys):
    assert main(["stats", stored, "--by", "year", "--format", "csv"]) == 0
    _, *lines = csv.reader(io.StringIO(capsys.readouterr().out))
    figures = {tuple(line[:3]): line[3:] for line in lines}
    assert figures["size", "words", "2024"][0] == "42"
    assert figures["relation", "joint-list", "2024"] == ["4", "95.24", ""]
    assert figures["relation", "joint-list", "(none)"] == ["0", "0.0", ""]
    assert figures["relation_class", "causal", "(none)"] == ["1", "200.0", ""]
    assert figures["content_type", "main_event", f"'{HOSTILE}"][0] == "1"
    assert figures["depth", "all", "2024"] == ["12", "285.71", "2.5"]
    assert figures["edu_length", "all", "2024"][2] == "3.5"
    assert figures["edu_length", "3 to 5", "2024"][0] == "6"


def test_a_list_counts_the_same_in_a_binary_tree():
    def relations(document):
        statistics = Statistics()
        statistics.add(document, "")
        return [figure for figure in statistics.figures() if figure.measure == "relation"]

    assert relations(FERRY) == relations(replace(FERRY, tree=binarize(FERRY.tree)))


def test_the_table_and_the_chart_keep_values_as_text(stored, tmp_path, capsys):
    assert main(["stats", stored, "--by", "year"]) == 0
    table = capsys.readouterr().out
    assert "\x1b" not in table
    assert ["joint-list", "2024", "4", "95.24"] in [line.split() for line in table.splitlines()]
    assert main(["stats", stored, "--by", "year", "-o", str(tmp_path / "chart.html")]) == 0
    page = html.fromstring((tmp_path / "chart.html").read_bytes())
    assert not page.xpath("//script | //*[@src or @href]")
    assert "=<script>" in page.text_content()
    assert page.xpath("//tr[th='causal-cause']//div[contains(@style, 'width:100.0%')]")


def test_memory_does_not_grow_with_the_documents():
    statistics, documents, sizes = Statistics(), [*map(random_document, range(20))], []
    tracemalloc.start()
    for _ in range(2):
        for document in documents * 15:
            statistics.add(document, "")
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < 10_000


def test_bad_records_are_reported_and_the_rest_counted(stored, tmp_path, capsys):
    (tmp_path / "raw.jsonl").write_text('{"text": "Not parsed."}\nnot json\n')
    assert main(["stats", stored, str(tmp_path / "raw.jsonl"), "-f", "csv"]) == 1
    output, errors = capsys.readouterr()
    assert "size,documents,4," in output
    assert "run `c2r parse` first" in errors and "2 of 6 documents failed" in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--by", "yaer"], "no record has the key 'yaer'"), (["-o", "x.pdf"], "cannot write 'pdf'")],
)
def test_bad_requests_are_refused(stored, capsys, arguments, message):
    assert main(["stats", stored, *arguments]) == 1
    output, errors = capsys.readouterr()
    assert message in errors and not output
