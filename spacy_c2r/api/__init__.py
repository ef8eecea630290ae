"""The views of a parsed Doc. They also take a stored Document or a Tree, without spaCy."""
