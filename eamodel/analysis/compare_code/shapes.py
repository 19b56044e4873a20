"""Bring the model's classifiers and the code's declarations into one form."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from eamodel.analysis.folding import name_key
from eamodel.inputs.code.content import API_OPERATION, TABLE, Code
from eamodel.model.model import Model
from eamodel.model.vectors import as_objects, look_up

_KINDS = {
    "Class": "class",
    "Interface": "interface",
    "Enumeration": "enum",
    "DataType": "record",
    "Table": TABLE,
}
_STRUCTURAL = ("association", "aggregation", "composition")


@dataclass(eq=False)
class Shape:
    """A type, table or API operation on either side.

    `fields` holds the names, by key, that the other side should have too. `accepted` holds
    further keys that it may have: constants, or the far ends of associations.
    """

    name: str
    kind: str
    alias: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    accepted: set[str] = field(default_factory=set)
    bases: list["Shape"] = field(default_factory=list, repr=False)
    file: str = ""
    line: int | None = None
    package: str = ""
    id: int | None = None
    guid: str = ""

    @property
    def family(self) -> str:
        """Shapes match only within a family. A class may well be written as a record."""
        return self.kind if self.kind in (TABLE, API_OPERATION) else "type"

    def lacking_in(self, other: "Shape") -> list[str]:
        """The fields that the other shape neither has nor inherits."""
        missing, waiting, seen = dict(self.fields), [other], {other}
        while missing and waiting:
            shape = waiting.pop()
            for key in (*shape.fields, *shape.accepted):
                missing.pop(key, None)
            waiting += [base for base in shape.bases if base not in seen]
            seen.update(shape.bases)
        return list(missing.values())


def of_code(code: Code) -> list[Shape]:
    """The declarations. The parts of a partial class make one shape."""
    shapes: dict[object, Shape] = {}
    by_name: dict[str, list[Shape]] = defaultdict(list)
    bases: list[tuple[Shape, str]] = []
    columns = ["name", "kind", "file", "line", "fields", "incidental_fields", "bases", "whole"]
    rows = zip(*(code.declarations[column].tolist() for column in columns), strict=True)
    for number, (name, kind, file, line, fields, incidental, parents, whole) in enumerate(rows):
        if (shape := shapes.get(whole or number)) is None:
            shape = shapes[whole or number] = Shape(name, kind, file=file, line=line)
            by_name[name].append(shape)
        # A private field behind a property has the same key, and the public name reads better.
        shape.fields |= {name_key(one): one for one in sorted(fields, key=_is_public)}
        shape.accepted.update(map(name_key, incidental))
        bases += [(shape, parent) for parent in parents]
    for shape, parent in bases:
        shape.bases += by_name.get(parent, ())
    return list(shapes.values())


def _is_public(name: str) -> bool:
    return not name.startswith("_")


def of_model(model: Model) -> list[Shape]:
    """The classes, interfaces, enumerations, data types and tables of the whole model."""
    rows = model.outline
    rows = rows[rows["kind"].isin(list(_KINDS)) & ~rows["is_archimate"] & (rows["name"] != "")]
    shapes = {
        id_: Shape(name, _KINDS[kind], alias, package=package, id=id_, guid=guid)
        for id_, name, kind, alias, package, guid in _rows(
            rows, "id", "name", "kind", "alias", "package", "guid"
        )
    }
    for id_, name, is_static, is_derived, is_literal in _rows(
        model.attributes, "element_id", "name", "is_static", "is_derived", "is_literal"
    ):
        if (shape := shapes.get(id_)) and (key := name_key(name)):
            if (is_static or is_derived) and not is_literal:
                shape.accepted.add(key)
            else:
                shape.fields[key] = name
    _add_connectors(model, shapes)
    return list(shapes.values())


def components(model: Model) -> Iterator[Shape]:
    """The elements that explain a class of their name, though they need none and have no fields."""
    rows = model.outline
    rows = rows[rows["kind"].isin(["Component", "ApplicationComponent", "Block"])]
    for id_, name, package, guid in _rows(rows, "id", "name", "package", "guid"):
        yield Shape(name, "component", package=package, id=id_, guid=guid)


def _add_connectors(model: Model, shapes: dict[int, Shape]) -> None:
    rows = model.connectors
    inheriting = rows[rows["relationship"].isin(["generalization", "realization"])]
    for child, parent in _rows(inheriting, "source_id", "target_id"):
        if child in shapes and parent in shapes:
            shapes[child].bases.append(shapes[parent])
    rows = rows[rows["relationship"].isin(_STRUCTURAL)]
    for near, far in (("source", "target"), ("target", "source")):
        ends = rows.assign(far=look_up(rows[f"{far}_id"], model.outline, "name"))
        for id_, role, name, label in _rows(ends, f"{near}_id", f"{far}_role", "far", "name"):
            if shape := shapes.get(id_):
                shape.accepted.update(_spellings(name_key(role or name)), [name_key(label)])


def _spellings(key: str) -> tuple[str, ...]:
    """The names that code gives to the far end of an association: one, many or its id."""
    plural = key.removesuffix("y") + "ies"
    return (key, plural, *(key + ending for ending in ("s", "es", "list", "id", "ids")))


def api_operations(model: Model, keys: set[str]) -> Iterator[Shape]:
    """The operations that belong in an API description with operationIds of some keys.

    They are all those of an interface that has one of the keys, and those of other elements
    whose key no interface has: a class that implements an API has further methods.
    """
    rows = model.operations
    rows = rows.assign(
        key=rows["name"].map(name_key),
        package=look_up(rows["element_id"], model.outline, "package"),
        is_offered=look_up(rows["element_id"], model.outline, "kind").str.endswith("Interface"),
    )
    is_known = rows["key"].isin(keys)
    in_api = rows["element_id"].isin(rows["element_id"][is_known]) & rows["is_offered"]
    rows = rows[in_api | is_known & ~rows["key"].isin(rows["key"][in_api])]
    rows = rows.drop_duplicates(["element_id", "key"])
    for name, package, id_, guid in _rows(rows, "name", "package", "element_id", "guid"):
        yield Shape(name, API_OPERATION, package=package, id=id_, guid=guid)


def _rows(frame: pd.DataFrame, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(as_objects(frame[column]) for column in columns), strict=True)
