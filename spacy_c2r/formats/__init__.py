"""Readers and writers, one module a format. `Inputs` and `Writer` handle files in any of them."""

from .failure import Failure
from .fields import Fields
from .readers import READERS
from .reading import Inputs, load
from .targets import TARGETS, Target
from .writing import Writer

__all__ = ["READERS", "TARGETS", "Failure", "Fields", "Inputs", "Target", "Writer", "load"]
