"""Match findings with those that a team accepted earlier."""

import pandas as pd

from eamodel.errors import InputError
from eamodel.inputs.accepted import COLUMNS
from eamodel.model.text import guid_keys
from eamodel.model.vectors import Integers, concatenate, locate


def as_entries(accepted: pd.DataFrame | None) -> pd.DataFrame:
    """Accepted findings with exactly the columns of their file."""
    rows = pd.DataFrame(columns=list(COLUMNS)) if accepted is None else accepted
    if not isinstance(rows, pd.DataFrame) or not {"rule", "guid"} <= set(rows.columns):
        raise InputError("accepted is what read_accepted gives, or the table of an earlier check.")
    return rows.reindex(columns=COLUMNS).astype("str").fillna("").reset_index(drop=True)


def _keys(rows: pd.DataFrame) -> pd.Series:
    """What stays the same when an object is renamed or moved. One entry accepts one finding."""
    guids = guid_keys(rows["guid"]).fillna("")
    keys = concatenate(rows["rule"], "\n", guids, "\n", rows["detail"].str.strip())
    return concatenate(keys, "\n", keys.groupby(keys, sort=False).cumcount().astype("str"))


def entry_positions(findings: pd.DataFrame, entries: pd.DataFrame) -> Integers:
    """For each finding, the position of the entry that accepts it, or -1."""
    if findings.empty or entries.empty:
        return locate(findings["rule"], entries["rule"])
    return locate(_keys(findings), _keys(entries))
