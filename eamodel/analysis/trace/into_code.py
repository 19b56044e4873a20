"""Carry a trace on into source code."""

import re

import numpy as np
import pandas as pd

from eamodel.analysis.code_chain import CHAIN_TONES, CodeChain, code_chain
from eamodel.analysis.trace.roll_up import Hierarchy
from eamodel.analysis.trace.tables import SUB_REQUIREMENT
from eamodel.analysis.trace_steps import TEST
from eamodel.inputs.code import Code
from eamodel.inputs.identifiers import IdentifierPattern, is_distinctive
from eamodel.model.model import Model
from eamodel.model.vectors import locate, look_up, pick


def follow_into_code(
    model: Model,
    code: Code,
    pattern: str | re.Pattern[str] | None,
    ids: pd.Series,
    links: pd.DataFrame,
) -> CodeChain:
    """The code chain of each requirement, rolled up. Its places carry the `requirement_id`."""
    design = links[~links["step"].isin([TEST, SUB_REQUIREMENT])]
    elements = pd.DataFrame(
        {
            "row": np.concatenate([ids.index, locate(design["requirement_id"], ids)]),
            "element_id": np.concatenate([ids, design["element_id"]]),
        }
    )
    identifiers = _identifiers(model, ids, IdentifierPattern(pattern))
    columns, places, warnings = code_chain(model, code, identifiers, elements, with_realizers=False)
    progress = locate(columns["chain"], pd.Series(list(CHAIN_TONES), dtype="str"))
    columns["chain"] = pick(columns["chain"], Hierarchy(ids, links).weakest(progress))
    owners = pick(ids, places.pop("row").to_numpy())
    places = places.assign(
        requirement=look_up(owners, model.labels, "label"), requirement_id=owners
    )
    return CodeChain(
        pd.concat([identifiers.rename("identifier"), columns], axis=1), places, warnings
    )


def _identifiers(model: Model, ids: pd.Series, pattern: IdentifierPattern) -> pd.Series:
    """SysML keeps an identifier in the tag "id". Others start the name or the alias with it."""
    tagged = look_up(ids, model.tag_values("id").rename("value").reset_index(), "value")
    names, aliases = (look_up(ids, model.outline, column) for column in ("name", "alias"))
    found = [
        tag if is_distinctive(tag) else pattern.leading(name) or pattern.leading(alias)
        for tag, name, alias in zip(tagged.tolist(), names.tolist(), aliases.tolist(), strict=True)
    ]
    return pd.Series(found, dtype="str")
