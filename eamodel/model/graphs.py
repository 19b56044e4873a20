"""The model as networkx graphs."""

import networkx as nx
import pandas as pd

from eamodel.model import connectors, dependencies, elements
from eamodel.model.cache import derived
from eamodel.model.vectors import as_objects
from eamodel.sources.snapshot import Snapshot

_NODE = ["guid", "name", "type", "kind", "stereotype", "package", "is_annotation"]
_CONNECTOR = ["guid", "name", "type", "stereotype", "relationship", "direction"]
_DEPENDENCY = ["relationship", "origin", "weak", "inferred", "detail", "connector_id"]


def _records(rows: pd.DataFrame) -> list[dict[str, object]]:
    columns = [as_objects(rows[name]) for name in rows]
    names = list(rows.columns)
    rows_ = (zip(names, values, strict=True) for values in zip(*columns, strict=True))
    return [{name: value for name, value in row if value is not None} for row in rows_]


def _graph(snapshot: Snapshot, ends: pd.DataFrame, data: pd.DataFrame) -> "nx.MultiDiGraph[int]":
    nodes = elements.outline(snapshot)
    graph: nx.MultiDiGraph[int] = nx.MultiDiGraph(name=snapshot.name)
    graph.add_nodes_from(zip(nodes["id"].tolist(), _records(nodes[_NODE]), strict=True))
    graph.add_edges_from(zip(*(ends[name].tolist() for name in ends), _records(data), strict=True))
    nx.freeze(graph)
    return graph


@derived
def connector_graph(snapshot: Snapshot) -> "nx.MultiDiGraph[int]":
    """An edge per connector that has both its ends."""
    rows, ids = connectors.connectors(snapshot), elements.outline(snapshot)["id"]
    rows = rows[rows["source_id"].isin(ids) & rows["target_id"].isin(ids)]
    return _graph(snapshot, rows[["source_id", "target_id", "id"]], rows[["id", *_CONNECTOR]])


@derived
def dependency_graph(snapshot: Snapshot) -> "nx.MultiDiGraph[int]":
    """An edge per dependency, keyed by its row in the frame."""
    rows = dependencies.dependencies(snapshot).reset_index()
    return _graph(snapshot, rows[["dependent_id", "supplier_id", "index"]], rows[_DEPENDENCY])
