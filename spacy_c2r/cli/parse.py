"""`c2r parse`."""

import argparse
from dataclasses import replace

from ..discourse import Document
from ..discourse.transforms import flatten
from ..formats import Failure, Inputs
from .outputs import add_file_arguments, open_writer, report_skipped, write_all

HELP = "Parse texts, or treebank files with their own EDUs, into discourse trees."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="files or folders (default: standard input)"
    )
    add_file_arguments(parser)
    parser.add_argument("--model", "-m", default="en_c2rnet", help="default: %(default)s")
    parser.add_argument("--encoder", metavar="FOLDER", help="a local copy of the model's encoder")
    parser.add_argument("--gpu-id", type=int, default=-1, metavar="N", help="default: the CPU")
    parser.add_argument("--segment-only", action="store_true", help="stop after finding EDUs")


def run(args: argparse.Namespace) -> int:
    inputs = Inputs(args.inputs or "-", args.input_format)
    writer = open_writer(args, inputs)
    report_skipped(inputs)

    from tqdm import tqdm

    from ..loading import load_pipeline
    from ..parsing import parse_documents

    nlp = load_pipeline(args.model, encoder=args.encoder, gpu_id=args.gpu_id)
    relations = nlp.get_pipe("rst_parser").relations  # type: ignore[attr-defined]
    if args.segment_only:
        nlp.select_pipes(disable=["ndp_profiler", "rst_parser"])

    def parse(item: Document | Failure) -> Document | Failure:
        if isinstance(item, Failure):
            return item
        [item] = parse_documents(nlp, [item])
        if writer.format in ("rs3", "rs4"):
            item = replace(item, tree=flatten(item.tree), relations=item.relations | relations)
        return item

    return write_all(tqdm(map(parse, inputs), unit=" documents", delay=3, disable=None), writer)
