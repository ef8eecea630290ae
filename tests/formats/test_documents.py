import socket
import sys
import zipfile

import pytest

from spacy_c2r.cli import main
from spacy_c2r.formats import load
from tests.files import SCAN, docx, lines, page, paragraph, pdf, table

PROSE = "The harbour closed early because the fog was thick, and the ferries stayed in port. "


@pytest.fixture
def read(tmp_path):
    def read(suffix, data):
        (path := tmp_path / f"a.{suffix}").write_bytes(data)
        return load(path)

    return read


def blocks(document):
    return [(block.kind, document.text[block.start : block.end]) for block in document.blocks]


@pytest.mark.parametrize("prose", ["Ships slowed.", (PROSE * 4).strip()])
def test_a_page_gives_its_article(read, prose):
    article = f"""<header><h1>Fog closes the port</h1></header><article><p>{prose}</p>
        <h2>Why <a href="#why">#</a></h2><p>It was <b>very</b>
        <a href="/fog">thick</a>, said <code>radar</code>.</p>
        <ul><li>One boat</li><li>Two boats</li></ul>
        <pre>if fog:\n    wait()</pre>
        <table><tr><td>Day</td><td>Boats</td></tr><tr><td>a|b</td><td>2</td></tr></table></article>"""
    assert blocks(read("html", page(article, "Fog closes the port | Harbour News"))) == [
        ("heading", "# Fog closes the port"),
        ("paragraph", prose),
        ("heading", "## Why"),
        ("paragraph", "It was very thick, said `radar`."),
        ("list_item", "- One boat"),
        ("list_item", "- Two boats"),
        ("code", "```\nif fog:\n    wait()\n```"),
        ("table", "| Day | Boats |\n| --- | --- |\n| a\\|b | 2 |"),
    ]


def test_a_long_page_keeps_its_codes_indentation_and_loses_its_advert(read):
    article = f"""<article><h1>Fog</h1><p>{PROSE * 4}</p><div class="ad">Cheap fuel here!</div>
        <pre><code>if fog:\n    wait()\n</code></pre><p>It cleared.</p></article>"""
    assert blocks(read("html", page(article, "Fog")))[2:] == [
        ("code", "```\nif fog:\n    wait()\n```"),
        ("paragraph", "It cleared."),
    ]


