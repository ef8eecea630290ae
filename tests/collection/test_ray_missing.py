import sys

import pytest

from spacy_c2r.collection import cluster


@pytest.mark.parametrize(
    ("version", "cause"),
    [((3, 14, 1), r"needs Ray Data"), ((3, 15, 0), "no build for Python 3.15")],
)
def test_a_missing_ray_is_explained(monkeypatch, version, cause):
    monkeypatch.setattr(cluster, "find_spec", lambda name: None)
    monkeypatch.setattr(sys, "version_info", version)
    with pytest.raises(ValueError, match=cause):
        cluster.require_ray()
