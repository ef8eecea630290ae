"""Discourse parsing for spaCy."""
