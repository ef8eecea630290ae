"""`c2r serve` under a load from this process, against the same pipeline called directly."""

import argparse
import contextlib
import http.client
import itertools
import json
import re
import selectors
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import psutil
from measuring import (
    argument_parser,
    count_words,
    in_new_process,
    print_table,
    seconds,
    start,
    take_words,
)

CLIENTS, ROUNDS, N_SINGLE = 16, 3, 100


def request(text: str) -> bytes:
    body = json.dumps({"text": text}).encode()
    head = f"POST /parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


def load(port: int, texts: Iterable[str], n_clients: int) -> list[float]:
    """Each request's seconds. A client sends its next text as soon as it has a reply.

    Bare sockets, since an HTTP library would take much of the CPU that the server is timed on.
    """
    unsent, waits = map(request, texts), []
    with selectors.DefaultSelector() as selector, contextlib.ExitStack() as stack:

        def send(connection: socket.socket) -> None:
            if message := next(unsent, None):
                selector.register(
                    connection, selectors.EVENT_READ, (time.perf_counter(), bytearray())
                )
                connection.sendall(message)

        for _ in range(n_clients):
            send(stack.enter_context(socket.create_connection(("127.0.0.1", port))))
        while selector.get_map():
            for key, _ in selector.select():
                sent, reply = key.data
                reply += (part := key.fileobj.recv(2**16))
                if not part or not reply.startswith(b"HTTP/1.1 200"):
                    raise SystemExit(f"the service answered {bytes(reply)!r}")
                # A record is one line.
                if reply.endswith(b"}\n"):
                    waits.append(time.perf_counter() - sent)
                    selector.unregister(key.fileobj)
                    send(key.fileobj)
    return waits


@contextlib.contextmanager
def serving(model: str) -> Iterator[tuple[psutil.Popen, int]]:
    command = [sys.executable, "-m", "spacy_c2r", "serve", "--model", model, "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r":(\d+)/$", line := server.stderr.readline())
            if not address:
                raise SystemExit(line)
            yield server, int(address[1])
        finally:
            server.terminate()


def milliseconds(waits: Sequence[float]) -> list[str]:
    """The median and the 99th percentile."""
    last = statistics.quantiles(waits, n=100, method="inclusive")[-1]
    return [f"{1000 * statistics.median(waits):.1f}", f"{1000 * last:.1f}"]


def rounds_of(texts: list[str], n_words: int) -> Iterator[list[str]]:
    for _ in range(1 + ROUNDS):
        yield (taken := take_words(texts, n_words))
        texts = texts[len(taken) :] + taken


def speeds(model: str, port: int, workloads: dict[str, list[list[str]]]) -> None:
    """The two take turns, so that a change in the machine's speed falls on both.

    Each round has new texts, as a repeated batch would find its kernels cached. The first warms up.
    """
    import spacy

    nlp, rows = spacy.load(model), []
    for name, rounds in workloads.items():
        direct, served, waits = [], [], []
        for texts in rounds:
            direct.append(seconds(nlp.pipe, texts))
            started = time.perf_counter()
            waits.append(load(port, texts, CLIENTS))
            served.append(time.perf_counter() - started)
        n_words = count_words(itertools.chain(*rounds[1:]))
        own, ours = (n_words / sum(times[1:]) for times in (direct, served))
        latency = milliseconds([*itertools.chain(*waits[1:])])
        rows.append([name, round(own), round(ours), f"{ours / own:.0%}", *latency])
    heading = ["Texts", "`nlp.pipe`, words/s", f"{CLIENTS} clients", "Share", "Median, ms", "99th"]
    print_table(heading, rows)

    direct, served = [], []
    for texts in workloads["sentences"]:
        direct += [seconds(nlp, text) for text in texts[:N_SINGLE]]
        served += load(port, texts[:N_SINGLE], 1)
    rows = [["`nlp(text)`", *milliseconds(direct)], ["one client", *milliseconds(served)]]
    print_table(["One sentence", "Median, ms", "99th"], rows)


def health(port: int, articles: list[str]) -> None:
    connection, waits = http.client.HTTPConnection("127.0.0.1", port), []

    def ask() -> None:
        connection.request("GET", "/health")
        connection.getresponse().read()

    with ThreadPoolExecutor(1) as pool, contextlib.closing(connection):
        parsing = pool.submit(load, port, ["\n\n".join(articles)], 1)
        while not parsing.done() or len(waits) < 2:
            waits.append(seconds(ask))
            time.sleep(0.02)
        parsing.result()
    row = [count_words(articles), *milliseconds(waits)]
    print_table(["`/health` during a text of, words", "Median, ms", "99th"], [row])


def memory(server: psutil.Popen, port: int, sentences: list[str], args: argparse.Namespace) -> None:
    """Every text has a word that the service has not seen."""
    starts = itertools.cycle(" ".join(text.split()[: args.memory_words]) for text in sentences)
    texts = (f"{text} x{number:x}." for number, text in enumerate(starts))
    step, sizes = args.requests // 4, [server.memory_info().rss // 2**20]
    for _ in range(4):
        load(port, itertools.islice(texts, step), CLIENTS)
        sizes.append(server.memory_info().rss // 2**20)
    print_table(["Requests", *(step * n for n in range(5))], [["Resident MiB", *sizes]])


def main() -> None:
    parser = argument_parser(__doc__, words=12_000)
    parser.set_defaults(models=["en_c2rnet_fast"])
    parser.add_argument("--requests", type=int, default=20_000, help="for the memory figures")
    parser.add_argument("--memory-words", type=int, default=6, help="of a sentence, in those")
    args = parser.parse_args()
    documents = start(args)
    sentences = [d.text[s.start : s.end] for d in documents for s in d.sentences]
    sources = {"sentences": sentences, "articles": [document.text for document in documents]}
    workloads = {name: [*rounds_of(texts, args.words)] for name, texts in sources.items()}
    for model in args.models:
        print(f"{model}\n", flush=True)
        with serving(model) as (server, port):
            in_new_process(speeds, model, port, workloads)
            if args.requests:
                memory(server, port, sentences, args)
            health(port, workloads["articles"][0])


if __name__ == "__main__":
    main()
