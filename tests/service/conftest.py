import pytest

from .servers import Parser, serving


@pytest.fixture
def parser():
    return Parser()


@pytest.fixture
def client(parser):
    with serving(parser) as client:
        yield client
