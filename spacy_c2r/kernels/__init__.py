"""Fast operations for the encoder and the networks, on torch alone."""
