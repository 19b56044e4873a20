"""Pictures of an impact analysis, and of the context of one element."""

import numpy as np
import pandas as pd

from eamodel.analysis.blocks import Graph, Highlight, Picture, Tone
from eamodel.analysis.selection import counted
from eamodel.model.model import Model
from eamodel.model.objects import Element
from eamodel.model.vectors import look_up

MAX_BOXES = 45
MAX_PACKAGES = 24

_LEGEND: dict[str, Tone] = {
    "Start": "start",
    "Depth 1": "depth1",
    "Depth 2": "depth2",
    "Depth 3": "depth3",
    "Depth 4 or more": "depth4",
}
_START, _OTHERS = -1, -2


def _categories(depths: pd.Series) -> pd.Series:
    return depths.clip(upper=len(_LEGEND) - 1).map(dict(enumerate(_LEGEND))).astype("str")


def _everything(starts: pd.DataFrame, affected: pd.DataFrame) -> pd.DataFrame:
    columns = ["id", "guid", "name", "kind", "package", "depth"]
    return pd.concat([starts.assign(depth=0)[columns], affected[columns]], ignore_index=True)


def depth_highlight(starts: pd.DataFrame, affected: pd.DataFrame) -> Highlight:
    """Colours for stored diagrams, by depth."""
    rows = _everything(starts, affected)
    guids, categories = rows["guid"].str.upper().tolist(), _categories(rows["depth"]).tolist()
    return Highlight(dict(zip(guids, categories, strict=True)), _LEGEND)


def impact_picture(
    title: str, model: Model, starts: pd.DataFrame, affected: pd.DataFrame
) -> Picture:
    """A box per element or, where that would be unreadable, per package."""
    is_supplier = affected["role"] == "supplier"
    edges = pd.DataFrame(
        {
            "source": affected["via_id"].mask(is_supplier, affected["id"]),
            "target": affected["id"].mask(is_supplier, affected["via_id"]),
            "label": affected["relationship"],
            "dashed": affected["weak"],
        }
    )
    rows = _everything(starts, affected)
    if len(rows) > MAX_BOXES:
        return _by_package(title, rows, edges)
    # A filter by type leaves out elements that paths still lead through.
    passed = affected.loc[~affected["via_id"].isin(rows["id"]), "via_id"].drop_duplicates()
    categories = pd.concat([_categories(rows["depth"]), pd.Series("", passed.index)])
    nodes = _boxes(model, pd.concat([rows["id"], passed]), categories)
    caption = "Arrows point the way that a change travels. Dashed ones are weak links."
    return Picture(title, Graph(nodes, edges, _LEGEND), caption)


def _boxes(model: Model, ids: pd.Series, categories: pd.Series) -> pd.DataFrame:
    ids = ids.reset_index(drop=True)
    return pd.DataFrame(
        {
            "id": ids,
            "label": look_up(ids, model.labels, "label"),
            "detail": look_up(ids, model.outline, "kind"),
            "category": categories.to_numpy(),
            "element_id": ids,
        }
    )


def _by_package(title: str, rows: pd.DataFrame, edges: pd.DataFrame) -> Picture:
    codes, packages = pd.factorize(rows["package"])
    placed = rows[["id", "depth"]].assign(box=np.where(rows["depth"] == 0, _START, codes))
    sizes = placed[placed["box"] != _START].groupby("box")["depth"].agg(["min", "size"])
    left_out = sizes.sort_values(["min", "size"], ascending=[True, False]).index[MAX_PACKAGES:]
    placed["box"] = placed["box"].mask(placed["box"].isin(left_out), _OTHERS)
    boxes = placed.groupby("box", as_index=False).agg(depth=("depth", "min"), size=("id", "size"))
    names = {
        _START: rows["name"].iloc[0] if (rows["depth"] == 0).sum() == 1 else "Start",
        _OTHERS: counted(len(left_out), "other package"),
    }
    paths = pd.Series([packages[box] if box >= 0 else "" for box in boxes["box"]], dtype="str")
    short, longer = (paths.str.split("/").str[-parts:].str.join(" / ") for parts in (1, 2))
    nodes = pd.DataFrame(
        {
            "id": boxes["box"],
            "label": boxes["box"]
            .map(names)
            .fillna(longer.where(short.duplicated(keep=False), short)),
            "detail": [counted(size, "element") for size in boxes["size"]],
            "category": _categories(boxes["depth"]),
            "element_id": pd.NA,
            "package": paths,
        }
    )
    ends = pd.DataFrame({end: look_up(edges[end], placed, "box") for end in ("source", "target")})
    ends = ends.dropna().query("source != target")
    links = ends.value_counts().reset_index(name="label").head(2 * MAX_PACKAGES)
    caption = (
        f"{counted(len(rows), 'element')} are too many to draw, so each box is a package, coloured "
        "by its nearest element. The heaviest arrows are shown, with the elements that they reach."
    )
    graph = Graph(nodes, links.assign(label=links["label"].astype("str"), dashed=False), _LEGEND)
    return Picture(title, graph, caption)


def context_picture(element: Element) -> Picture:
    """An element between what it depends on and what depends on it."""
    model = element.model
    centre = model.stand_ins["stands_for"].iat[element.row_number]
    rows = model.dependencies
    rows = rows[(rows["dependent_id"] == centre) != (rows["supplier_id"] == centre)]
    is_dependent = rows["supplier_id"] == centre
    rows = rows.assign(
        other=rows["dependent_id"].where(is_dependent, rows["supplier_id"]),
        category=is_dependent.map({True: "Depends on it", False: "It depends on"}),
    ).sort_values("weak", kind="stable")
    rows = rows[rows["connector_id"].isna() | ~rows.duplicated(["connector_id", "other"])]
    others = rows.drop_duplicates("other")
    shown = others.head(MAX_BOXES)
    edges = (
        rows[rows["other"].isin(shown["other"])]
        .groupby(["supplier_id", "dependent_id"], as_index=False)
        .agg(
            label=("relationship", lambda names: ", ".join(names.unique())), dashed=("weak", "all")
        )
        .rename(columns={"supplier_id": "source", "dependent_id": "target"})
    )
    nodes = _boxes(
        model,
        pd.Series([centre, *shown["other"]]),
        pd.Series(["This element", *shown["category"].mask(shown["weak"], "Weak link")]),
    )
    tones: dict[str, Tone] = {
        "This element": "start",
        "It depends on": "good",
        "Depends on it": "depth2",
        "Weak link": "neutral",
    }
    left_out = len(others) - len(shown)
    caption = f"{counted(left_out, 'more neighbour')} left out." if left_out else ""
    return Picture(f"Context of {element.label}", Graph(nodes, edges, tones), caption)
