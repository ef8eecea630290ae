"""spaCy's .spacy files. A record's id and other keys are the Doc's `user_data`."""

import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any, cast

import spacy
import srsly
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..discourse import Document
from ..discourse.scripts import is_mostly_unspaced
from ..formats import Failure, Fields, record
from ..formats.fields import set_aside
from .storage import to_doc, to_document
from .tokenizer import AnyScriptTokenizer

MAX_UNPACKED_BYTES = 2**30
_STEP_BYTES = 2**14
_TOKEN_LAYERS = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_IOB")


def load_all(stream: IO[bytes], fields: Fields) -> Iterator[Document | Failure]:
    """The text is always the Doc's own, whatever `fields` says."""
    data = _read_within_limit(stream)
    fields = fields._replace(text="text")
    try:
        for number, doc in enumerate(DocBin().from_bytes(data).get_docs(Vocab()), 1):
            yield _read(doc, fields, number)
    except Exception as error:
        raise ValueError(f"the file is damaged, or not a DocBin: {error!r}") from error


def dumps(document: Document) -> str:
    """The record that `pack` will take. What it cannot store is refused now, not at the end."""
    try:
        srsly.msgpack_dumps([document.id, dict(document.extra)])
    except (OverflowError, ValueError) as error:
        raise ValueError(f"a .spacy file cannot hold one of the values: {error}") from error
    return record.dumps(document)


def pack(lines: IO[bytes], output: IO[bytes]) -> None:
    """Failed documents are left out."""
    nlp, docs = spacy.blank("en"), DocBin(["ORTH", "SENT_START"], store_user_data=True)
    nlp.max_length = sys.maxsize
    english = cast(Tokenizer, nlp.tokenizer)
    by_letter = AnyScriptTokenizer.like(english)
    for row in map(json.loads, lines):
        if "text" in row:
            document = record.from_record(row)
            nlp.tokenizer = by_letter if is_mostly_unspaced(document.text) else english
            doc = to_doc(nlp, document)
            doc.user_data.update({"id": document.id, **document.extra})
            docs.add(doc)
    output.write(docs.to_bytes())


def _read(doc: Doc, fields: Fields, number: int) -> Document | Failure:
    id_, place = fields.numbered(number), f"Doc {number}: "
    values, has_other_data = _user_values(doc)
    try:
        row = record.to_record(to_document(doc))
    except ValueError as error:
        return Failure(values.get(fields.id, id_), f"{place}{error}")
    del row["id"]
    item = fields.read(row | set_aside(values, row), id_, place)
    has_layers = doc.cats or any(doc.spans.values()) or any(map(doc.has_annotation, _TOKEN_LAYERS))
    if isinstance(item, Document) and doc and (has_layers or has_other_data):
        return replace(item, dropped=("spaCy's other annotations, such as tags and entities",))
    return item


def _user_values(doc: Doc) -> tuple[dict[str, Any], bool]:
    """Plain values, those of `doc._` among them, and whether the Doc has others."""
    values, has_others = {}, False
    for key, value in doc.user_data.items():
        match key:
            case ("._.", "c2r", *_):
                continue
            case ("._.", name, None, None):
                key = name
        if isinstance(key, str):
            with suppress(TypeError):
                values[key] = json.loads(json.dumps(value))
                continue
        has_others = True
    return values, has_others


def _read_within_limit(stream: IO[bytes]) -> bytes:
    """DocBin unpacks a whole file at once, however large that turns out."""
    parts, size, unpacker = [], 0, zlib.decompressobj()
    while not unpacker.eof and (part := stream.read(_STEP_BYTES)):
        parts.append(part)
        try:
            size += len(unpacker.decompress(part))
        except zlib.error as error:
            raise ValueError(f"the file is damaged, or not a DocBin: {error}") from error
        if size > MAX_UNPACKED_BYTES:
            raise ValueError(
                f"unpacked, the file is over the limit of {MAX_UNPACKED_BYTES >> 20:,} MiB"
            )
    return b"".join(parts)
