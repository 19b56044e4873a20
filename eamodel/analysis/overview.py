"""What is in a model: counts, the types and relationships in use, and how much is described."""

from dataclasses import dataclass

import pandas as pd

from eamodel.analysis.arguments import scope_path
from eamodel.analysis.blocks import Chart, Picture, Table
from eamodel.analysis.result import Result
from eamodel.analysis.selection import counted, in_package, is_substantial
from eamodel.model.model import Model, PackageRef, require_model

_CHARTED_TYPES = 15


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Overview(Result):
    """A model at a glance. Notes and other drawing aids are not counted."""

    types: pd.DataFrame
    relationships: pd.DataFrame
    notations: pd.DataFrame
    problems: pd.DataFrame

    @property
    def picture(self) -> Picture:
        """The commonest types, and how many of each have a description."""
        rows = self.types.head(_CHARTED_TYPES).set_index("type")
        data = pd.DataFrame(
            {"Described": rows["described"], "No description": rows["elements"] - rows["described"]}
        )
        chart = Chart(data, "Elements", tones={"Described": "info", "No description": "neutral"})
        return Picture("Elements by type", chart)

    def present(self, name: str, frame: pd.DataFrame) -> Table:
        """How one of the tables is shown."""
        return Table(name, frame, formats={"share_described": "0%"})


def overview(model: Model, *, package: PackageRef | None = None) -> Overview:
    """Count what a model, or one package of it, holds.

    >>> import eamodel as ea
    >>> "Requirement" in set(ea.overview(ea.sample()).types["type"])
    True
    """
    require_model(model)
    inside = in_package(model, model.elements, package)
    elements = inside[is_substantial(inside)]
    connectors = model.connectors.query("relationship != 'note link'")
    problems = model.problems
    diagrams = in_package(model, model.diagrams, package)
    if package is not None:
        connectors = connectors[connectors["source_id"].isin(inside["id"])]
        problems = problems[
            problems["guid"].isin(pd.concat([inside, connectors, diagrams])["guid"])
        ]
    described = elements["notes"] != ""
    types = (
        pd.DataFrame({"type": elements["kind"], "elements": 1, "described": described})
        .groupby("type")
        .sum()
        .sort_values("elements", ascending=False, kind="stable")
        .reset_index()
    )
    path = scope_path(model, package)
    return Overview(
        title=f"Overview of {path or model.name}",
        summary={
            "elements": len(elements),
            "relationships": len(connectors),
            "packages": len(model.package_ids(package)),
            "diagrams": len(diagrams),
            "percent_described": round(100 * int(described.sum()) / max(len(elements), 1)),
        },
        warnings=(f"The model has {counted(len(problems), 'problem')}: see model.problems.",)
        if len(problems)
        else (),
        arguments={"package": path},
        models=(model,),
        types=types.assign(share_described=types["described"] / types["elements"]),
        relationships=_tally(connectors, ["relationship"], "connectors"),
        notations=_tally(diagrams, ["notation"], "diagrams"),
        problems=_tally(problems, ["problem", "object_kind"], "count"),
    )


def _tally(rows: pd.DataFrame, columns: list[str], name: str) -> pd.DataFrame:
    counts = rows.groupby(columns).size().reset_index(name=name)
    return counts.sort_values(name, ascending=False, kind="stable", ignore_index=True)
