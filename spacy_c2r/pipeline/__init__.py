"""The three spaCy components and their scorers."""
