"""Public: a pipeline over Documents."""

from .pipeline.parsing import parse_documents

__all__ = ["parse_documents"]
