"""The package tree. Only what is unfolded is drawn, a few hundred children at a time."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from eamodel.analysis.ordering import sorted_naturally
from eamodel.analysis.selection import is_substantial
from eamodel.model.cache import derived
from eamodel.model.model import Model
from eamodel.model.packages import children, cycle_members, parent_ids
from eamodel.model.vectors import Groups, locate
from eamodel.widgets.parts.calls import Place, kind_of
from eamodel.widgets.parts.icons import icon, kind_icon
from eamodel.widgets.parts.markup import Html, button, tag
from eamodel.widgets.parts.surface import Surface

BATCH = 200

_TOP = 0
_MAX_INDENT = 20


class _Nodes:
    """Diagrams, packages and elements as rows of one frame, after a row for the top.

    Whatever has lost its owner stands under its package, and without that at the top.
    """

    def __init__(self, model: Model) -> None:
        packages = model.packages
        packages = packages.take(
            locate(pd.Series(model.package_ids(None), dtype="int64"), packages["id"])
        )
        is_root = packages["id"].isin(children(model.snapshot).get(None, ()))
        elements = model.outline.assign(name=model.labels["label"])
        elements = elements[is_substantial(elements)]
        in_cycle = elements["id"].isin(
            cycle_members(parent_ids(elements.dropna(subset="parent_id")))
        )
        parts = {
            "top": pd.DataFrame({"id": [0], "name": "", "kind": ""}),
            "diagram": model.diagrams.assign(kind="Diagram"),
            "package": packages.assign(
                kind="Package", package_id=packages["parent_id"].mask(is_root), parent_id=None
            ),
            "element": elements.assign(parent_id=elements["parent_id"].mask(in_cycle)),
        }
        columns = ["id", "name", "kind", "package_id", "parent_id"]
        ids = dict.fromkeys(columns[-2:], "Int64")
        self.rows = pd.concat(
            [
                part.reindex(columns=columns).astype(ids).assign(what=what)
                for what, part in parts.items()
            ],
            ignore_index=True,
        )
        self._spans = {what: self.rows.loc[self.rows["what"] == what, "id"] for what in parts}
        owner = self.find("element", self.rows["parent_id"])
        self.parents = np.where(owner, owner, self.find("package", self.rows["package_id"]))
        self.has_children = np.bincount(self.parents, minlength=len(self.rows)) > 0
        self._groups = Groups(pd.Series(self.parents))
        self._sorted: dict[int, list[tuple[int, str, int, str, str]]] = {}

    def find(self, what: str, ids: pd.Series) -> np.ndarray:
        """The node of each id, or the top."""
        span = self._spans[what]
        return np.append(span.index.to_numpy(), _TOP)[locate(ids, span)]

    def children(self, node: int) -> list[tuple[int, str, int, str, str]]:
        """Diagrams by name, packages in EA's order, then elements by name."""
        if node not in self._sorted:
            rows = self.rows.take(self._groups[node])[["what", "id", "name", "kind"]]
            diagrams, packages, elements = (
                rows[rows["what"] == what] for what in ("diagram", "package", "element")
            )
            parts = sorted_naturally(diagrams, "name"), packages, sorted_naturally(elements, "name")
            self._sorted[node] = list(pd.concat(parts).itertuples(name=None))
        return self._sorted[node]


@derived
def _nodes(model: Model) -> _Nodes:
    return _Nodes(model)


class Tree(Surface):
    """A click on a name calls `go` with "element", "package" or "diagram" and its id."""

    def __init__(self, model: Model, go: Callable[[str, int], object]) -> None:
        super().__init__("ea-tree", go=go, fold=self.toggle, more=self._show_more)
        self._nodes = _nodes(model)
        self._current = _TOP
        #: For each unfolded node, the range of its children that is shown.
        self._unfolded = {_TOP: range(BATCH)}
        self._draw()

    def toggle(self, node: int) -> None:
        """Fold or unfold a node."""
        if self._unfolded.pop(node, None) is None:
            self._unfolded[node] = range(BATCH)
        self._draw()

    def reveal(self, place: Place) -> None:
        """Unfold the way to something, and mark it."""
        node = self._current = int(self._nodes.find(kind_of(place), pd.Series([place.id]))[0])
        if kind_of(place) == "package":
            self._unfolded.setdefault(node, range(BATCH))
        while node != _TOP:
            parent = int(self._nodes.parents[node])
            rank = [child[0] for child in self._nodes.children(parent)].index(node)
            if rank not in self._unfolded.get(parent, ()):
                start = rank - rank % BATCH
                self._unfolded[parent] = range(start, start + BATCH)
            node = parent
        self._draw()

    def _show_more(self, node: int, step: int) -> None:
        shown = self._unfolded[node]
        self._unfolded[node] = range(shown.start + min(step, 0), shown.stop + max(step, 0))
        self._draw()

    def _draw(self) -> None:
        lines, waiting = [], [self._lines(_TOP, 0)]
        while waiting:
            line, unfolded = next(waiting[-1], (None, None))
            if line is None:
                waiting.pop()
                continue
            lines.append(line)
            if unfolded is not None:
                waiting.append(self._lines(unfolded, len(waiting)))
        self.show(tag("div.ea-scroll", lines, data_page="tree"))

    def _lines(self, parent: int, depth: int) -> Iterator[tuple[Html, int | None]]:
        """The lines of a node's children, each with its own node if that is unfolded."""
        shown, nodes = self._unfolded[parent], self._nodes.children(parent)
        indent = f"--depth:{min(depth, _MAX_INDENT)}"

        def more(count: int, word: str, step: int) -> tuple[Html, None]:
            link = button("ea-link", f"{count:,} {word}…", action=("more", parent, step))
            return tag("div.ea-node", tag("span.ea-fold"), link, style=indent), None

        if shown.start:
            yield more(shown.start, "earlier", -BATCH)
        for node, what, id_, name, kind in nodes[shown.start : shown.stop]:
            is_open = node in self._unfolded
            fold = tag("span.ea-fold")
            if self._nodes.has_children[node]:
                fold = button(
                    "ea-fold",
                    icon("next"),
                    action=("fold", node),
                    aria_expanded=is_open,
                    aria_label=f"Unfold {name}",
                )
            link = button(
                "ea-line",
                kind_icon(kind),
                tag("span", name or "(unnamed)"),
                action=("go", what, id_),
                title=f"{name} ({kind})",
                aria_current=node == self._current,
            )
            yield tag("div.ea-node", fold, link, style=indent), node if is_open else None
        if len(nodes) > shown.stop:
            yield more(len(nodes) - shown.stop, "more", BATCH)
