"""The article of a saved web page, as Markdown."""

import re
import warnings
from copy import deepcopy

from lxml.html import HtmlElement, XHTMLParser, fromstring

from . import markup
from .text import MAX_BYTES

with warnings.catch_warnings():
    # Its downloader, which is never used here, warns that it lacks an optional package.
    warnings.simplefilter("ignore")
    import trafilatura
    from trafilatura.settings import DEFAULT_CONFIG

_CLUTTER = [
    "//nav",
    "//body//*[@class = 'ad' or @class = 'ads' or @class = 'advert' or @class = 'advertisement']",
    "//*[contains(@class, 'mw-editsection')]",
    "(//h1 | //h2 | //h3 | //h4 | //h5 | //h6)//a[. = '#' or . = '¶' or . = '§']",
]
_NUMBER = re.compile(r"⟦item (\d+)⟧")
# Below its usual minimum, trafilatura gives the whole page's text with no structure.
_SHORT_PAGE = deepcopy(DEFAULT_CONFIG)
_SHORT_PAGE["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "1"


def to_markdown(data: bytes) -> str:
    page = trafilatura.load_html(data, MAX_BYTES)
    if page is None:
        page = trafilatura.load_html(b"<html><body>" + data)
    if page is not None:
        _mark_code(page)
        _mark_numbers(page)
    for config in (DEFAULT_CONFIG, _SHORT_PAGE):
        html = trafilatura.extract(
            page,
            output_format="html",
            include_comments=False,
            include_formatting=True,
            prune_xpath=_CLUTTER,
            config=config,
        )
        # An HTML parser would end a paragraph at the `pre` of inline code.
        article = fromstring(html or "<html/>", parser=XHTMLParser(huge_tree=True))
        if len(article.xpath("//body/*")) > 1:
            break
    if page is None or not article.text_content().strip():
        raise ValueError(
            "the page has no article text: if a script builds it, save it from a browser"
        )
    if (text := article.text_content()).count("\ufffd") * 20 > len(text):
        raise ValueError("the file is damaged, or not a web page")
    _mend_code(article)
    _restore_numbers(article)
    _add_headline(article, page)
    return markup.to_markdown(article)


def _mark_code(page: HtmlElement) -> None:
    """Trafilatura takes a bare `pre` for a quotation, and runs its lines together."""
    for block in page.xpath("//pre[not(code)]"):
        code = block.makeelement("code")
        code.text, block.text = block.text, None
        code.extend(block)
        block.append(code)


def _mark_numbers(page: HtmlElement) -> None:
    """Trafilatura drops every attribute, so an item's number passes through it as text."""
    irregular = page.xpath("//ol[@start or @reversed or li/@value]/li")
    markup.number_items(page)
    for item in irregular:
        for text in item.xpath("(.//text()[normalize-space()])[1]"):
            place = "tail" if text.is_tail else "text"
            setattr(text.getparent(), place, f"⟦item {item.get('value')}⟧{text.lstrip()}")


def _restore_numbers(article: HtmlElement) -> None:
    for text in article.xpath("//text()[contains(., '⟦item ')]"):
        holder, place = text.getparent(), "tail" if text.is_tail else "text"
        container = holder.getparent() if text.is_tail else holder
        items = container.xpath("ancestor-or-self::li[parent::ol]")
        # The item may have lost its list, and then its number is a part of its text.
        setattr(holder, place, _NUMBER.sub("" if items else r"\1. ", text))
        for item, number in zip(reversed(items), reversed(_NUMBER.findall(text)), strict=False):
            item.set("value", number)


def _mend_code(article: HtmlElement) -> None:
    """Trafilatura writes all code as `pre`, also inside a sentence or another `pre`."""
    for line_break in article.xpath("//pre//br"):
        line_break.tag, line_break.text = "span", "\n"
    for code in article.xpath("//pre"):
        if code.xpath("ancestor::pre"):
            code.tag = "span"
            # It indents the inner one, which would indent the code's first line.
            if (
                len(outer := code.getparent()) == 1
                and not f"{outer.text or ''}{code.tail or ''}".strip()
            ):
                outer.text = code.tail = None
        elif code.getparent().tag != "body" and "\n" not in code.text_content().strip():
            code.tag = "code"


def _add_headline(article: HtmlElement, page: HtmlElement) -> None:
    """It often stands outside the article's own element, and the page's title repeats it."""
    title = _words(page.findtext(".//title") or "")
    headlines = [_words(heading.text_content()) for heading in page.iter("h1")]
    title = title or next(iter(headlines), "")
    # The site's name may be in both too, and is usually the shorter.
    headline = max((one for one in headlines if one in title), key=len, default="")
    kept = {_words(part.text_content()) for part in article.xpath("//h1 | //h2 | //h3")}
    if len(headline) * 3 > len(title) and headline not in kept and not article.xpath("//h1"):
        heading = article.makeelement("h1")
        heading.text = headline
        article.find("body").insert(0, heading)


def _words(text: str) -> str:
    return " ".join(text.split())
