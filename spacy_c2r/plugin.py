"""What spaCy loads through our entry points: extensions, factories and registered functions."""

from .pipeline import glossary, scorers, storage
from .pipeline.architectures import encoder, heads, migration, sublayers
from .pipeline.parser import make_rst_parser
from .pipeline.profiler import make_ndp_profiler
from .pipeline.segmenter import make_edu_segmenter
from .training import callbacks, corpus, handover, stages, unbroken

__all__ = [
    "callbacks",
    "corpus",
    "encoder",
    "handover",
    "heads",
    "make_edu_segmenter",
    "make_ndp_profiler",
    "make_rst_parser",
    "migration",
    "scorers",
    "stages",
    "storage",
    "sublayers",
    "unbroken",
]

glossary.register()
