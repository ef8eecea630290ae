"""A born-digital PDF as Markdown. LiteParse finds the reading order and the running headers."""

import re

from liteparse import LiteParse, ParseError
from liteparse.types import ParsedPage
from markdown_it import MarkdownIt

from ..discourse import Document, Tree
from . import markup
from .pdf_flow import flowing_markdown

MAX_PAGES = 2000
_HEADER_BYTES = 1024
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_SCRIPT_TAG = re.compile("&lt;(/?su[bp])&gt;")
_GAP = r"(?:</em>|</strong>)*</p>\n(?:<hr />\n)*<p>(?:<em>|<strong>)*"
# The end of a page or a column ends LiteParse's paragraph, even inside a sentence or a word.
_JOINS = [
    (re.compile(rf"(?<=[a-z])-{_GAP}(?=[a-z])"), ""),
    (re.compile(rf"(?<=\w-){_GAP}(?=\w)"), ""),
    (re.compile(rf"(?<=[\w,;]){_GAP}(?=[a-z])|(?<=,){_GAP}"), " "),
    (re.compile(r"( [a-z]+)</p>\n<hr />\n<p>(?=[^<]*[.,] )"), r"\1 "),
]


def load_document(data: bytes) -> Document:
    # LiteParse would hand any other kind of file to an outside converter.
    if (start := data.find(b"%PDF-", 0, _HEADER_BYTES)) < 0:
        raise ValueError("the file is damaged, or not a PDF")
    try:
        if _reader(1).parse(data[start:]).total_pages > MAX_PAGES:
            raise ValueError(f"the PDF is over the limit of {MAX_PAGES:,} pages: split it")
        pages = _reader(MAX_PAGES).parse(data[start:]).pages
    except ParseError as error:
        if re.search("(?i)password|security", str(error)):
            raise ValueError("the PDF is encrypted: save a copy with no password") from error
        raise ValueError(f"the PDF is damaged: {error}") from error
    scanned = tuple(number for number, page in enumerate(pages, 1) if _is_scanned(page))
    if len(scanned) * 2 > len(pages) or not any(page.text.strip() for page in pages):
        raise ValueError("the PDF is scanned, or has no readable text: run OCR on it first")
    html = _MARKDOWN.render(flowing_markdown(pages))
    for pattern, joint in _JOINS:
        html = pattern.sub(joint, html)
    text = markup.to_markdown(markup.parse(_SCRIPT_TAG.sub(r"<\1>", html)))
    return Document(Tree(text), scanned_pages=scanned)


def _reader(max_pages: int) -> LiteParse:
    return LiteParse(
        ocr_enabled=False,
        output_format="markdown",
        image_mode="off",
        extract_links=False,
        extract_blocks=True,
        include_complexity=True,
        max_pages=max_pages,
        quiet=True,
    )


def _is_scanned(page: ParsedPage) -> bool:
    reasons = page.complexity.reasons if page.complexity else ()
    return "scanned" in reasons
