import contextlib
from importlib.util import find_spec
from ipaddress import ip_address

import psutil
import pytest

from .runs import collection, parse, records, running

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the [ray] extra")


def test_ray_stays_on_loopback_and_survives_a_killed_worker(tiny_pipeline, tmp_path):
    source, output = collection(tmp_path / "in.jsonl", 150), tmp_path / "ray.jsonl"
    options = ["--ray", "local", "--batch-words", 25]
    with running(tiny_pipeline, source, output, *options) as process:
        members = process.children(recursive=True)
        commands = {}
        for member in members:
            with contextlib.suppress(psutil.Error):
                commands[member] = " ".join(member.cmdline())
        [actor] = [member for member in commands if commands[member].startswith("ray::MapWorker")]
        actor.kill()
        assert output.read_bytes().count(b"\n") < 100

        addresses = set()
        for member in [process, *members]:
            with contextlib.suppress(psutil.Error):
                ends = (
                    end for link in member.net_connections() for end in (link.laddr, link.raddr)
                )
                addresses |= {end.ip.removeprefix("::ffff:") for end in ends if end}
        assert addresses and all(ip_address(address).is_loopback for address in addresses)
        assert not any("dashboard.py" in command for command in commands.values())
        assert process.wait(timeout=600) == 1
    parse(tiny_pipeline, source, "-o", tmp_path / "local.jsonl")
    assert records(output) == records(tmp_path / "local.jsonl")
