"""Readers and writers, one module a format. `Inputs` and `Writer` handle files in any of them."""

from .failure import Failure
from .reading import READERS, Inputs, load
from .targets import TARGETS, Target
from .writing import Writer

__all__ = ["READERS", "TARGETS", "Failure", "Inputs", "Target", "Writer", "load"]
