"""The encoder and the networks as thinc models, registered for use in a config."""
