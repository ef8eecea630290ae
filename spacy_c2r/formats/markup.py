"""HTML as the Markdown that pages, Word files and PDFs are all read into.

Only blocks are marked. Emphasis and addresses would stand between the words that are parsed.
"""

import re
import sys
import textwrap
from typing import Any

import lxml.html
from markdownify import MarkdownConverter

_INLINE = ["a", "b", "strong", "i", "em", "del", "s", "img", "video", "hr"]
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_BLOCK_MARK = re.compile(r"(?m)^(?=#{1,6} |```|~~~|<[!?]|<(?:pre|script|style|textarea)\b)")
# A table that is a box round prose, or lays out a page, holds what no cell of Markdown can.
_LAYOUT_TABLES = (
    "//table[.//table or .//pre or .//h1 or .//h2 or .//h3 or not(.//tr[count(td | th) > 1])]"
)
# A span of a million columns would be written out.
_MAX_SPAN = 100
_LONGEST_HEADING, _LONGEST_WITH_STOP = 30, 8  # words


class _Converter(MarkdownConverter):
    def convert_sup(self, element: Any, text: str, parent_tags: set[str]) -> str:
        """A note's number or an exponent must not join the digits before it."""
        return text.translate(_RAISED) if re.fullmatch(r"[\d\s,+−-]+", text) else text

    def convert_p(self, element: Any, text: str, parent_tags: set[str]) -> str:
        return super().convert_p(element, _BLOCK_MARK.sub(r"\\", text), parent_tags)  # type: ignore[misc]

    def convert_li(self, element: Any, text: str, parent_tags: set[str]) -> str:
        marker = f"{element.get('value', 1)}. " if element.parent.name == "ol" else "- "
        body = textwrap.indent(text.strip(), " " * len(marker)).lstrip()
        return f"{marker}{body}\n" if body else "\n"

    def convert_pre(self, element: Any, text: str, parent_tags: set[str]) -> str:
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
        return f"\n\n{fence}\n{text.strip('\n')}\n{fence}\n\n" if text.strip() else ""

    def convert_td(self, element: Any, text: str, parent_tags: set[str]) -> str:
        span = _span(element, "colspan")
        return f" {' '.join(text.split()).replace('|', r'\|')} |" + "  |" * (span - 1)

    convert_th = convert_td

    def convert_tr(self, element: Any, text: str, parent_tags: set[str]) -> str:
        return f"|{text}\n" if text.strip("| ") else ""

    def convert_table(self, element: Any, text: str, parent_tags: set[str]) -> str:
        """The first row is the header, which must be as wide as any."""
        caption: list[str] = []
        rows: list[str] = []
        for line in filter(str.strip, text.split("\n")):
            (rows if line.startswith("|") else caption).append(line)
        if rows:
            widths = [row.count(" |") for row in rows]
            rows[0] += "  |" * (max(widths) - widths[0])
            rows.insert(1, "|" + " --- |" * max(widths))
        return "\n\n" + "\n\n".join([*caption, "\n".join(rows)]) + "\n\n"


def parse(html: str) -> lxml.html.HtmlElement:
    # Otherwise the parser stops, without a word, at a long text or deep nesting.
    parser = lxml.html.HTMLParser(huge_tree=True)
    return lxml.html.document_fromstring(f"<body>{html}", parser)


def to_markdown(root: lxml.html.HtmlElement) -> str:
    for table in root.xpath(_LAYOUT_TABLES):
        for part in table.xpath("(. | ./*)/tr/* | (. | ./*)/tr | thead | tbody | tfoot | ."):
            part.tag = "div"
    for table in root.xpath("//table[.//*[@rowspan]]"):
        _keep_columns(table)
    for heading in root.xpath("//h2 | //h3 | //h4 | //h5 | //h6"):
        if _is_prose(heading.text_content().split()):
            heading.tag = "p"
    number_items(root)
    converter = _Converter(
        bs4_options="lxml",
        strip=_INLINE,
        heading_style="atx",
        escape_asterisks=False,
        escape_underscores=False,
        wrap=True,
        wrap_width=None,
    )
    markdown = converter.convert(lxml.html.tostring(root, encoding="unicode")).strip()
    return markdown and f"{markdown}\n"


def number_items(root: lxml.html.HtmlElement) -> None:
    """Give each item of an ordered list the `value` that a browser shows."""
    for ordered in root.iter("ol"):
        items, is_reversed = ordered.findall("li"), "reversed" in ordered.attrib
        number = _integer(ordered, "start", len(items) if is_reversed else 1)
        for item in items:
            number = _integer(item, "value", number)
            item.set("value", str(number))
            number = max(number - 1, 0) if is_reversed else number + 1


def _integer(element: Any, name: str, default: int) -> int:
    digits = element.get(name, "").strip()
    return int(digits[:9]) if digits.isdecimal() else default


def _is_prose(words: list[str]) -> bool:
    """Reports often give their paragraphs a heading's style, in order to number them."""
    is_sentence = len(words) > _LONGEST_WITH_STOP and words[-1].endswith(".")
    return is_sentence or len(words) > _LONGEST_HEADING


def _keep_columns(table: lxml.html.HtmlElement) -> None:
    """Put empty cells under one that spans rows, or the cells beside them would move left."""
    covered: dict[int, int] = {}  # each column's last row that a cell from above reaches
    for number, row in enumerate(table.xpath(".//tr")):
        column = 0
        for cell in row.xpath("td | th"):
            while covered.get(column, -1) >= number:
                cell.addprevious(row.makeelement("td"))
                column += 1
            end = column + _span(cell, "colspan")
            last_row = number + _span(cell, "rowspan", sys.maxsize) - 1
            covered |= dict.fromkeys(range(column, min(end, _MAX_SPAN)), last_row)
            column = end


def _span(cell: Any, name: str, most: int = _MAX_SPAN) -> int:
    return min(_integer(cell, name, 1) or 1, most)
