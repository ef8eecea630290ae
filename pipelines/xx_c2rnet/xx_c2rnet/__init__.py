from importlib.util import find_spec
from pathlib import Path

_NEEDS = (
    f"{__name__} needs spacy_c2r 1.0.0 or later. That is on no package index: "
    "run `pip install .` in a clone of its repository."
)


def load(**overrides):
    if not find_spec("spacy_c2r"):
        raise ImportError(_NEEDS)
    from spacy.util import is_compatible_version, load_model_from_path

    from spacy_c2r import __version__

    if not is_compatible_version(__version__, ">=1.0.0"):
        raise ImportError(_NEEDS)
    return load_model_from_path(Path(__file__).parent / "data", **overrides)
