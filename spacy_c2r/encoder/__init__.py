"""Words to vectors. Nothing here knows of spaCy."""
