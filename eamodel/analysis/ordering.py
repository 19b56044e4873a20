"""Put rows in the order that people look for them in."""

import pandas as pd

from eamodel.model.natural_order import natural_key


def sorted_naturally(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """The rows sorted by text columns without regard to case, and with UC2 before UC10."""
    return rows.sort_values(list(columns), key=natural_key, kind="stable")
