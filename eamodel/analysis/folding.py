"""Text without case and accents, so that strasse finds Straße and lodz finds Łódź."""

import re
import unicodedata
from functools import cache, lru_cache

import pandas as pd
from anyascii import anyascii

from eamodel.model.vectors import map_distinct

_SPECIAL = re.compile(r"[^ -~]")
_SPACES = re.compile("  +")
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b\ufeff]")
_GENERICS = re.compile(r"(?<=\w)[<(].*", re.DOTALL)
_PUNCTUATION = re.compile(r"[^a-z\d]+")


@cache
def _fold_character(character: str) -> str:
    if character.isspace():
        return " "
    # Other scripts stay themselves: transliterated, unrelated words would match.
    if unicodedata.name(character, "").startswith("LATIN") or "\u2010" <= character <= "\u201f":
        return anyascii(character).lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", character))
    return unicodedata.normalize("NFC", bare).casefold()


def fold(text: str) -> str:
    """Text in lower case, without accents, and with plain spaces, dashes and quotes."""
    if not (text.isascii() and text.isprintable()):
        composed = unicodedata.normalize("NFKC", text)
        text = _SPECIAL.sub(lambda found: _fold_character(found[0]), composed)
    return _SPACES.sub(" ", text.lower())


def fold_column(texts: pd.Series) -> pd.Series:
    """`fold` for a whole column."""
    return map_distinct(fold, texts)


@lru_cache(maxsize=65_536)
def name_key(name: str) -> str:
    """One spelling for order_id, orderId and "Order ID", without accents or type parameters."""
    return _PUNCTUATION.sub("", anyascii(_GENERICS.sub("", name)).lower())


def name_keys(names: pd.Series) -> pd.Series:
    """The `name_key` of each name."""
    return map_distinct(name_key, names)
