"""Words a second through nlp.pipe beside dipo's DMRST parser, and where our time goes.

Our pipelines get raw text. dipo is given the EDUs, and runs in its default precision with untrained
heads, on an encoder that has the shape of its 400M model. On a GPU, each parser first makes an
untimed pass over the texts; on the CPU, it parses one sentence.
"""

import json
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

from measuring import (
    argument_parser,
    count_words,
    in_new_process,
    print_table,
    seconds,
    start,
    take_words,
)

STAGES = ("tokenizer", "transformer", "edu_segmenter", "ndp_profiler", "rst_parser")


class Profile(NamedTuple):
    seconds: float
    edus: list[list[str]]
    stages: dict[str, float]
    precision: str
    encoder_flops: float
    limit_flops: float | None


def profile(model: str, texts: list[str], precision: str, gpu_id: int) -> Profile:
    import spacy
    import torch

    from spacy_c2r.kernels.packed import FloatLinear, Int8Linear
    from spacy_c2r.pipeline.architectures.encoder import encoders_before

    if on_gpu := gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = spacy.load(model, config={"components.transformer.model.precision": precision})
    seconds(nlp.pipe, texts if on_gpu else ["To save fuel, ships slowed."])
    total = seconds(nlp.pipe, texts)

    operations = []

    def count(module: Any, inputs: Any, output: Any) -> None:
        if isinstance(module, FloatLinear | Int8Linear):
            operations.append(2 * inputs[0].numel() * output.shape[-1])

    docs: list[Any] = []
    stages = {"tokenizer": seconds(docs.extend, map(nlp.make_doc, texts))}
    with torch.nn.modules.module.register_module_forward_hook(count):
        stages["transformer"] = seconds(nlp.get_pipe("transformer").pipe, docs)
    stages |= {name: seconds(nlp.get_pipe(name).pipe, docs) for name in STAGES[2:]}
    dtype = encoders_before(nlp)[0].attrs["encoder"].dtype
    return Profile(
        total,
        [list(doc._.rst.edu_texts) for doc in docs],
        stages,
        str(dtype).removeprefix("torch."),
        sum(operations) / stages["transformer"],
        None if on_gpu else multiplication_limit(dtype),
    )


def multiplication_limit(dtype: Any) -> float:
    """The best FLOP/s of one product, repeated, over shapes and over torch's two kernels."""
    import torch

    from spacy_c2r.kernels.packed import packed_linear

    rates = []
    for rows, width, outputs in [(512, 1024, 1024), (512, 1024, 4096), (2048, 2048, 2048)]:
        floats = dtype if dtype.is_floating_point else torch.float32
        inputs, weight = (torch.randn(n, width, dtype=floats) for n in (rows, outputs))
        packed = packed_linear(weight, None, dtype)
        for call in [(packed, inputs), (torch.nn.functional.linear, inputs, weight)]:
            rates += [2 * rows * width * outputs / seconds(*call) for _ in range(5)]
    return max(rates)


def time_dipo(python: str, encoder: str, edus: list[list[str]], gpu_id: int) -> float:
    device = f"cuda:{gpu_id}" if gpu_id >= 0 else "cpu"
    command = [python, str(Path(__file__).with_name("time_dipo.py")), encoder, device]
    result = subprocess.run(command, input=json.dumps(edus), capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"dipo failed:\n{result.stderr}")
    return float(result.stdout.split()[-1])


def main() -> None:
    parser = argument_parser(__doc__, words=3000)
    parser.add_argument("--dipo", metavar="PYTHON", help="the Python of an environment with dipo")
    parser.add_argument("--dipo-encoder", default="answerdotai/ModernBERT-large", help="its name")
    parser.add_argument("--precision", default="auto", help="of our encoders")
    parser.add_argument("--gpu-id", type=int, default=-1, help="for all parsers; -1 is the CPU")
    args = parser.parse_args()
    texts = take_words((document.text for document in start(args)), args.words)
    n_words = count_words(texts)
    print(f"{len(texts)} articles, {n_words:,} words\n")

    profiles = {
        model: in_new_process(profile, model, texts, args.precision, args.gpu_id)
        for model in args.models
    }
    times = {model: one.seconds for model, one in profiles.items()}
    peer = None
    if args.dipo:
        peer = time_dipo(args.dipo, args.dipo_encoder, profiles[args.models[0]].edus, args.gpu_id)
        times[f"dipo DMRST, {args.dipo_encoder}"] = peer
    print_table(
        ["Parser", "Words a second", "Times dipo"],
        (
            [name, round(n_words / t), f"{peer / t:.1f}" if peer else "-"]
            for name, t in times.items()
        ),
    )
    print_table(
        ["Share of the time", *STAGES],
        (
            [model, *(f"{t / sum(one.stages.values()):.1%}" for t in one.stages.values())]
            for model, one in profiles.items()
        ),
    )
    if args.gpu_id >= 0:
        return
    print_table(
        ["Encoder's linear layers", "Precision", "GFLOP/s", "Machine's limit", "Share of it"],
        (
            [model, precision, round(flops / 1e9), round(limit / 1e9), f"{flops / limit:.0%}"]
            for model, (*_, precision, flops, limit) in profiles.items()
        ),
    )


if __name__ == "__main__":
    main()
