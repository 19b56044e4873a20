"""The options that say how a source is read."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eamodel.model.model import Model


def add_source_options(parser: ArgumentParser) -> None:
    """Add the options that `load_source` follows."""


def load_source(source: str, options: Namespace) -> "Model":
    """Load a source that the user named."""
    from eamodel.model.loading import load

    return load(source)
