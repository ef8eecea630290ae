"""The one rule for writing, for every command, and what they do with awkward standard streams."""

import json
import os
import pty
import select
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from spacy_c2r.cli import main
from spacy_c2r.discourse import Document
from spacy_c2r.formats import load, record
from tests.trees import ns

STORY = Document(ns("causal-cause", "Ships slowed", "as fog fell."), id="a")
WRITERS = [
    "convert a.jsonl -o out.rs3",
    "convert a.jsonl -o out.jsonl",
    "convert a.jsonl -o out.jsonl.gz",
    "convert a.jsonl -o out.html",
    "convert a.jsonl -f dis -o out/",
    "summarize a.jsonl -o out.txt",
    "chunk a.jsonl -o out.jsonl",
    "compare a.jsonl a.jsonl -o out.json",
    "extract causes a.jsonl -o out.csv",
    "stats a.jsonl -o out.html",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.chdir(tmp_path)
    Path("a.jsonl").write_text(record.dumps(STORY))


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def corrected(command):
    """The command's output, after somebody has worked on it."""
    assert main(command.split()) == 0
    [output] = map(Path, contents().keys() - {"a.jsonl"})
    output.write_text("corrected")
    return output


def shell(line):
    script = f'c2r() {{ "{sys.executable}" -m spacy_c2r "$@"; }}; {line}'
    return subprocess.run(["sh", "-c", script], capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("command", WRITERS)
def test_an_output_is_replaced_only_on_request(command, capsys):
    output = corrected(command)
    output.chmod(0o600)
    assert main(command.split()) == 1
    assert "give --overwrite" in capsys.readouterr().err and output.read_text() == "corrected"
    assert main([*command.split(), "--overwrite"]) == 0
    assert output.read_bytes() != b"corrected" and output.stat().st_mode & 0o777 == 0o600
    assert len(contents()) == 2


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_leaves_the_old_output(command):
    output, before = corrected(command), contents()
    result = shell(f"ulimit -f 0; c2r {command} --overwrite")
    assert result.returncode == 1 and f"{output}: File too large" in result.stderr
    assert contents() == before


@pytest.mark.parametrize(
    "command",
    [
        "summarize mixed -o mixed --input-format json",
        "summarize mixed -o mixed/a.txt --input-format json",
        "convert mixed -o mixed -f txt",
        "stats mixed -o mixed/a.txt",
        "convert mixed -o link.txt",
        "convert mixed -o mixed/a.odt -f txt",
        "convert a.jsonl mixed/a.odt -o mixed/a.odt -f txt",
        "compare mixed mixed -o mixed/a.txt",
    ],
)
def test_a_skipped_file_is_never_written_over(command, capsys):
    Path("mixed").mkdir()
    Path("mixed/a.json").write_text(record.dumps(STORY))
    for name in ("a.txt", "a.odt"):
        Path("mixed", name).write_text(STORY.text)
    Path("link.txt").hardlink_to("mixed/a.txt")
    before = contents()
    assert main([*command.split(), "--overwrite"]) == 1
    assert "is an input" in capsys.readouterr().err and contents() == before


def test_a_file_that_is_piped_in_is_not_emptied():
    Path("a.jsonl").write_text(whole := record.dumps(STORY) * 2000)
    command = "c2r convert - --input-format jsonl -o a.jsonl --overwrite"
    assert "is an input" in shell(f"{command} < a.jsonl").stderr
    assert shell(f"cat a.jsonl | {command}").returncode == 0
    assert Path("a.jsonl").read_text() == whole


def test_errors_alone_replace_nothing(capsys):
    Path("bad.rs3").write_text("<rst>")
    assert main(["convert", "bad.rs3", "-o", "a.jsonl", "--overwrite"]) == 1
    assert "left as it was" in capsys.readouterr().err and load("a.jsonl").tree == STORY.tree


def test_links_and_devices_stay_what_they_are():
    Path("real.dis").write_text("old")
    Path("link.dis").symlink_to("real.dis")
    assert main(["convert", "a.jsonl", "-o", "link.dis", "--overwrite"]) == 0
    assert Path("link.dis").is_symlink() and load("real.dis").tree == STORY.tree
    assert shell("c2r convert a.jsonl -f edus -o /dev/stdout >> real.dis").returncode == 0
    assert Path("real.dis").read_text().endswith(")\nShips slowed\nas fog fell.\n")


@pytest.mark.parametrize(
    ("command", "keys"), [("chunk", "start end chunk section"), ("summarize", "spans")]
)
def test_a_records_own_keys_are_not_overwritten(command, keys, capsys):
    extra = {key: f"my {key}" for key in keys.split()}
    Path("a.jsonl").write_text(record.dumps(replace(STORY, extra=extra)))
    assert main([command, "a.jsonl", "-f", "jsonl"]) == 0
    printed = capsys.readouterr()
    line = json.loads(printed.out)
    for key, value in extra.items():
        assert line[f"record_{key}"] == value != line[key] and f"`record_{key}`" in printed.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("convert - <&-", "standard input: it is closed"),
        ("convert a.jsonl >&-", "standard output is closed"),
        ("compare a.jsonl a.jsonl >&-", "standard output is closed"),
        ("convert a.jsonl -o a.dis <&- >&- 2>&- && cat a.dis >&2 && false", "( Root (span 1 2)"),
    ],
)
def test_a_closed_stream_gives_no_traceback(line, message):
    result = shell(f"c2r {line}")
    assert result.returncode == 1 and message in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize("format", ["csv", "dis", "rsd", "conllu", "edus", "jsonl", "tree"])
def test_escapes_do_not_reach_a_terminal(format, monkeypatch):
    tree = ns("cause", "Ships \x1b[2J slowed", "as \x9b fog fell.")
    Path("a.jsonl").write_text(record.dumps(Document(tree)))
    screen, terminal = pty.openpty()
    with os.fdopen(terminal, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        assert main(["convert", "a.jsonl", "-f", format]) == 0
        print("end", flush=True, end="@")
        shown = b""
        while not shown.endswith(b"@"):
            shown += os.read(screen, 2**16)
    os.close(screen)
    assert b"[2J" in shown and not {"\x1b", "\x9b"} & set(shown.decode())


def test_a_slow_producer_is_answered_when_it_pauses():
    command = [sys.executable, "-m", "spacy_c2r", "chunk", "-", "--input-format", "jsonl"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes, bufsize=0) as process:
        for id_ in "ab":
            process.stdin.write(record.dumps(replace(STORY, id=id_)).encode())
            assert select.select([process.stdout], [], [], 300)[0]
            assert json.loads(process.stdout.readline())["id"] == id_
        # The command ends while its reader still waits for input.
        process.stdout.close()
        process.stdin.write(record.dumps(STORY).encode())
        assert (process.wait(300), process.stderr.read()) == (1, b"")


def test_pictures_take_a_range_and_show_failures(capsys):
    assert main(["convert", "a.jsonl", "--edus", "2-2", "-o", "a.svg"]) == 0
    assert Path("a.svg").read_text().count('class="words"') == 1
    Path("bad.rs3").write_text("<rst>")
    assert main(["convert", "a.jsonl", "bad.rs3", "--depth", "1", "-o", "a.html"]) == 1
    assert "Failed:" in Path("a.html").read_text()
    assert main(["convert", "a.jsonl", "--depth", "1"]) == 1
    assert "are for html and svg" in capsys.readouterr().err
