"""A stream of documents to a file, a folder or standard output."""

import os
import re
import tempfile
import unicodedata
from collections import Counter, deque
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, Self

from ..discourse import Document
from .failure import Failure
from .readers import split_name
from .reading import Inputs
from .saving import Write, appender, check_free, has_content, naming, rename, replacing, saving
from .targets import LAYERS, TARGETS, Target
from .text import without_surrogates

_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\ud800-\udfff\\:*?"<>|]|^[.]|^~(?=\$)')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_MAX_NAME_BYTES = 200


class Writer:
    """Writes documents as they come. Use it in a `with` block.

    `output` is standard output if None or `-`. It is a folder, with a file for each document, if
    it is one already, ends in a slash, or is new and has no suffix. The format is `format`, else
    the suffix; failing both, `tree` for standard output and `json` for a folder. No file of
    `inputs` is ever written to, and another that exists only with `overwrite`. A file gets its name
    when it is whole.

    Afterwards `losses` counts the documents that lost each layer, and `renamed` lists the
    documents whose id was not a free and safe file name, each with its file.

    To continue earlier work, set `lines` to the file of records to append to, or queue in
    `reserved` the `place` of each item to come.
    """

    def __init__(
        self,
        output: str | Path | None = None,
        format: str | None = None,
        *,
        inputs: Inputs | None = None,
        targets: Mapping[str, Target] = TARGETS,
        overwrite: bool = False,
    ):
        self.path = None if output is None or str(output) == "-" else Path(output)
        self.is_folder = self.path is not None and (
            self.path.is_dir()
            or str(output).endswith(("/", os.sep))
            or not (self.path.suffix or self.path.exists())
        )
        default = "json" if self.is_folder else split_name(self.path)[1] if self.path else "tree"
        self.format = format or default
        if self.format not in targets:
            raise ValueError(
                f"cannot write {self.format!r}: give a suffix or --format, one of "
                f"{', '.join(targets)}"
            )
        self.losses: Counter[str] = Counter()
        self.renamed: list[tuple[Any, Path]] = []
        self.reserved: deque[Path | None] = deque()
        self.lines: Path | None = None
        self.n_written = 0
        self.target, self.inputs, self.overwrite = targets[self.format], inputs, overwrite
        self._names: Counter[str] = Counter()
        self._stack = ExitStack()
        self._write: Write | None = None
        self._only: str | None = None
        if self.path and self.is_folder and self.path.exists() and not self.path.is_dir():
            raise ValueError(f"{self.path} is a file, not a folder")
        if inputs:
            inputs.protect(self.path)
        if self.target.packer and (self.is_folder or not self.path):
            raise ValueError(f"{self.format} is one file: give --output NAME.{self.format}")
        self._pack = self.target.packer and self.target.packer()

    def check_room(self, n_documents: int) -> None:
        if n_documents > 1 and not (self.target.many or self.is_folder):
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
                lost = [layer for layer in self.target.loses if LAYERS[layer](item)]
                if path := path or self.place(item.id):
                    self.check(path)
            except ValueError as error:
                item = Failure(item.id, f"{item.id}: {error}")
            else:
                self._emit(text, path)
                self.n_written += 1
                self.losses.update([*item.dropped, *lost])
                return None
        if self.target.dumps_failure and not self.is_folder:
            self._emit(self.target.dumps_failure(item), None)
        return item

    def check(self, path: Path) -> None:
        """Raises ValueError if this file may not be written."""
        if self.inputs:
            self.inputs.protect(path)
        check_free(path, self.overwrite)

    def __enter__(self) -> Self:
        if self.path and not self.is_folder:
            self.check(self.path)
        return self

    def __exit__(self, error_type: Any, error: Any, traceback: Any) -> None:
        if error_type:
            self._stack.__exit__(error_type, error, traceback)
            return
        with self._stack:
            if self._only is not None:
                self._open()(self._only)
            if not self._write and not (self.lines and has_content(self.lines)):
                return
            self._open()(self.target.footer)
            if not self.path or self.lines == self.path:
                return
            if has_content(self.path) and not self.n_written:
                if self.lines:
                    self._stack.close()
                    self.lines.unlink()
                raise ValueError(f"every document failed, so {self.path} is left as it was")
            if self._pack:
                self._records.seek(0)
                with replacing(self.path, self.overwrite) as output:
                    self._pack(self._records, output)
        if self.lines and self._pack:
            self.lines.unlink()
        elif self.lines:
            rename(self.lines, self.path.resolve())

    def _dumps(self, document: Document) -> str:
        if self.target.needs_edus and not document.tree.edus and document.text.strip():
            raise ValueError(
                f"raw text has no EDUs to write as {self.format}: segment it with `c2r parse`, "
                "or give --input-format edus if it has one EDU a line"
            )
        text = self.target.dumps(document)
        return text if self.target.is_json else without_surrogates(text)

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
        if not path.resolve().is_relative_to(self.path.resolve()):
            raise ValueError(f"{path} is a link that leads out of the output folder")
        if name != str(id_):
            self.renamed.append((id_, path))
        return path

    def _emit(self, text: str, path: Path | None) -> None:
        if path:
            with saving(path, self.overwrite) as write:
                write(self.target.header + text + self.target.footer)
        elif self.target.many:
            self._open()(text)
        else:
            # Held back, so that a second document leaves no half of a result behind.
            self.check_room(1 if self._only is None else 2)
            self._only = text

    def _open(self) -> Write:
        if self._write is None:
            enter = self._stack.enter_context
            if self.path and (self.lines or self._pack):
                enter(naming(self.path))
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._records: IO[bytes] = enter(
                    self.lines.open("a+b")
                    if self.lines
                    else tempfile.TemporaryFile(dir=self.path.parent)  # noqa: SIM115
                )
                self._write = appender(self._records)
            else:
                self._write = enter(saving(self.path, self.overwrite))
            self._write(self.target.header)
        return self._write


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
