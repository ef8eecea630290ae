"""A Word document as Markdown."""

import io
import zipfile

import mammoth

from . import markup

MAX_UNPACKED_BYTES = 64 * 2**20
# Word keeps an encrypted document in the container of its older format.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='HTML Preformatted'] => pre:separator('\\n')
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name^='toc '] => !
"""


def to_markdown(data: bytes) -> str:
    if data.startswith(_COMPOUND_FILE):
        raise ValueError("the file is encrypted, or an old .doc: save it as .docx with no password")
    stream = io.BytesIO(data)
    try:
        with zipfile.ZipFile(stream) as archive:
            # zipfile never unpacks more than a member's stated size.
            is_small = sum(member.file_size for member in archive.infolist()) <= MAX_UNPACKED_BYTES
        html = is_small and mammoth.convert_to_html(
            stream,
            style_map=_STYLES,
            include_embedded_style_map=False,
            external_file_access=False,
            convert_image=lambda _: [],
        )
    except Exception as error:
        raise ValueError(f"the file is damaged, or not a Word document: {error}") from error
    if not html:
        raise ValueError(f"unpacked, the file is over the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
    root = markup.parse(html.value)
    for link_back in root.xpath("//a[contains(@href, 'note-ref-')]"):
        link_back.drop_tree()
    if not (markdown := markup.to_markdown(root)):
        raise ValueError("the document has no text: if it holds scanned pictures, run OCR first")
    return markdown
