"""What spaCy loads through our entry points: extensions, factories and registered functions."""

from .annotations import register_extensions

register_extensions()
make_edu_segmenter = make_ndp_profiler = make_rst_parser = None
