"""Adapters of `chunk`. Each module imports its own library, which nothing else does."""
