"""Put a walk into words: "Code → StudyArm (attribute type: type) → StudyDesign (composition)"."""

from itertools import pairwise

import numpy as np
import pandas as pd

from eamodel.analysis.walk import Network, Trail
from eamodel.model.cache import derived
from eamodel.model.model import Model
from eamodel.model.vectors import concatenate, look_up, pick

#: Longer paths keep their first and last hops. All of them would take quadratic space.
MAX_SPELLED_HOPS = 40


@derived
def _explanations(model: Model, net: Network) -> pd.Series:
    """For each dependency, what stands in brackets after a hop."""
    rows = net.dependencies
    extras = rows[
        (rows["detail"] != "")
        | rows["inferred"]
        | (rows["supplier_end_id"] != rows["supplier_id"])
        | (rows["dependent_end_id"] != rows["dependent_id"])
    ]
    parts = [extras["relationship"], (": " + extras["detail"]).where(extras["detail"] != "", "")]
    for role in ("supplier", "dependent"):
        end, owner = extras[f"{role}_end_id"], extras[f"{role}_id"]
        if (at_port := (end != owner) & ~look_up(end, model.outline, "is_annotation")).any():
            names = (look_up(ids[at_port], model.labels, "label") for ids in (end, owner))
            via = concatenate(", via ", next(names), " of ", next(names))
            parts.append(via.reindex(extras.index, fill_value=""))
    parts.append(pd.Series("", extras.index, "str").mask(extras["inferred"], ", inferred by name"))
    source = np.arange(len(rows))
    source[extras.index] = len(rows) + np.arange(len(extras))
    return pick(pd.concat([rows["relationship"], concatenate(*parts)]), source)


def describe_paths(model: Model, net: Network, trail: Trail) -> pd.Series:
    """The path of every step.

    An arrow points the way that a change travels: from a supplier to its dependent.
    """
    origins = pick(model.labels["label"], trail.node[trail.depth == 0])
    arcs = trail.arc[len(origins) :]
    hops = concatenate(
        pick(pd.Series([" → ", " ← "], dtype="str"), arcs % 2),
        pick(model.labels["label"], trail.node[len(origins) :]),
        " (",
        pick(_explanations(model, net), arcs // 2),
        ")",
    )
    bounds = trail.depth.searchsorted(np.arange(trail.depth.max(initial=0) + 2)).tolist()
    stems, levels = origins, [origins]
    for depth, ((before, start), (_, end)) in enumerate(pairwise(pairwise(bounds)), 1):
        stems = pick(stems, trail.previous[start:end] - before)
        own = hops.iloc[start - len(origins) : end - len(origins)].reset_index(drop=True)
        if depth <= MAX_SPELLED_HOPS:
            stems = concatenate(stems, own)
            levels.append(stems)
        else:
            levels.append(concatenate(stems, "" if depth == MAX_SPELLED_HOPS + 1 else " …", own))
    return pd.concat(levels, ignore_index=True)


def relies_on_inference(net: Network, trail: Trail) -> pd.Series:
    """For every step, whether any hop of its path was inferred from a name."""
    hops = trail.arc >= 0
    inferred = np.zeros(len(hops), dtype=bool)
    inferred[hops] = net.dependencies["inferred"].to_numpy()[trail.arc[hops] // 2]
    ancestor = np.where(hops, trail.previous, np.arange(len(hops)))
    for _ in range(int(trail.depth.max(initial=0)).bit_length()):
        inferred |= inferred[ancestor]
        ancestor = ancestor[ancestor]
    return pd.Series(inferred)
