"""A stream of documents to a file, a folder or standard output."""

import os
import re
import sys
import unicodedata
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Self

from ..discourse import Document
from .failure import Failure
from .reading import Inputs
from .targets import LAYERS, TARGETS, Target

_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\ud800-\udfff\\:*?"<>|]|^[.]|^~(?=\$)')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_MAX_NAME_BYTES = 200


class Writer:
    """Writes documents as they come. Use it in a `with` block.

    `output` is standard output if None or `-`. It is a folder, with a file for each document, if
    it is one already, ends in a slash, or is new and has no suffix. The format is `format`, else
    the suffix; failing both, `tree` for standard output and `json` for a folder. No file of
    `inputs` is ever written to.

    Afterwards `losses` counts the documents that lost each layer, and `renamed` lists the
    documents whose id was not a free and safe file name, each with its file.

    To continue earlier work, set `append`, or queue in `reserved` the `place` of each item to come.
    """

    def __init__(
        self,
        output: str | Path | None = None,
        format: str | None = None,
        *,
        inputs: Inputs | None = None,
        targets: Mapping[str, Target] = TARGETS,
    ):
        self.path = None if output is None or str(output) == "-" else Path(output)
        self.is_folder = self.path is not None and (
            self.path.is_dir()
            or str(output).endswith(("/", os.sep))
            or not (self.path.suffix or self.path.exists())
        )
        default = "json" if self.is_folder else self.path.suffix[1:] if self.path else "tree"
        self.format = format or default.lower()
        if self.format not in targets:
            raise ValueError(
                f"cannot write {self.format!r}: give a suffix or --format, one of "
                f"{', '.join(targets)}"
            )
        self.losses: Counter[str] = Counter()
        self.renamed: list[tuple[Any, Path]] = []
        self.append = False
        self.reserved: deque[Path | None] = deque()
        self._target = targets[self.format]
        self._inputs = inputs
        self._names: Counter[str] = Counter()
        self._stream: IO[str] | None = None
        self._only: str | None = None
        if self.path and self.is_folder and self.path.exists() and not self.path.is_dir():
            raise ValueError(f"{self.path} is a file, not a folder")
        if inputs:
            inputs.protect(self.path)
        # The file that documents are written to as they come.
        self.file = None if self.is_folder else self.path
        if self._target.packer:
            if self.file is None:
                raise ValueError(f"{self.format} is one file: give --output NAME.{self.format}")
            self._pack = self._target.packer()
            self.file = self.file.with_name(f".{self.file.name}.jsonl")

    def check_room(self, n_documents: int) -> None:
        if n_documents > 1 and not (self._target.many or self.is_folder):
            raise ValueError(
                f"a .{self.format} file holds one document, and the input has several: "
                f"give a folder, as in --output trees/ --format {self.format}"
            )

    def write(self, item: Document | Failure) -> Failure | None:
        """Returns the Failure that was given, or one for a document that cannot be written."""
        path = self.reserved.popleft() if self.reserved else None
        if isinstance(item, Document):
            try:
                text = self._dumps(item)
                path = path or self.place(item.id)
            except ValueError as error:
                item = Failure(item.id, f"{item.id}: {error}")
            else:
                self._emit(text, path)
                lost = [layer for layer in self._target.loses if LAYERS[layer](item)]
                self.losses.update([*item.dropped, *lost])
                return None
        if self._target.dumps_failure and not self.is_folder:
            self._emit(self._target.dumps_failure(item), None)
        return item

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if self._only is not None and error_type is None:
            self._open().write(self._only)
        if self._stream:
            try:
                self._stream.write(self._target.footer)
                self._stream.flush()
            finally:
                if self.path:
                    self._stream.close()
        if (
            self._target.packer
            and not error_type
            and self.path
            and self.file
            and self.file.exists()
        ):
            with _replacing(self.path) as partial:
                self._pack(self.file, partial)
            self.file.unlink()

    def _dumps(self, document: Document) -> str:
        if self._target.needs_edus and not document.tree.edus and document.text.strip():
            raise ValueError(
                f"raw text has no EDUs to write as {self.format}: segment it with `c2r parse`, "
                "or give --input-format edus if it has one EDU a line"
            )
        # An id or another key may hold a lone surrogate, and this is its JSON escape.
        return self._target.dumps(document).encode(errors="backslashreplace").decode()

    def place(self, id_: Any) -> Path | None:
        """Take a file for a document, if the output is a folder."""
        if not (self.path and self.is_folder):
            return None
        name = safe = _safe_name(id_, self.format)
        while self._names[_folded(name)]:
            self._names[_folded(safe)] += 1
            name = f"{safe}~{self._names[_folded(safe)]}"
        self._names[_folded(name)] += 1
        path = self.path / f"{name}.{self.format}"
        if self._inputs:
            self._inputs.protect(path)
        if not path.resolve().is_relative_to(self.path.resolve()):
            raise ValueError(f"{path} is a link that leads out of the output folder")
        if name != str(id_):
            self.renamed.append((id_, path))
        return path

    def _emit(self, text: str, path: Path | None) -> None:
        if path:
            with _replacing(path) as partial, create(partial) as stream:
                stream.write(self._target.header + text + self._target.footer)
        elif self._target.many:
            stream = self._open()
            stream.write(text)
            stream.flush()
        else:
            # Held back, so that a second document leaves no half of a result behind.
            self.check_room(1 if self._only is None else 2)
            self._only = text

    def _open(self) -> IO[str]:
        if self._stream is None:
            self._stream = create(self.file, self.append) if self.file else sys.stdout
            self._stream.write(self._target.header)
        return self._stream


def create(path: Path, append: bool = False) -> IO[str]:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("a" if append else "w", encoding="utf-8", newline="")


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A hidden file that becomes `path` once it is whole."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _safe_name(id_: Any, suffix: str) -> str:
    """A relative path that stays inside a folder, is not hidden, and that Windows accepts too."""
    text = "" if id_ is None else str(id_)
    short = text.encode(errors="replace")[:_MAX_NAME_BYTES].decode(errors="ignore")
    # Otherwise a subfolder could take the name of another document's file.
    short = re.sub(rf"(?i)\.(?={re.escape(suffix)}/)", "_", short)
    parts = [_UNSAFE.sub("_", part) for part in short.split("/") if part]
    return "/".join(f"_{part}" if _DEVICE.match(part) else part for part in parts) or "document"


def _folded(name: str) -> str:
    """Some file systems ignore case and the way that accents are composed."""
    return unicodedata.normalize("NFC", name).casefold()
