import json
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psutil
import pytest

from spacy_c2r.cli import main, serve
from tests.collection.runs import TEXTS, parse, records, write_lines


def test_records_are_those_of_parse_and_sigterm_finishes_what_was_accepted(tiny_pipeline, tmp_path):
    given = [{"id": n, "text": text, "url": f"/{n}"} for n, text in enumerate([*TEXTS * 5, ""])]
    given[0]["edus"] = [{"start": 0, "end": len(TEXTS[0])}]
    parse(tiny_pipeline, write_lines(tmp_path / "in.jsonl", given), "-o", tmp_path / "out.jsonl")
    command = [sys.executable, "-m", "spacy_c2r", "serve", "--model", tiny_pipeline, "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            port = int(re.search(r"http://127.0.0.1:(\d+)/", process.stderr.readline())[1])
            assert [link.laddr for link in process.net_connections()] == [("127.0.0.1", port)]
            client = httpx2.Client(base_url=f"http://localhost:{port}", timeout=60, trust_env=False)
            with client, ThreadPoolExecutor(len(given)) as pool:
                replies = pool.map(lambda one: client.post("/parse", json=one).content, given)
                (tmp_path / "served.jsonl").write_bytes(b"".join(replies))
            assert records(tmp_path / "served.jsonl") == records(tmp_path / "out.jsonl")

            body = json.dumps({"text": " ".join(TEXTS * 20)}).encode()
            with socket.create_connection(("127.0.0.1", port), 60) as connection:
                connection.sendall(
                    b"POST /parse HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
                    b"Content-Length: %d\r\n\r\n" % len(body)
                )
                assert b"100 Continue" in connection.recv(100)
                process.terminate()
                connection.sendall(body)
                with connection.makefile("rb") as reply:
                    assert json.loads(reply.read().partition(b"\r\n\r\n")[2])["nodes"]
            assert (process.wait(60), process.stderr.read()) == (0, "")
        finally:
            if process.poll() is None:
                process.kill()


def test_a_port_in_use_is_named(tiny_pipeline, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert main(["serve", "--model", str(tiny_pipeline), "--port", port]) == 1
    assert f"cannot listen on 127.0.0.1, port {port}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("option", "value"), [("--port", "70000"), ("--max-queue", "0"), ("--model", "absent")]
)
def test_a_bad_option_is_refused_before_anything_loads(capsys, option, value):
    assert main(["serve", option, value]) == 1
    assert value in capsys.readouterr().err


def test_the_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setattr(serve, "find_spec", lambda name: None)
    assert main(["serve"]) == 1
    assert "pip install '.[serve]'" in capsys.readouterr().err
