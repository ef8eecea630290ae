"""Mending what the ends of a PDF's lines, columns and pages do to its text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from liteparse.types import LayoutBlock, ParsedPage, TextItem

from ..discourse.scripts import is_closed

_PAGE_BREAK = "---"
_SMALL_PRINT, _FULL_LINE = 0.92, 0.9  # of the body's size; of the paragraph's width
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"(?<![^\W\d_])(?=([^\W\d_]{2,})-([^\W\d_]{2,}))")
_OPEN = re.compile(r"[\w,;-]$")
_NOTE_MARK = re.compile(r"(?:<sup>\w*</sup>|[⁰¹²³⁴-⁹]+)$")
_NO_LETTERS = re.compile(r"</?su[bp]>|[\W\d_]")


def flowing_markdown(pages: Sequence[ParsedPage]) -> str:
    """The pages' Markdown, with each paragraph whole and the notes that interrupted it after it."""
    size = _size(item for page in pages for item in page.text_items)
    parts: list[str] = []
    # The last page ended inside `parts[-1]`, and these notes stood under it.
    runs_on, waiting = False, list[str]()
    for page in pages:
        blocks = [block for block in page.blocks or () if block.text]
        paragraphs = {_letters(b.text): b for b in blocks if b.kind == "paragraph"}
        body, notes = _split_notes(page, blocks, size)
        if not body:
            continue
        last = paragraphs.get(_letters(body[-1]))
        is_cut_off = bool(last and _is_cut_off(page, last))
        if runs_on and (first := paragraphs.get(_letters(body[0]))) and _goes_on(page, first):
            # A hyphen's join is made later, at the break.
            parts[-1] += (f"\n\n{_PAGE_BREAK}\n\n" if parts[-1].endswith("-") else " ") + body.pop(
                0
            )
            if not body and is_cut_off:
                waiting += notes
                continue
            parts += waiting
        else:
            parts += [*waiting, _PAGE_BREAK]
        # Small print after a whole paragraph may be code or references, so it keeps its place.
        parts += body if is_cut_off else body + notes
        runs_on, waiting = is_cut_off, notes if is_cut_off else []
    return _with_hyphens("\n\n".join(parts + waiting), pages)


def _split_notes(
    page: ParsedPage, blocks: list[LayoutBlock], size: float
) -> tuple[list[str], list[str]]:
    """A page's Markdown in parts: those of its body, and those in small print after it."""

    def is_note(block: LayoutBlock) -> bool:
        return block.kind != "heading" and _size(_items(page, block)) < _SMALL_PRINT * size

    notes = list(takewhile(is_note, reversed(blocks)))
    parts = [part for part in page.markdown.split("\n\n") if part.strip()]
    end, left = len(parts), sum(len(_letters(block.text)) for block in notes)
    while end and (left > 0 or (notes and parts[end - 1] == _PAGE_BREAK)):
        end -= 1
        left -= len(_letters(parts[end]))
    return (parts[:end], parts[end:]) if end and not left else (parts, [])


def _is_cut_off(page: ParsedPage, block: LayoutBlock) -> bool:
    """Whether the last of a paragraph's several lines is full, and ends inside a sentence."""
    items, box = list(_items(page, block)), block.bbox
    if not (items and box and _OPEN.search(_text(block))):
        return False
    last = items[-1]
    return last.y > items[0].y + last.height / 2 and (
        last.x + last.width - box.x > _FULL_LINE * box.width
    )


def _goes_on(page: ParsedPage, block: LayoutBlock) -> bool:
    """Whether a page's first paragraph can be the rest of a sentence, unlike a running header."""
    text = _text(block)
    return text[:1].islower() or is_closed(text) or text.endswith(":") or _is_cut_off(page, block)


def _text(block: LayoutBlock) -> str:
    return _NOTE_MARK.sub("", block.text or "")


def _with_hyphens(markdown: str, pages: Sequence[ParsedPage]) -> str:
    """LiteParse drops the hyphen at a line's end, even from a word that always has one."""
    printed = "\n".join(page.text for page in pages).lower()
    hyphens = {left + right: len(left) for left, right in _COMPOUND.findall(printed)}
    for word in _WORD.findall(printed):
        hyphens.pop(word, None)

    def spelt(word: re.Match[str]) -> str:
        place = hyphens.get(word[0].lower())
        return f"{word[0][:place]}-{word[0][place:]}" if place else word[0]

    return _WORD.sub(spelt, markdown)


def _items(page: ParsedPage, block: LayoutBlock) -> Iterator[TextItem]:
    return (page.text_items[index] for index in block.text_item_indices)


def _size(items: Iterable[TextItem]) -> float:
    """The height of most of the letters."""
    sizes: Counter[float] = Counter()
    for item in items:
        sizes[round(item.font_height or item.font_size or 0, 1)] += len(item.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _letters(text: str | None) -> str:
    return _NO_LETTERS.sub("", text or "")
