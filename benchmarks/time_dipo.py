"""Run by peer.py in dipo's environment: reads documents as lists of EDUs, and prints seconds."""

import json
import sys
import time

import torch
from dipo.rst.data.tree import RstTree
from dipo.rst.parsers.dmrst.configuration_dmrst import DMRSTConfig
from dipo.rst.parsers.dmrst.modeling_dmrst import DMRSTParser

RELATIONS = [("joint", "multinuc"), *((f"relation{number}", "rst") for number in range(30))]


def unparsed(edus: list[str]) -> RstTree:
    """dipo takes given EDUs as a tree, and ignores its shape."""
    actions = [(split, "NN", "joint") for split in range(1, len(edus))]
    return RstTree.from_parsing_actions(actions, edus, relation_types=RELATIONS)


def main() -> None:
    encoder, device = sys.argv[1], torch.device(sys.argv[2])
    config = DMRSTConfig("", "", relation_types=RELATIONS, model_name=encoder)
    parser = DMRSTParser(config).to(device)
    trees = [unparsed(edus) for edus in json.load(sys.stdin)]
    warm_up = trees if device.type == "cuda" else [unparsed(["To save fuel,", "ships slowed."])]
    for batch in (warm_up, trees):
        started = time.perf_counter()
        for tree in batch:
            parser.predict(tree)
        torch.get_device_module(device).synchronize(device)
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
