"""The HTTP service behind `c2r serve`, which needs the `serve` extra."""
