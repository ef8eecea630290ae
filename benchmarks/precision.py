"""How far each precision moves an encoder's vectors from float32, and its CPU time for a word.

The error is the root mean square over a word's vector, each dimension in standard deviations as
the heads see it. It is given for the median word, and over all words, for each layer in turn.
"""

import argparse
import time

import torch

from spacy_c2r.encoder.frozen import FrozenEncoder
from spacy_c2r.encoder.passage import typeset
from spacy_c2r.pipeline.architectures.encoder import encoders_before
from spacy_c2r.pipeline.loading import load_pipeline
from spacy_c2r.training.corpus import read_documents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["en_c2rnet", "xx_c2rnet"])
    parser.add_argument("--corpus", default="corpus/gum/dev.jsonl")
    parser.add_argument("--precisions", nargs="+", default=["bfloat16", "int8"])
    parser.add_argument("--texts", type=int, default=2, help="how many of the corpus's")
    args = parser.parse_args()
    texts = [document.text for document in read_documents(args.corpus)[: args.texts]]
    n_words = sum(len(text.split()) for text in texts)
    for model in args.models:
        nlp = load_pipeline(model)
        shipped = encoders_before(nlp)[0].attrs["encoder"]
        docs = [[token for token in nlp.make_doc(text) if not token.is_space] for text in texts]
        passages = [typeset([t.text for t in d], [bool(t.whitespace_) for t in d]) for d in docs]
        exact = None
        for precision in ("float32", *args.precisions):
            settings = shipped.settings._replace(precision=precision)
            encoder = FrozenEncoder(settings, shipped.device, shipped.learned)
            encoder.encode([typeset(["Load"], [False])])
            start = time.process_time()
            vectors = torch.cat(encoder.encode(passages)).float()
            print(f"{model}, {precision}: {1e3 * (time.process_time() - start) / n_words:.2f} ms")
            if exact is None:
                exact = vectors
                continue
            squares = ((vectors - exact) / (exact.std(dim=0) + 1e-3)).square().mean(dim=2)
            for name, row in (
                ("median", squares.median(dim=0).values),
                ("all", squares.mean(dim=0)),
            ):
                print(f"  {name}:", *(f"{error:.3f}" for error in row.sqrt()))


if __name__ == "__main__":
    main()
