"""Parsing whole collections: in batches, in several processes or on Ray, and resumably."""
