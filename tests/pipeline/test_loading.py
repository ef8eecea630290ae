import pytest

from spacy_c2r.pipeline import loading


@pytest.mark.parametrize(
    ("installed", "expected"),
    [
        ({"en_c2rnet", "en_c2rnet_fast", "xx_c2rnet"}, "en_c2rnet"),
        ({"en_c2rnet_fast", "xx_c2rnet"}, "en_c2rnet_fast"),
    ],
)
def test_the_default_is_the_most_accurate_installed(monkeypatch, installed, expected):
    monkeypatch.setattr(loading, "_installed", installed.__contains__)
    assert loading.default_pipeline() == expected


def test_with_no_english_pipeline_the_default_says_what_to_install(monkeypatch):
    monkeypatch.setattr(loading, "_installed", {"xx_c2rnet"}.__contains__)
    with pytest.raises(OSError, match=r"pip install \./pipelines/en_c2rnet_fast.*xx_c2rnet is"):
        loading.locate(loading.default_pipeline())
