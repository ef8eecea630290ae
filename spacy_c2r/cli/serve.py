"""`c2r serve`."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from ..collection.batches import CPU_BATCH_WORDS, GPU_BATCH_WORDS, BatchParser
from ..pipeline.loading import default_pipeline, fingerprint
from ..views.excerpts import check_budget
from .outputs import report

HELP = "Parse over HTTP, with a page to paste a text into."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", "-m", default=default_pipeline(), help="default: %(default)s")
    parser.add_argument("--encoder", metavar="FOLDER", help="a local copy of the model's encoder")
    parser.add_argument("--gpu-id", type=int, default=-1, metavar="N", help="default: the CPU")
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: %(default)s, this machine only"
    )
    parser.add_argument(
        "--port", type=int, default=8000, metavar="N", help="default: %(default)s; 0 picks one"
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="answer requests for this host name, as from a proxy; can be repeated",
    )
    parser.add_argument(
        "--max-chars",
        type=int,
        default=1_000_000,
        metavar="N",
        help="the longest text (default: %(default)s)",
    )
    parser.add_argument(
        "--max-queue",
        type=int,
        default=256,
        metavar="N",
        help="waiting requests, after which the reply is 503 (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    if not all(map(find_spec, ("fastapi", "uvicorn"))):
        raise ValueError("this needs the [serve] extra: run `pip install '.[serve]'` in a clone")
    from ..service.app import allowed_hosts, create_app, listen, serve
    from ..service.batching import Batcher

    check_budget("--max-chars", args.max_chars)
    check_budget("--max-queue", args.max_queue)
    if not 0 <= args.port < 2**16:
        raise ValueError(f"--port must be from 0 to 65535, not {args.port}")
    model = args.model, fingerprint(args.model), args.encoder, args.gpu_id
    # Enough kernels for the shapes of small batches, and no room for rare ones to pile up.
    parser = BatchParser(*model, n_kernels=384)
    max_words = GPU_BATCH_WORDS if args.gpu_id >= 0 else CPU_BATCH_WORDS
    batcher = Batcher(parser, max_words, args.max_queue)
    with listen(args.host, args.port) as listener:
        address, port, *_ = listener.getsockname()
        hosts = allowed_hosts(address, args.allow_host)
        batcher.load()
        app = create_app(batcher, Path(args.model).name, args.max_chars, hosts)
        shown = f"[{address}]" if ":" in address else address
        report(f"Serving {args.model} at http://{shown}:{port}/")
        serve(app, listener)
    return 0
