"""Corpora, readers, callbacks and evaluation."""
