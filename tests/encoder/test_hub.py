import hashlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from spacy_c2r.encoder.hub import commit, locate

COMMIT = "c0ffee" + "0" * 34
WHOLE = {"config.json": b"{}", "tokenizer.json": b"words", "model.safetensors": b"weights"}
SHARDED = {
    "config.json": b"{}",
    "tokenizer_config.json": b"settings",
    "spiece.model": b"pieces",
    "model.safetensors.index.json": json.dumps(
        {"weight_map": {"a": "1.safetensors", "b": "2.safetensors", "c": "2.safetensors"}}
    ).encode(),
    "1.safetensors": b"first",
    "2.safetensors": b"second",
}


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        name, _, rest = self.path[1:].partition("/resolve/")
        revision, _, file = rest.partition("/")
        if name == "org/gated":
            return self.answer(401, "GatedRepo")
        if name == "org/blocked":
            return self.answer(403)
        if name not in self.server.models:
            return self.answer(401, "RepoNotFound")
        if revision not in ("main", COMMIT):
            return self.answer(404, "RevisionNotFound")
        if file not in self.server.models[name]:
            return self.answer(404, "EntryNotFound")
        self.answer(200, content=self.server.models[name][file])

    do_GET = do_HEAD

    def answer(self, status, code="", content=b""):
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, *_):
        pass


def point_at(monkeypatch, port):
    address = f"http://127.0.0.1:{port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants,
        "HUGGINGFACE_CO_URL_TEMPLATE",
        address + "/{repo_id}/resolve/{revision}/{filename}",
    )


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for the model hub on loopback, which lists its requests, and an empty cache."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.models = {
            "org/whole": WHOLE | {"pytorch_model.bin": b"pickle", "vocab.txt": b"unneeded"},
            "org/sharded": SHARDED,
            "org/pickled": {"config.json": b"{}", "vocab.txt": b"a", "pytorch_model.bin": b"b"},
            "org/wordless": {"config.json": b"{}", "model.safetensors": b"weights"},
            "org/empty": {},
        }
        point_at(monkeypatch, server.server_port)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_folder_is_used_as_it_is(hub, tmp_path):
    assert locate(str(tmp_path), "main") == tmp_path
    assert commit(str(tmp_path), "main") == "main"
    assert hub.requests == []


@pytest.mark.parametrize("revision", ["main", COMMIT])
@pytest.mark.parametrize(("name", "files"), [("org/whole", WHOLE), ("org/sharded", SHARDED)])
def test_only_the_first_use_sends_requests(hub, name, files, revision):
    folder = locate(name, revision)
    assert contents(folder) == files
    hub.requests.clear()
    assert locate(name, revision) == locate(name, COMMIT) == folder
    assert commit(name, revision) == COMMIT
    assert hub.requests == []


def test_a_download_asks_for_files_and_reports_nothing(hub):
    locate("org/whole", "main")
    assert all("/resolve/" in path and "torch" not in agent for path, agent in hub.requests)
    assert not constants.HF_HUB_DISABLE_TELEMETRY


@pytest.mark.parametrize("lost", ["2.safetensors", "spiece.model"])
def test_an_interrupted_download_is_finished(hub, lost):
    (locate("org/sharded", "main") / lost).unlink()
    assert contents(locate("org/sharded", "main")) == SHARDED


@pytest.mark.parametrize(
    ("name", "revision", "cause"),
    [
        ("org/mistyped", "main", "no model of that name"),
        ("/no/such/folder", "main", "no such folder"),
        ("org/gated", "main", "it is gated.*org/gated.*hf auth login"),
        ("org/blocked", "main", "answered 403 Forbidden"),
        ("org/whole", "v9", "no revision 'v9'"),
        ("org/pickled", "main", "no whole set of safetensors"),
        ("org/wordless", "main", "no tokenizer"),
        ("org/empty", "main", "no config.json"),
    ],
)
def test_a_refusal_names_its_cause(hub, name, revision, cause):
    with pytest.raises(
        OSError, match=f"Cannot get the encoder.*{cause}.*--encoder FOLDER"
    ) as error:
        locate(name, revision)
    assert "network" not in str(error.value)


def test_no_network_is_not_taken_for_a_wrong_name(hub, monkeypatch):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        point_at(monkeypatch, unanswered.getsockname()[1])
        with pytest.raises(OSError, match=r"cannot be reached.*Connect to the network"):
            locate("org/whole", "main")


def test_offline_mode_is_named(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(OSError, match="HF_HUB_OFFLINE"):
        locate("org/whole", "main")
    assert hub.requests == []


def test_a_cached_pipeline_loads_and_parses_without_a_request(hub, tiny_encoder, tiny_pipeline):
    import spacy

    hub.models["org/tiny"] = contents(tiny_encoder)
    locate("org/tiny", "main")
    hub.requests.clear()
    nlp = spacy.load(tiny_pipeline, config={"components.transformer.model.name": "org/tiny"})
    assert nlp("Ships sail.")._.rst is not None
    assert hub.requests == []


def test_a_timeout_of_years_is_accepted(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    assert contents(locate("org/whole", "main")) == WHOLE
