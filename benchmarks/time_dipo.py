"""Run by peer.py in dipo's environment: reads documents as lists of EDUs, and prints seconds."""

import json
import sys
import time

from dipo.rst.data.tree import RstTree
from dipo.rst.parsers.dmrst.configuration_dmrst import DMRSTConfig
from dipo.rst.parsers.dmrst.modeling_dmrst import DMRSTParser

RELATIONS = [("joint", "multinuc"), *((f"relation{number}", "rst") for number in range(30))]


def unparsed(edus: list[str]) -> RstTree:
    """dipo takes given EDUs as a tree, and ignores its shape."""
    actions = [(split, "NN", "joint") for split in range(1, len(edus))]
    return RstTree.from_parsing_actions(actions, edus, relation_types=RELATIONS)


def main() -> None:
    config = DMRSTConfig("", "", relation_types=RELATIONS, model_name=sys.argv[1])
    parser = DMRSTParser(config)
    trees = [unparsed(edus) for edus in json.load(sys.stdin)]
    parser.predict(unparsed(["To save fuel,", "ships slowed."]))
    started = time.perf_counter()
    for tree in trees:
        parser.predict(tree)
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
