"""Where other people's models and EA's own exports are, on machines that have them."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("EAMODEL_TEST_DATA", Path(__file__).parents[2] / "shared"))
MODELS = SHARED / "models"
ORACLES = SHARED / "oracles"


def model_names(pattern="*.qea*"):
    return sorted(path.name for path in MODELS.glob(pattern))


def model_path(name):
    if not (MODELS / name).exists():
        pytest.skip(f"{name} is not on this machine")
    return MODELS / name
