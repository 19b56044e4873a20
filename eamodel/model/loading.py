"""Open a model, wherever it is kept."""

import os
from pathlib import Path

from eamodel.model.model import Model
from eamodel.sources.files import read_file


def load(source: str | os.PathLike[str], *, encoding: str | None = None) -> Model:
    """Load a model from a project file, or from the newest one in a folder.

    The model is a snapshot: the source is never written to, and is free once this returns.

    Raises
    ------
    SourceError
        If the source cannot be read. The message names the cause.
    """
    return Model(read_file(Path(source), encoding))
