"""The service on loopback in this process, over a parser that a test can watch and hold."""

import contextlib
import threading
import time
from dataclasses import replace

import httpx2
import uvicorn

from spacy_c2r.discourse import Edu, Tree
from spacy_c2r.formats import Failure
from spacy_c2r.service.app import allowed_hosts, create_app, listen
from spacy_c2r.service.batching import Batcher


class Parser:
    """Makes each text one EDU. It waits at the text `hold`, and fails at `fail` and `crash`."""

    def __init__(self):
        self.batches, self.holding, self.released = [], threading.Event(), threading.Event()

    def __call__(self, batch):
        texts = [document.text for document in batch]
        self.batches.append(texts)
        if "hold" in texts:
            self.holding.set()
            assert self.released.wait(60)
        if "crash" in texts:
            raise MemoryError
        return [
            Failure(d.id, f"{d.id}: it cannot be read")
            if d.text == "fail"
            else replace(d, tree=Tree(d.text, [Edu(0, len(d.text))] if d.text else []))
            for d in batch
        ]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@contextlib.contextmanager
def serving(parser, max_queue=8, named=()):
    """A client, with the service's queue as `waiting`."""
    batcher = Batcher(parser, 4000, max_queue)
    app = create_app(batcher, "tiny", 100_000, allowed_hosts("127.0.0.1", named))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with listen("127.0.0.1", 0) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        try:
            with httpx2.Client(
                base_url=address, timeout=60, trust_env=False, verify=False
            ) as client:
                client.waiting = batcher._waiting
                yield client
        finally:
            server.should_exit = True
            thread.join()
