"""Put elements in the order that people look for them in."""

import pandas as pd


def by_package_and_name(elements: pd.DataFrame) -> pd.DataFrame:
    """The rows sorted without regard to case, and with UC2 before UC10."""
    return elements.sort_values(["package", "name"], key=_natural, kind="stable")


def _natural(texts: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(texts)
    padded = (
        pd.Series(distinct, dtype="str")
        .str.lower()
        .str.replace(r"(\d+)", r"00000000\1", regex=True)
    )
    return padded.str.replace(r"0*(\d{9})", r"\1", regex=True).take(codes).set_axis(texts.index)
