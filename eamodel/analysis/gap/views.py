"""A gap as pictures: the TOGAF matrix, a chart, and stored diagrams in colour."""

import numpy as np
import pandas as pd

from eamodel.analysis.blocks import Chart, DiagramView, Highlight, Matrix, Picture, Tone
from eamodel.analysis.selection import is_substantial
from eamodel.model.model import Model
from eamodel.model.vectors import concatenate, locate

STATUS_TONES: dict[str, Tone] = {"new": "good", "retired": "bad", "changed": "warning"}
MAX_DIAGRAMS = 6

_CELLS = {"new": "New", "retired": "Eliminated", "changed": "Changed", "unchanged": "Included"}
_CELL_TONES: dict[object, Tone] = {
    "Included": "neutral",
    "Changed": "warning",
    "Potential match": "info",
    "New": "good",
    "Eliminated": "bad",
}


def togaf_matrix(title: str, elements: pd.DataFrame, renames: pd.DataFrame) -> Matrix:
    """Baseline in rows and target in columns, with a last row New and a last column Eliminated."""
    rows = elements[is_substantial(elements)]
    is_single = rows["status"].isin(["new", "retired"])
    rows = pd.concat([rows[~is_single].sort_values(["package", "name"]), rows[is_single]])
    has_row, has_column = rows["status"] != "new", rows["status"] != "retired"
    baseline, target = rows[has_row], rows[has_column]
    cells = pd.DataFrame(
        {
            "row": np.where(has_row, has_row.cumsum() - 1, len(baseline)),
            "column": np.where(has_column, has_column.cumsum() - 1, len(target)),
            "value": rows["status"].map(_CELLS).astype("str"),
        }
    )
    suggested = pd.DataFrame(
        {
            "row": locate(renames["before_guid"], baseline["before_guid"]),
            "column": locate(renames["after_guid"], target["after_guid"]),
            "value": "Potential match",
        }
    ).query("row >= 0 and column >= 0")
    return Matrix(
        title,
        rows=[
            *_distinct(baseline["before_name"], baseline["kind"], baseline["before_package"]),
            "New",
        ],
        columns=[*_distinct(target["name"], target["kind"], target["package"]), "Eliminated"],
        cells=pd.concat([cells, suggested], ignore_index=True),
        corner="Baseline ↓  Target →",
        tones=_CELL_TONES,
    )


def _distinct(names: pd.Series, kinds: pd.Series, packages: pd.Series) -> list[str]:
    """Names, with their type and package where they repeat."""
    longer = concatenate(names, " (", kinds, ", ", packages.str.replace(".*/", "", regex=True), ")")
    return names.mask(names.duplicated(keep=False), longer).tolist()


def status_chart(title: str, elements: pd.DataFrame) -> Picture:
    """The new, retired and changed elements by type."""
    rows = elements[elements["status"] != "unchanged"]
    counts = pd.crosstab(rows["kind"], rows["status"]).reindex(
        columns=list(STATUS_TONES), fill_value=0
    )
    counts = counts.loc[counts.sum(axis=1).sort_values(ascending=False, kind="stable").index]
    caption = "The elements that differ, by type." if len(rows) else "No element differs."
    return Picture(title, Chart(counts, "Elements", tones=STATUS_TONES), caption)


def status_highlight(elements: pd.DataFrame) -> Highlight:
    """Colours the diagrams of either side."""
    rows = elements[elements["status"] != "unchanged"]
    guids = pd.concat([rows["before_guid"], rows["after_guid"]]).str.upper()
    categories = dict(zip(guids.tolist(), rows["status"].tolist() * 2, strict=True))
    categories.pop("", None)
    return Highlight(categories, STATUS_TONES)


def telling_diagrams(
    models: tuple[Model, ...], elements: pd.DataFrame, diagrams: pd.DataFrame
) -> list[Picture]:
    """The few diagrams that show the most: new and changed elements after, retired ones before."""
    highlight, found = status_highlight(elements), []
    elements = elements[is_substantial(elements)]
    for model, side, statuses in (
        (models[1], "after", ["new", "changed"]),
        (models[0], "before", ["retired"]),
    ):
        placed = model.placements.drop_duplicates(["diagram_id", "element_id"])
        ids = elements.loc[elements["status"].isin(statuses), f"{side}_id"].dropna()
        is_shown = placed["element_id"].isin(ids)
        is_shown &= placed["diagram_id"].isin(diagrams[f"{side}_id"].dropna())
        counts = placed.loc[is_shown, "diagram_id"].value_counts().head(MAX_DIAGRAMS)
        for rank, (id_, count) in enumerate(zip(counts.index, counts, strict=True)):
            diagram = model.diagram(id_)
            caption = f"{diagram.path}: {count:,} {' or '.join(statuses)}."
            view = DiagramView(diagram, highlight)
            found.append((rank, Picture(f"{diagram.name} ({side})", view, caption)))
    found.sort(key=lambda item: item[0])
    return [picture for _, picture in found[:MAX_DIAGRAMS]]
