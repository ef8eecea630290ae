"""Fetching and verifying the corpora.

spaCy's own `project assets` goes on after a failed download or a wrong checksum, and cannot pin a
commit, so the project does this itself.
"""

import hashlib
import re
import shutil
import tarfile
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from io import BytesIO
from pathlib import Path
from typing import IO
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from . import gum, news_discourse
from .multilingual import Treebank

_GUM_FILE = r"(?:[^/]+/)?(splits\.md|LICENSE\.txt|dep/\w+\.conllu|rst/rstweb/\w+\.rs4)"


def fetch_gum(source: str, target: Path, checksum: str) -> None:
    """`source` is a tar archive of GUM's repository, at an address or on disk, or a checkout."""
    _fetch(source, target, checksum, partial(_copy_members, source, _GUM_FILE), gum.files)


def fetch_treebank(treebank: Treebank, source: str, target: Path, checksum: str) -> None:
    """`source` is a tar or zip archive with its files, at an address or on disk, or a folder."""
    _fetch(
        source, target, checksum, partial(_copy_members, source, treebank.member), treebank.files
    )


def fetch_news_discourse(source: str, target: Path, checksum: str) -> None:
    """`source` is a folder with the three zip files, at an address or on disk."""

    def copy(draft: Path) -> None:
        for path in news_discourse.files(draft):
            _save(_open(f"{source.rstrip('/')}/{path.name}"), path)

    _fetch(source, target, checksum, copy, news_discourse.files)


def digest(paths: Iterable[Path]) -> str:
    """Of the files' contents, in order. An archive's own bytes vary with how it was packed."""
    digests = (hashlib.sha256(path.read_bytes()).digest() for path in paths)
    return hashlib.sha256(b"".join(digests)).hexdigest()


def _fetch(
    source: str,
    target: Path,
    checksum: str,
    copy: Callable[[Path], None],
    files: Callable[[Path], Iterable[Path]],
) -> None:
    """What is at `target` stays until a verified copy can replace it."""
    stale: list[Path] = []
    with suppress(FileNotFoundError):
        stale = list(files(target))
        if digest(stale) == checksum:
            return
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        try:
            copy(draft)
            found = digest(files(draft))
        except (OSError, HTTPException, tarfile.TarError, BadZipFile) as error:
            raise OSError(
                f"cannot fetch {source} ({error}). To use a local copy, give `spacy project run` "
                f"the option `--vars.{target.name} PATH`."
            ) from error
        if found != checksum:
            raise ValueError(
                f"{source} is not the expected release: its checksum is {found}, not {checksum}. "
                f"To accept it, pass --vars.{target.name}_checksum {found}."
            )
        for path in stale:
            path.unlink(missing_ok=True)
        shutil.copytree(draft, target, dirs_exist_ok=True, copy_function=shutil.move)


def _copy_members(source: str, pattern: str, draft: Path) -> None:
    """Copy the files of a folder or an archive that match, each to the path that it captures."""
    if Path(source).is_dir():
        for path in Path(source).rglob("*"):
            if match := re.fullmatch(pattern, path.relative_to(source).as_posix()):
                _save(path.open("rb"), draft / match[1])
    elif source.endswith(".zip"):
        with _open(source) as stream, ZipFile(BytesIO(stream.read())) as zipped:
            for name in zipped.namelist():
                if match := re.fullmatch(pattern, name):
                    _save(zipped.open(name), draft / match[1])
    else:
        with _open(source) as stream, tarfile.open(fileobj=stream, mode="r|*") as archive:
            for member in archive:
                match = re.fullmatch(pattern, member.name)
                if match and member.isfile() and (content := archive.extractfile(member)):
                    _save(content, draft / match[1])


def _open(source: str) -> IO[bytes]:
    is_address = source.startswith(("https://", "http://"))
    return urlopen(source, timeout=60) if is_address else Path(source).open("rb")


def _save(stream: IO[bytes], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with stream:
        path.write_bytes(stream.read())
