"""An rs3 file's bytes to its XML elements, as rstWeb and RSTTool really write them."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

from lxml import etree

from .text import one_line

NOT_XML = re.compile("[\x00-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")
# RSTTool writes no XML declaration, and names the encoding in the header.
_ENCODING = re.compile(rb"<(?:\?xml\s[^<>]*?encoding|encoding\s+name)\s*=\s*[\"']([\w.:-]+)")
# rstWeb leaves some bare, as in "AT&T."
_BARE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)


def parse(data: str | bytes) -> etree._Element:
    source = data if isinstance(data, str) else _decode(data)
    source = _BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", source)
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(source.encode(), parser)
    except etree.XMLSyntaxError as error:
        is_bare = error.code == etree.ErrorTypes.ERR_NAME_REQUIRED
        hint = " (in text, write < as &lt;)" if is_bare else ""
        raise ValueError(f"not well-formed XML: {one_line(error.msg)}{hint}") from None
    dtd = root.getroottree().docinfo.internalDTD
    if dtd is not None and dtd.entities():
        raise ValueError("the file declares XML entities of its own, which are never expanded")
    if root.tag != "rst" or root.find("body") is None:
        raise ValueError("not an rs3 file: expected <rst> with a <body>")
    return root


def clean(text: str) -> str:
    """On one line, with no character that XML forbids."""
    return NOT_XML.sub("\ufffd", one_line(text)).strip()


def _decode(data: bytes) -> str:
    named = None if data.startswith(BOM_UTF8) else _ENCODING.search(data.partition(b"<body")[0])
    encoding = named[1].decode() if named else "utf-8"
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        encoding = "utf-16"
    try:
        return data.decode(encoding)
    except LookupError:
        raise ValueError(f"the file names an unknown encoding, {encoding!r}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"line {line} is not {encoding} text: save the file as UTF-8, or name its encoding in "
            'the header, as in <encoding name="cp1252"/>'
        ) from None
