"""How a name in the model compares with one in the code."""

import re
from functools import lru_cache

import pandas as pd
from anyascii import anyascii

from eamodel.model.vectors import map_distinct

_GENERICS = re.compile(r"(?<=\w)[<(].*", re.DOTALL)
_PUNCTUATION = re.compile(r"[^a-z\d]+")


@lru_cache(maxsize=65_536)
def name_key(name: str) -> str:
    """One spelling for order_id, orderId and "Order ID", without accents or type parameters."""
    return _PUNCTUATION.sub("", anyascii(_GENERICS.sub("", name)).lower())


def name_keys(names: pd.Series) -> pd.Series:
    """The `name_key` of each name."""
    return map_distinct(name_key, names)
