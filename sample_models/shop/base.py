"""A builder that knows which release it builds, and finds what it has added by name."""

from collections.abc import Mapping
from typing import Any

from sample_models.builder import Built, ModelBuilder

Box = tuple[int, int, int, int]
Point = tuple[int, int]

EASY, MEDIUM, DIFFICULT = "1", "2", "3"

SALES, PAYMENTS, CATALOGUE = "Sales team", "Payments team", "Catalogue team"
LOGISTICS, CARE, PLATFORM = "Logistics team", "Customer care team", "Platform team"


class Shop(ModelBuilder):
    """`shop[key]` is an element. Its key is its name, unless it was given another."""

    def __init__(self, *, is_next: bool) -> None:
        super().__init__("Shop")
        self.is_next = is_next
        self._elements: dict[str, Built] = {}
        self._connectors: dict[tuple[str, str], Built] = {}

    def __getitem__(self, key: str) -> Built:
        return self._elements[key]

    def __contains__(self, key: str) -> bool:
        return key in self._elements

    def new(
        self,
        name: str,
        type_: str,
        package: Built | None,
        notes: str = "",
        *,
        team: str = "",
        key: str = "",
        **more: Any,
    ) -> Built:
        """Add an element, which `team` owns."""
        key = key or name
        if key in self:
            raise ValueError(f"The shop already has {key}.")
        tags = {**({"Owner": team} if team else {}), **more.pop("tags", {})}
        more = {"Status": "Implemented", "Author": "Architecture team", **more}
        element = self.element(name, type_, package, notes=notes, key=key, tags=tags, **more)
        self._elements[key] = element
        return element

    def feature(self, owner: str, name: str) -> str:
        """The GUID of an element's attribute or operation."""
        rows = [*self.rows["t_attribute"], *self.rows["t_operation"]]
        wanted = (self[owner].id, name)
        return next(
            str(row["ea_guid"]) for row in rows if (row["Object_ID"], row["Name"]) == wanted
        )

    def link(self, source: str, target: str, type_: str = "Dependency", **more: Any) -> Built:
        """Connect two elements by their keys."""
        connector = self.connect(self[source], self[target], type_, **more)
        self._connectors[source, target] = connector
        return connector

    def draw(
        self,
        name: str,
        type_: str,
        package: Built,
        boxes: Mapping[str, Box],
        bends: Mapping[tuple[str, str], list[Point]] | None = None,
        **more: Any,
    ) -> Built:
        """Add a diagram with those of the boxes and bends that this release has."""
        diagram = self.diagram(name, type_, package, Author="Architecture team", **more)
        for key, box in boxes.items():
            if key in self:
                self.place(diagram, self[key], *box)
        for ends, points in (bends or {}).items():
            if ends in self._connectors:
                self._route(diagram, ends, [boxes[end] for end in ends], points)
        return diagram

    def _route(
        self, diagram: Built, ends: tuple[str, str], boxes: list[Box], points: list[Point]
    ) -> None:
        (sx, sy), (ex, ey) = _square_on(boxes[0], points[0]), _square_on(boxes[1], points[-1])
        self.add(
            "t_diagramlinks",
            DiagramID=diagram.id,
            ConnectorID=self._connectors[ends].id,
            Geometry=f"SX={sx};SY={sy};EX={ex};EY={ey};",
            Style="Mode=3;",
            Hidden=0,
            Path="".join(f"{x}:{-y};" for x, y in points),
        )


def _square_on(box: Box, bend: Point) -> Point:
    """The offset from a box's centre at which a line from a bend meets it at a right angle."""
    left, top, width, height = box
    x, y = bend
    return (
        x - left - width // 2 if left < x < left + width else 0,
        top + height // 2 - y if top < y < top + height else 0,
    )


def planned(is_planned: bool = True) -> dict[str, str]:
    """The columns of an element that is still to be built."""
    return {"Status": "Proposed", "Phase": "2.0"} if is_planned else {}
