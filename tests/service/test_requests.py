import json
import socket

import jsonschema
import pytest

import spacy_c2r
from spacy_c2r.formats import record
from spacy_c2r.service import bodies
from spacy_c2r.service.app import allowed_hosts
from spacy_c2r.views import rows
from tests.views.documents import FERRY

from .servers import Parser, serving

STORED = record.to_record(FERRY)


@pytest.fixture(scope="module")
def client():
    with serving(Parser(), named=["Parser.example"]) as client:
        yield client


def described(client, path, body, **parameters):
    """The reply, checked against the OpenAPI description."""
    reply = client.post(path, json=body, params=parameters)
    description = client.get("/openapi.json").json()
    content = description["paths"][path]["post"]["responses"][str(reply.status_code)]["content"]
    schema = content["application/json"]["schema"] | {"components": description["components"]}
    jsonschema.validate(reply.json(), schema)
    return reply.json()


def test_a_records_own_keys_come_back(client):
    reply = described(client, "/parse", {"id": "a", "text": "Café 🙂", "url": ["/a"]})
    assert (reply["id"], reply["url"], reply["edus"]) == ("a", ["/a"], [{"start": 0, "end": 6}])


def test_the_views_use_a_stored_tree(client):
    chunks = spacy_c2r.chunk(FERRY, 12, overlap=1)
    assert len(chunks) > 1
    reply = described(client, "/chunk", STORED, max_tokens=12, overlap=1)
    assert reply["chunks"] == [chunk.to_json() for chunk in chunks]
    reply = described(client, "/summarize", STORED, max_words=9, unit="edu")
    assert reply["text"].split("\n") == [e.text for e in spacy_c2r.summarize(FERRY, 9, unit="edu")]
    assert client.post("/render", json=STORED).text == spacy_c2r.render(FERRY)


@pytest.mark.parametrize("kind", [*rows.KINDS, "purpose"])
def test_rows_are_those_of_extract(client, kind):
    expected = [*map(rows.row_json, rows.finder(kind)(FERRY))]
    assert described(client, "/extract", STORED, kind=kind)["rows"] == expected


@pytest.mark.parametrize(
    "path", ["/parse", "/chunk", "/summarize", "/extract?kind=causes", "/render"]
)
@pytest.mark.parametrize("text", ["", "Ships."])
def test_every_route_takes_raw_text(client, path, text):
    assert client.post(path, json={"text": text}).status_code == 200


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "not valid JSON"),
        (b'{"text": "a"', 400, "column 13: not valid JSON"),
        (b'{"text": "caf\xe9"}', 400, "not UTF-8"),
        (b'{"a":' * 200_000, 400, "nested too deeply"),
        (b' [{"text": "a"}]', 422, "one JSON object"),
        (b'"Ships."', 422, "expected a JSON object"),
        (b'{"path": "README.md"}', 422, "`text` is missing"),
        (b'{"text": 5}', 422, "`text` must be a string"),
        (b'{"text": "a", "edus": [{"start": 0, "end": 9}]}', 422, "not a range inside"),
        (b'{"text": "fail"}', 422, "it cannot be read"),
        (b'{"text": "%s"}' % (b"a" * 100_001), 413, "the limit is 100,000"),
    ],
    ids=lambda value: None if isinstance(value, str) else "",
)
def test_a_bad_body_gets_its_cause(client, body, status, cause):
    reply = client.post("/parse", content=body)
    assert reply.status_code == status and cause in reply.json()["error"]


def test_half_a_character_comes_back_as_it_was_sent(client):
    assert client.post("/parse", content=b'{"text": "\\ud83d"}').json()["text"] == "\ud83d"


@pytest.mark.parametrize("query", ["chunk?max_tokens=0", "summarize?unit=word", "extract"])
def test_a_bad_parameter_is_named(client, query):
    reply = client.post(query, json=STORED)
    assert reply.status_code == 422
    assert reply.json()["error"].split("`")[1] in ("max_tokens", "unit", "kind")


def reply_to_head(client, length):
    """Promise a body, and send none."""
    with socket.create_connection(("127.0.0.1", client.base_url.port), 60) as connection:
        connection.sendall(
            b"POST /parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % length
        )
        return int(connection.recv(4096).split()[1])


def test_a_large_body_is_refused_whether_or_not_its_length_is_given(client):
    assert reply_to_head(client, bodies.MAX_BYTES + 1) == 413
    reply = client.post("/parse", content=iter([b" " * 2**20] * 9))
    assert reply.status_code == 413 and "8 MiB" in reply.json()["error"]


def test_a_stalled_upload_ends(client, monkeypatch):
    monkeypatch.setattr(bodies, "MAX_SECONDS", 0.01)
    assert reply_to_head(client, 10) == 408


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "parser.EXAMPLE"}, 200),
        ({"Host": "other.example:8000"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_other_hosts_and_sites_are_refused(client, headers, status):
    assert client.post("/parse", json={"text": "a"}, headers=headers).status_code == status


def test_beyond_loopback_any_name_is_answered_unless_some_are_given():
    assert allowed_hosts("0.0.0.0", []) is None
    assert "parser.example" in allowed_hosts("0.0.0.0", ["parser.example"])


def test_the_description_has_every_route_and_names_no_other_site(client):
    description = client.get("/openapi.json").json()
    assert {*description["paths"]} == {
        f"/{name}" for name in ("parse", "chunk", "summarize", "extract", "render", "health")
    }
    assert "://" not in json.dumps(description) + client.get("/").text + client.get("/docs").text
