import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from spacy_c2r.service import batching

from .servers import wait_until


@contextmanager
def queued(client, parser, texts):
    """The replies to requests that wait, in order, while the parser is held."""

    def post(text):
        return client.post("/parse", json={"text": text})

    with ThreadPoolExecutor(len(texts) + 1) as pool:
        try:
            pool.submit(post, "hold")
            assert parser.holding.wait(60)
            replies = []
            for text in texts:
                replies.append(pool.submit(post, text))
                wait_until(lambda: len(client.waiting) == len(replies))
            yield replies
        finally:
            parser.released.set()


def test_waiting_requests_are_one_batch_and_a_failure_spoils_no_other(client, parser):
    with queued(client, parser, ["a", "fail", "b"]) as replies:
        assert client.get("/health").json()["status"] == "ok"
        assert client.post("/parse", content=b"{").status_code == 400
    first, failed, last = (reply.result() for reply in replies)
    assert parser.batches == [["hold"], ["a", "fail", "b"]]
    assert (first.json()["text"], last.json()["text"]) == ("a", "b")
    assert (failed.status_code, failed.json()) == (422, {"error": "it cannot be read"})


def test_a_long_text_is_a_batch_of_its_own(client, parser):
    with queued(client, parser, ["a", "b" * 30_000, "c"]):
        pass
    assert [len(batch) for batch in parser.batches] == [1, 1, 1, 1]


def test_a_full_queue_refuses_and_recovers(client, parser):
    with queued(client, parser, ["a"] * 8) as replies:
        refused = client.post("/parse", json={"text": "b"})
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
    assert {reply.result().status_code for reply in replies} == {200}
    assert client.post("/parse", json={"text": "b"}).status_code == 200


def test_a_queue_is_also_full_by_its_bytes(client, parser, monkeypatch):
    monkeypatch.setattr(batching, "MAX_WAITING_BYTES", 1000)
    with queued(client, parser, ["a" * 600]):
        assert client.post("/parse", json={"text": "b" * 600}).status_code == 503


def test_a_request_whose_client_has_gone_is_not_parsed(client, parser, monkeypatch):
    monkeypatch.setattr(batching, "_PATIENCE_SECONDS", 0)
    with queued(client, parser, ["kept"]):
        with socket.create_connection(("127.0.0.1", client.base_url.port), 60) as connection:
            connection.sendall(
                b"POST /parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: 15\r\n\r\n"
                b'{"text":"gone"}'
            )
            wait_until(lambda: len(client.waiting) == 2)
            connection.shutdown(socket.SHUT_WR)
            assert connection.recv(1) == b""
        client.get("/health")
    assert parser.batches == [["hold"], ["kept"]]


def test_the_service_outlives_a_crashed_batch(client):
    assert client.post(
        "/parse", json={"text": "crash"}, headers={"Connection": "close"}
    ).is_server_error
    assert client.post("/parse", json={"text": "a"}).status_code == 200
