"""The order in which UC2 comes before UC10."""

import pandas as pd


def natural_key(texts: pd.Series) -> pd.Series:
    """Lower-case text in which every number has at least nine digits."""
    codes, distinct = pd.factorize(texts)
    keys = pd.Series(distinct, dtype="str").str.lower()
    keys = keys.str.replace(r"(\d+)", r"00000000\1", regex=True)
    return keys.str.replace(r"0*(\d{9,})", r"\1", regex=True).take(codes).set_axis(texts.index)


def sorted_naturally(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """The rows sorted by text columns without regard to case, and with UC2 before UC10."""
    return rows.sort_values(list(columns), key=natural_key, kind="stable")
