"""Words to frozen vectors. Nothing here knows of spaCy."""
