import functools
import itertools

import pytest

import eamodel as ea
from sample_models.builder import ModelBuilder
from tests.real_models import model_path


@pytest.fixture(scope="session")
def real():
    """Loads a real model by its file name, once, or skips the test."""
    return functools.cache(lambda name, **options: ea.load(model_path(name), **options))


@pytest.fixture(scope="session")
def shop():
    return ea.sample()


@pytest.fixture(scope="session")
def next_shop():
    return ea.sample("next")


@pytest.fixture
def b():
    """An empty model to build on."""
    return ModelBuilder()


@pytest.fixture
def built(tmp_path):
    """Saves a builder's model and loads it."""
    numbers = itertools.count(1)
    return lambda builder: ea.load(builder.save(tmp_path / f"model{next(numbers)}.qea"))