@pytest.mark.parametrize("prose", ["Ships slowed.", PROSE * 4])
def test_a_list_keeps_its_numbers(read, prose):
    article = f"""<article><p>{prose}</p><ol start="9"><li>Cast off.</li>
        <li> <p><b>Steer</b> out.</p><ol><li>To port.</li></ol></li><li value="20">Moor.</li></ol>
        <p>Then count.</p><ol reversed><li>Two boats.</li><li>One boat.</li></ol></article>"""
    items = [text for kind, text in blocks(read("html", page(article))) if kind == "list_item"]
    assert items == [
        *("9. Cast off.", "10. Steer out.", "1. To port.", "20. Moor."),
        *("2. Two boats.", "1. One boat."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_page_is_read_in_its_own_encoding(read, encoding):
    text = f"The café shut – “again”. {PROSE}".strip()
    html = f'<html><head><meta charset="{encoding}"></head><body><p>{text}</p></body></html>'
    assert read("htm", html.encode(encoding)).text == f"{text}\n"


def test_word_keeps_headings_lists_and_tables(read):
    body = [
        paragraph("Fog", "Title"),
        paragraph("Why 2", "toc 1"),
        paragraph("Why", "Heading 2"),
        paragraph("Use a_b * 2 <now> & rest."),
        paragraph("<!-- opens a comment."),
        paragraph("One boat", is_item=True),
        paragraph("Never again.", "Quote"),
        table(["Boats"], ["Ferry", "2"]),
        table(["A box round prose."]),
    ]
    assert blocks(read("docx", docx("".join(body)))) == [
        ("heading", "# Fog"),
        ("heading", "## Why"),
        ("paragraph", "Use a_b * 2 <now> & rest."),
        ("paragraph", "\\<!-- opens a comment."),
        ("list_item", "- One boat"),
        ("quotation", "> Never again."),
        ("table", "| Boats |  |\n| --- | --- |\n| Ferry | 2 |"),
        ("paragraph", "A box round prose."),
    ]


def test_a_paragraph_in_a_headings_style_is_a_paragraph(read):
    texts = ["Costs etc.", "Why did the harbour close so early on that day in March?", PROSE]
    document = read("docx", docx("".join(paragraph(text, "Heading 2") for text in texts)))
    assert [block.kind for block in document.blocks] == ["heading", "heading", "paragraph"]


def test_cells_stay_in_their_columns_beside_one_that_is_merged_down(read):
    rows = table(["Port", "Day", "Fare"], ["Oban", "Mon", "4"], ["below", "Tue", "5"])
    for text, merge in (("Oban", "restart"), ("below", "continue")):
        mark = f'<w:tcPr><w:vMerge w:val="{merge}"/></w:tcPr>'
        rows = rows.replace(paragraph(text), mark + paragraph(text))
    assert read("docx", docx(rows)).text.splitlines()[2:] == [
        "| Oban | Mon | 4 |",
        "|  | Tue | 5 |",
    ]


def test_a_pdf_comes_in_reading_order_without_headers_or_hyphens(read):
    words = "north south east west upper lower".split()  # noqa: SIM905

    def column(word):
        middle = [f"and the {word} boats stayed in the port" for _ in range(12)]
        return [
            f"ly the fog closed the {word} har-",
            "bour for the whole of the day",
            *middle,
            "but then the weather cleared quick-",
        ]

    pages = [
        lines(["Harbour Gazette, spring issue"], y=760, size=9)
        + lines(column(words[2 * n + 1]), x=330)
        + lines(column(words[2 * n]))
        + lines([str(n + 1)], x=300, y=30, size=9)
        for n in range(3)
    ]
    expected = " ".join(line for word in words for line in column(word)).replace("- ", "")
    assert read("pdf", pdf(pages)).text == f"{expected}\n"


OPEN = [
    "The harbour closed early because the fog was thick, and the ferries",
    "stayed in port for the whole of the day, so that in the end the",
    "master of the harbour had to ring the office of the mayor of New",
]


@pytest.mark.parametrize("note", ["", "1 See the board's report.", "Printed in Oban"])
@pytest.mark.parametrize("rest", ["York on Monday.", "roads on Monday."])
def test_a_sentence_goes_on_over_a_page_and_past_its_notes(read, note, rest):
    pages = [lines(OPEN) + lines([note], y=110, size=8), lines([rest])]
    found = [text for _, text in blocks(read("pdf", pdf(pages)))]
    assert found == [" ".join([*OPEN, rest]), *filter(None, [note])]


def test_a_short_last_line_ends_its_paragraph_without_a_stop(read):
    pages = [lines([*OPEN[:2], "master rang Oban"]), lines(["Rain fell on Monday."])]
    assert len(read("pdf", pdf(pages)).blocks) == 2


def test_small_print_under_a_whole_paragraph_keeps_its_place(read):
    texts = ["The pilot of the ferry wrote to the board in a file called", "pilots/ferry.txt"]
    pages = [lines(texts[:1]) + lines(texts[1:], y=110, size=8), lines([PROSE[:60]])]
    assert read("pdf", pdf(pages)).text.split()[:14] == " ".join(texts).split()


def test_a_running_header_does_not_finish_a_sentence(read):
    pages = [lines(OPEN), lines(["Chapter 3: Harbours 6"])]
    assert len(read("pdf", pdf(pages)).blocks) == 2


def test_a_compound_keeps_the_hyphen_that_it_has_elsewhere(read):
    texts = ["A well-known pilot came to the harbour, and took out a well-", "known ship with-"]
    text = read("pdf", pdf([lines([*texts, "out its master, at night."])])).text
    assert text.count("well-known") == 2 and "ship without its" in text


def test_a_scanned_page_among_others_is_reported(read, tmp_path, capsys):
    document = read("pdf", pdf([lines([PROSE]), SCAN, ""]))
    assert (document.text.strip(), document.scanned_pages) == (PROSE.strip(), (2,))
    assert main(["convert", str(tmp_path / "a.pdf"), "--format", "json"]) == 0
    assert "a: these pages are scanned, and need OCR to be read: 2" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("suffix", "data", "cause"),
    [
        ("pdf", pdf([SCAN]), "scanned"),
        ("pdf", pdf([lines([PROSE]), SCAN, SCAN]), "scanned"),
        ("pdf", pdf([lines([PROSE])], is_encrypted=True), "encrypted"),
        ("pdf", pdf([lines([PROSE])])[:200], "damaged"),
        ("pdf", docx(paragraph(PROSE)), "not a PDF"),
        ("pdf", pdf([""] * 2001), "limit of 2,000 pages"),
        ("docx", b"\xd0\xcf\x11\xe0" + bytes(512), "encrypted"),
        ("docx", docx(paragraph(PROSE))[:300], "damaged"),
        ("docx", docx("<w:p>"), "damaged"),
        ("docx", docx(""), "no text"),
        ("html", page("<div id=app></div>").replace(b"Buy our boats today", b""), "no article"),
        ("html", b"", "no article"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_gives_no_text_says_why(read, suffix, data, cause):
    with pytest.raises(ValueError, match=rf"a\.{suffix}: .*{cause}"):
        read(suffix, data)


def test_a_word_file_that_unpacks_too_far_is_not_unpacked(read, monkeypatch):
    data = docx(paragraph(PROSE), filler=bytes(65 * 2**20))
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("unpacked"))
    with pytest.raises(ValueError, match="over the limit of 64 MiB"):
        read("docx", data)


def test_no_reader_fetches_what_a_file_points_at(read, tmp_path):
    (secret := tmp_path / "secret").write_text("password")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/"
        links = f'<img src="{address}"><iframe src="{address}"></iframe>'
        assert (
            read("html", page(f"<article>{links}<p>{PROSE}</p></article>")).text.strip()
            == PROSE.strip()
        )
        prolog = (
            f'<!DOCTYPE d [<!ENTITY a SYSTEM "{secret.as_uri()}"><!ENTITY b SYSTEM "{address}">]>'
        )
        assert read("docx", docx(paragraph("Fog@").replace("@", "&a;&b;"), prolog)).text == "Fog\n"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_missing_library_names_the_extra(read, monkeypatch):
    monkeypatch.delitem(sys.modules, "spacy_c2r.formats.word", raising=False)
    monkeypatch.setitem(sys.modules, "mammoth", None)
    with pytest.raises(ValueError, match=r"needs mammoth.*\[documents\]"):
        read("docx", docx(paragraph(PROSE)))
