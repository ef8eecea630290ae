"""Words read in a CPU second by each reader, on a small and a large file, beside parsing."""

import argparse
import csv
import gzip
import io
import json
import re
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from itertools import batched
from pathlib import Path

from measuring import argument_parser, count_words, print_table, start, take_words

from spacy_c2r.cli import main as c2r
from spacy_c2r.cli.outputs import INPUTS
from spacy_c2r.collection.batches import BatchParser
from spacy_c2r.discourse import Document, Tree
from spacy_c2r.formats import Inputs
from spacy_c2r.pipeline.loading import fingerprint

sys.path.append(str(Path(__file__).parents[1]))
from tests import files

SMALL_WORDS, PARSED_WORDS = 500, 4000
_LEAST_SECONDS = 0.2


def _table(texts: list[str], delimiter: str) -> bytes:
    csv.writer(stream := io.StringIO(), delimiter=delimiter).writerows(zip(["text", *texts]))
    return stream.getvalue().encode()


def _records(texts: list[str]) -> bytes:
    return "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()


def _pdf(texts: list[str]) -> bytes:
    plain = (re.sub(r"[^ -~]|[()\\]", "", text) for text in texts)
    lines = (line for text in plain for line in [*textwrap.wrap(text, 90), ""])
    return files.pdf([files.lines(list(page)) for page in batched(lines, 45, strict=False)])


BUILDERS: dict[str, Callable[[list[str]], bytes]] = {
    "md": lambda texts: "\n\n".join(texts).encode(),
    "html": lambda texts: files.page("".join(f"<p>{escape(text)}</p>" for text in texts)),
    "docx": lambda texts: files.docx("".join(map(files.paragraph, texts))),
    "pdf": _pdf,
    "csv": lambda texts: _table(texts, ","),
    "tsv": lambda texts: _table(texts, "\t"),
    "jsonl": _records,
    "jsonl.gz": lambda texts: gzip.compress(_records(texts)),
}


def build(folder: Path, format: str, texts: list[str]) -> Path:
    path = folder / f"{len(texts)}.{format}"
    if format in BUILDERS:
        path.write_bytes(BUILDERS[format](texts))
    else:
        c2r(["convert", str(build(folder, "jsonl", texts)), "--output", str(path)])
    return path


def speed(read: Callable[[], list]) -> int:
    """The first call, which imports libraries, is not timed."""
    items, started, n_calls = read(), time.process_time(), 0
    if failures := [item.error for item in items if not isinstance(item, Document)]:
        raise SystemExit(failures[0])
    while (seconds := time.process_time() - started) < _LEAST_SECONDS:
        read()
        n_calls += 1
    return int(float(f"{count_words(item.text for item in items) * n_calls / seconds:.2g}"))


def reading_speed(path: Path) -> int:
    return speed(lambda: list(Inputs(path, readers=INPUTS)))


def rows(paragraphs: list[str], args: argparse.Namespace) -> Iterator[list[object]]:
    sizes = [take_words(paragraphs, n_words) for n_words in (SMALL_WORDS, args.words)]
    with tempfile.TemporaryDirectory() as folder:
        for format in (*BUILDERS, "parquet", "spacy"):
            yield [format, *(reading_speed(build(Path(folder), format, one)) for one in sizes)]


def main() -> None:
    parser = argument_parser(__doc__, words=50_000)
    parser.add_argument("files", nargs="*", type=Path, help="real files to time as well")
    parser.set_defaults(models=["en_c2rnet_fast"], threads=1)
    args = parser.parse_args()
    documents = start(args)
    paragraphs = [
        " ".join(document.text[sentence.start : sentence.end] for sentence in three)
        for document in documents
        for three in batched(document.sentences, 3, strict=False)
    ]
    print_table(["Reader", f"{SMALL_WORDS} words", f"{args.words:,} words"], rows(paragraphs, args))
    heading = "Words a CPU second"
    if args.files:
        print_table(["File", heading], ([path.name, reading_speed(path)] for path in args.files))
    batch = [Document(Tree(t)) for t in take_words((d.text for d in documents), PARSED_WORDS)]
    parsers = {model: BatchParser(model, fingerprint(model)) for model in args.models}
    print_table(
        ["Parsing with", heading], ([m, speed(partial(p, batch))] for m, p in parsers.items())
    )


if __name__ == "__main__":
    main()
