"""The online shop that comes with eamodel."""

from pathlib import Path
from typing import Literal

from eamodel.errors import InputError
from eamodel.model.loading import load
from eamodel.model.model import Model

_FOLDER = Path(__file__).parent.parent / "samples"
_FILES = {
    "current": "shop.qea",
    "next": "shop-next.qea",
    "requirements": "shop-requirements.docx",
    "code": "shop-code",
    "cmdb": "shop-cmdb.csv",
    "docs": "shop-docs",
}


def sample(version: Literal["current", "next"] = "current") -> Model:
    """The sample model of an online shop, as it is or as it will be in its next release.

    >>> sample().element("Order").kind
    'Class'
    """
    if version not in ("current", "next"):
        raise InputError(f'The sample has no version "{version}". Choose "current" or "next".')
    return load(sample_path(version))


def sample_path(what: str = "current") -> Path:
    """Where a sample file is: "current", "next", "requirements", "code", "cmdb" or "docs"."""
    if what not in _FILES:
        raise InputError(f'There is no sample "{what}". Choose from {", ".join(_FILES)}.')
    return _FOLDER / _FILES[what]
