"""Public: a Doc's results as a Document."""

from .pipeline.storage import to_document

__all__ = ["to_document"]
