import os

import pytest

# Tiny networks run slower on several threads than on one.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    from .tiny import save_encoder

    return save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_pipeline(tmp_path_factory, tiny_encoder):
    """The folder of a whole pipeline that has learned `tiny.corpus()` by heart."""
    from .tiny import train, untrained_pipeline

    nlp = untrained_pipeline(tiny_encoder, members=2)
    train(nlp)
    nlp.to_disk(folder := tmp_path_factory.mktemp("pipeline"))
    return folder


@pytest.fixture
def nlp(tiny_pipeline):
    import spacy

    return spacy.load(tiny_pipeline)


@pytest.fixture(scope="session")
def shipped():
    import spacy

    return spacy.load("en_c2rnet_fast")
