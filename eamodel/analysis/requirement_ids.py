"""The identifiers that a model's requirements carry."""

import pandas as pd

from eamodel.analysis.selection import element_tags
from eamodel.inputs.identifiers import IdentifierPattern
from eamodel.inputs.requirements.headers import COMMON_ID, IDS, rank
from eamodel.model.model import Model
from eamodel.model.vectors import look_up, map_distinct


def tags_with_ids(model: Model) -> pd.DataFrame:
    """The filled tags of elements. `is_id` marks those such as SysML's `id` or "Req ID"."""
    tags = element_tags(model)
    is_id = map_distinct(
        lambda name: rank(name, IDS) in range(COMMON_ID), tags["name"], dtype="bool"
    )
    return tags.assign(value=tags["value"].str.strip(), is_id=is_id)


def requirement_identifiers(model: Model, pattern: str | None = None) -> pd.Series:
    """By element id, the code that leads each requirement's name, its alias, its id tag or ""."""
    rows = model.outline[model.outline["kind"] == "Requirement"]
    leading = IdentifierPattern(pattern).leading
    found = map_distinct(
        lambda name, alias, tag: leading(name) or leading(alias) or tag,
        rows["name"],
        rows["alias"],
        look_up(rows["id"], tags_with_ids(model).query("is_id"), "value", key="owner_id"),
    )
    return found.set_axis(pd.Index(rows["id"])).rename("identifier")
