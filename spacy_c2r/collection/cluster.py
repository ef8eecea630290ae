"""Parsing batches on Ray Data, with one loaded pipeline an actor."""

import logging
import os
import pickle
import secrets
import sys
import warnings
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch

from .batches import Batch, BatchParser

LOCAL = "local"
_RETRIES = 3


def require_ray() -> None:
    if all(map(find_spec, ("ray", "pyarrow"))):
        return
    if sys.version_info >= (3, 15):
        raise ValueError(
            "--ray cannot run, because Ray has no build for Python 3.15 or later: use --workers, "
            "or install this package with its [ray] extra on Python 3.14"
        )
    raise ValueError("--ray needs Ray Data: install this package with its [ray] extra")


def parse_on_ray(
    parser: BatchParser, batches: Iterable[Batch], n_workers: int | None, address: str
) -> Generator[Batch]:
    """The parsed batches, in order. Only this machine reads and writes files."""
    with _connected(address):
        import pyarrow as pa
        import ray

        # Ray spills these to disk, and keeps them so that it can send a lost batch again.
        blocks: list[Any] = [
            ray.put(pa.table({"batch": [pickle.dumps(batch)]})) for batch in batches
        ]
        cores = [int(n["Resources"].get("CPU", 0)) for n in ray.nodes() if n["Alive"]]
        cores = [count for count in cores if count]
        n_gpus = int(ray.cluster_resources().get("GPU", 0))
        uses_gpu = parser.gpu_id >= 0
        n_workers = n_workers or (n_gpus if uses_gpu else len(cores))
        if not 0 < n_workers <= min(sum(cores), n_gpus if uses_gpu else n_workers):
            raise ValueError(
                f"Ray has {sum(cores)} cores and {n_gpus} GPUs, and each worker needs a "
                f"{'GPU' if uses_gpu else 'core'} of its own"
            )
        n_workers = min(n_workers, len(blocks))
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        # Ray has no other way yet to limit retries, and a fatal document would be retried for ever.
        warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
        parsed = ray.data.from_arrow_refs(blocks).map_batches(
            _Actor,
            fn_constructor_args=[parser],
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(size=n_workers),
            # Ray gives torch as many threads as the actor has cores.
            num_cpus=min(sum(cores) // n_workers, *cores),
            num_gpus=int(uses_gpu),
            max_task_retries=_RETRIES,
        )
        try:
            for table in parsed.iter_batches(batch_size=1, batch_format="pyarrow"):
                result = pickle.loads(table["batch"][0].as_py())
                if isinstance(result, Exception):
                    raise result
                yield result
        except ray.exceptions.RayError as error:
            raise OSError(f"Ray stopped: {error}") from error


class _Actor:
    def __init__(self, parser: BatchParser):
        self._parser = parser

    def __call__(self, table: Any) -> Any:
        batches = map(pickle.loads, table["batch"].to_pylist())
        return table.from_pydict(
            {"batch": [pickle.dumps(self._parser.attempt(b)) for b in batches]}
        )


@contextmanager
def _connected(address: str) -> Iterator[None]:
    settings = {
        "RAY_USAGE_STATS_ENABLED": "0",
        # Ray Data's own way of starting an actor draws a false alarm at the level `error`.
        "RAY_BACKEND_LOG_LEVEL": os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal"),
    }
    if address == LOCAL:
        settings |= {
            # Despite its name, this is what keeps Ray on loopback on every system. Otherwise it
            # finds its own address by connecting to a public one, and listens on all.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            # Whoever can reach Ray can run code, and other users of this machine can reach it.
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(),
        }
    with patch.dict(os.environ, settings):
        import ray

        options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
        try:
            if address == LOCAL:
                # Even with the dashboard and usage statistics off, the API server asks the cloud
                # providers' metadata addresses where it runs. So does looking at a TPU.
                with (
                    patch("ray._private.node.Node.start_api_server"),
                    patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
                ):
                    ray.init(LOCAL, include_dashboard=False, resources={"TPU": 0}, **options)
            else:
                ray.init(address, **options)
            yield
        finally:
            ray.shutdown()
