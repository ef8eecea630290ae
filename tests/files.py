"""Web pages, Word files and PDFs with given content, built with no library of those formats."""

import io
import zipfile
from html import escape

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_LINE_HEIGHT = 13


def page(article: str, title: str = "Fog | Harbour News") -> bytes:
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{title}</title>'
        '<script>var tracker = 1;</script></head><body><nav><a href="/">Home</a></nav>'
        f'{article}<aside class="advert">Buy our boats today</aside>'
        "<footer>Contact us</footer></body></html>"
    ).encode()


def paragraph(text: str, style: str = "", is_item: bool = False) -> str:
    properties = f'<w:pStyle w:val="{style}"/>' * bool(style)
    properties += '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>' * is_item
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"


def table(*rows: list[str]) -> str:
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def docx(body: str, prolog: str = "", **other_parts: bytes) -> bytes:
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name}"><w:name w:val="{name}"/></w:style>'
        for name in ("Title", "Heading 2", "Quote", "toc 1")
    )
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/></w:lvl>'
        '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    parts = {"document": f"<w:body>{body}</w:body>", "styles": styles, "numbering": numbering}
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(f"word/{name}.xml", f"{prolog}<w:{name} {_WORD}>{xml}</w:{name}>")
        for name, data in other_parts.items():
            archive.writestr(name, data)
    return stream.getvalue()


def lines(texts: list[str], x: int = 72, y: int = 690, size: int = 11) -> str:
    """A column of a PDF's page."""
    shown = " ".join(f"({text}) Tj T*" for text in texts)
    return f"BT /F {size} Tf {_LINE_HEIGHT} TL {x} {y} Td {shown} ET\n"


SCAN = "q 612 0 0 792 0 0 cm /Scan Do Q"


def pdf(pages: list[str], is_encrypted: bool = False) -> bytes:
    kids = " ".join(f"{6 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        "<</Subtype/Image/Width 2/Height 2/ColorSpace/DeviceGray/BitsPerComponent 8/Length 4>>"
        "stream\naZaZ\nendstream",
        f"<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>",
    ]
    for content in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>/XObject<</Scan 4 0 R>>>>>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    parts, offsets, size = ["%PDF-1.4\n"], [], len("%PDF-1.4\n")
    for number, source in enumerate(objects, 1):
        offsets.append(f"{size:010} 00000 n \n")
        parts.append(f"{number} 0 obj\n{source}\nendobj\n")
        size += len(parts[-1])
    count, encryption = len(objects) + 1, "/Encrypt 5 0 R/ID[(a)(a)]" * is_encrypted
    parts += [f"xref\n0 {count}\n0000000000 65535 f \n", *offsets]
    parts.append(f"trailer\n<</Size {count}/Root 1 0 R{encryption}>>\nstartxref\n{size}\n%%EOF\n")
    return "".join(parts).encode("cp1252")
