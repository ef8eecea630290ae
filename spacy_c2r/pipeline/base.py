"""What the three components share: batching, training steps, checks and storage."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, compress, groupby, islice
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import torch
from safetensors import SafetensorError
from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, xp2torch
from torch import Tensor

from ..discourse.offsets import Range
from ..networks.units import Units
from . import refusals
from .architectures.encoder import encoders_before, word_vectors
from .architectures.wrapper import Head, Job
from .assembly import add_default_encoder
from .inputs import tensor, word_breaks
from .words import Words

WEIGHTS_FILE = "model.safetensors"
UNCALIBRATED = (1.0, 0.0)
_CPU_BATCH_WORDS, _GPU_BATCH_WORDS = 2000, 6000
_DOCUMENTS_FOR_STATISTICS = 24


class HeadPipe(TrainablePipe):
    """A trainable head over the frozen encoder's vectors.

    `cfg` holds the labels, the signature of the encoder that the head was trained on, and the
    slope and bias that calibrate its confidences.
    """

    def __init__(self, vocab: Vocab, model: Model, name: str, scorer: Callable | None):
        super().__init__(
            vocab, model, name, labels=[], encoder=None, paragraphs=True, calibration=UNCALIBRATED
        )
        self.scorer = scorer

    @property
    def head(self) -> Head:
        return self.model.shims[0]._model

    @property
    def device(self) -> torch.device:
        """Where the weights are. thinc's current device is the CPU in every new thread."""
        return next(self.head.parameters()).device

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    def units(self, doc: Doc, words: Words) -> Units:
        """The network's input for a Doc that has words."""
        raise NotImplementedError

    def decoding(self) -> dict[str, Any]:
        """What the network's `decode` takes besides the documents."""
        return {}

    def annotate(self, doc: Doc, prediction: Any) -> None:
        """Store a prediction, which is None for a Doc with no words."""
        raise NotImplementedError

    def training_pair(self, example: Example, words: Words) -> tuple[Units, Any] | None:
        """The network's input and target, or None if the example has nothing to teach."""
        raise NotImplementedError

    def read_corpus(self, references: Iterable[Doc], nlp: Language) -> dict[str, Any]:
        """Set the labels, and return the network's dimensions that depend on the data."""
        raise NotImplementedError

    def predict(self, docs: Iterable[Doc]) -> list[Any]:
        self._require_network()
        pairs = [(doc, Words.of(doc)) for doc in docs]
        wanted = [len(words.tokens) and not refusals.find(doc, self.cfg) for doc, words in pairs]
        filled = [self.units(*pair) for pair in compress(pairs, wanted)]
        jobs = (Job(batch, decoding=self.decoding()) for batch in _batches(filled))
        predictions = (prediction for job in jobs for prediction in self.model.predict(job))
        return [next(predictions) if is_wanted else None for is_wanted in wanted]

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Any]) -> None:
        for doc, prediction in zip(docs, predictions, strict=True):
            if refusal := refusals.find(doc, self.cfg):
                refusals.report(doc, refusal)
            else:
                self.annotate(doc, prediction)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """`drop` is unused: each network has its own dropout, set in the config."""
        self._require_network()
        validate_examples(examples, f"{type(self).__name__}.update")
        refusals.waive((example.predicted for example in examples), self.cfg)
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        pairs = [
            pair
            for example in examples
            if len((words := Words.of(example.predicted)).tokens)
            and (pair := self.training_pair(example, words))
        ]
        if pairs:
            loss, backprop = self.model.begin_update(Job(*zip(*pairs, strict=True)))
            backprop(1.0)
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = None,
    ) -> None:
        """Build the head over the nearest encoder before it, or add a default one.

        `start_from` names a trained pipeline, whose weights are taken where they fit.
        """
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        if nlp is None:
            raise ValueError(f"`{self.name}` needs its pipeline: call `nlp.initialize`.")
        examples = list(get_examples())
        dimensions = self.read_corpus((example.reference for example in examples), nlp)
        if not encoders_before(nlp, self.name):
            add_default_encoder(nlp, before=self.name)
        encoders = encoders_before(nlp, self.name)
        encoder = encoders[-1].attrs["encoder"]
        self.cfg["encoder"] = encoder.signature
        self.cfg["paragraphs"] = any(Words.of(example.x).blocks[1:] for example in examples)
        n_layers, in_width = encoder.shape
        self.head.build({"n_layers": n_layers, "in_width": in_width, **dimensions})

        step = max(1, len(examples) // _DOCUMENTS_FOR_STATISTICS)
        sample = [example.predicted.copy() for example in islice(examples, 0, None, step)]
        encoders[-1].predict(sample)
        self.head.network.mix.fit([self.vectors(doc, Words.of(doc))[:2000] for doc in sample])
        self.after_build(nlp)
        if start_from:
            self._copy_weights(util.load_model(start_from).get_pipe(self.name))

    def after_build(self, nlp: Language) -> None:
        pass

    def vectors(self, doc: Doc, words: Words, encoder: str = "encoder") -> Tensor:
        return tensor(word_vectors(doc, words, self.cfg[encoder], self.name), self.device)

    def breaks(self, words: Words, sentences: Iterable[Range] = ()) -> np.ndarray:
        """A head that saw no paragraph breaks in training is shown none."""
        blocks = words.blocks if self.cfg["paragraphs"] else ()
        return word_breaks(words, sentences, (block.start for block in blocks))

    def confidences(self, probabilities: Any) -> list[float]:
        slope, bias = self.cfg["calibration"]
        logits = torch.as_tensor(probabilities).cpu().double().logit(eps=1e-6)
        return (slope * logits + bias).sigmoid().round(decimals=3).tolist()

    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        """Apply the optimiser's averages, which thinc never passes on to a torch module.

        A bare generator, not a context manager, because spaCy calls `next` on it.
        """
        shim = self.model.shims[0]
        averaged = [
            (weight, weight.data, xp2torch(params[shim.id, name]))
            for name, weight in self.head.named_parameters()
            if (shim.id, name) in params
        ]
        for weight, _, average in averaged:
            weight.data = average
        try:
            yield
        finally:
            for weight, own, _ in averaged:
                weight.data = own

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        writers = {
            "cfg": lambda file: srsly.write_json(file, self.cfg),
            WEIGHTS_FILE: lambda file: file.write_bytes(self.head.to_bytes()),
        }
        util.to_disk(path, writers, exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> HeadPipe:
        readers = {
            "cfg": lambda file: self.cfg.update(srsly.read_json(file)),
            WEIGHTS_FILE: lambda file: self.head.from_bytes(file.read_bytes()),
        }
        try:
            util.from_disk(path, readers, exclude)
        except (SafetensorError, RuntimeError) as error:
            raise OSError(
                f"Cannot load the weights in {path}, which may be damaged or not fit the config. "
                f"Install or train the pipeline again. {error}"
            ) from error
        return self

    def _require_network(self) -> None:
        if self.head.network is None:
            raise ValueError(
                f"`{self.name}` has no weights. Train it, or take it from a trained pipeline: "
                f'nlp.add_pipe("{self.name}", source=spacy.load("en_c2rnet")).'
            )

    def _copy_weights(self, trained: Any) -> None:
        if trained.cfg["encoder"] != self.cfg["encoder"]:
            raise ValueError(
                f"`{self.name}` cannot start from a pipeline that has another encoder. Use that "
                "pipeline's encoder, layers and window, or leave out `start_from`."
            )
        own = self.head.state_dict()
        fitting = {
            name: weight
            for name, weight in trained.head.state_dict().items()
            if name in own
            and own[name].shape == weight.shape
            and (trained.labels == self.labels or "output" not in name)
        }
        self.head.load_state_dict(fitting, strict=False)


def _batches(documents: Sequence[Units]) -> Iterator[Sequence[Units]]:
    totals = accumulate(len(units.vectors) for units in documents)
    for _, batch in groupby(documents, lambda units: next(totals) // _batch_words(units)):
        yield list(batch)


def _batch_words(units: Units) -> int:
    return _CPU_BATCH_WORDS if units.vectors.is_cpu else _GPU_BATCH_WORDS
