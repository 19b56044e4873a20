"""Write small .qea files from Python. The same calls always give the same rows.

Capitalised keyword arguments are EA's own columns, for whatever has no argument here.
"""

import sqlite3
import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from eamodel.sources import schema

DATE = "2026-03-02 09:00:00"
_DATES = {"CreatedDate": DATE, "ModifiedDate": DATE}
_UNDIRECTED = ("Association", "Connector", "CommunicationPath", "NoteLink")

Tags = Mapping[str, str]


@dataclass(frozen=True)
class Built:
    """Something that was added. `row` is its row, which may be edited until the file is saved."""

    id: int
    guid: str
    name: str
    row: dict[str, Any]


class ModelBuilder:
    """Collects the rows of a model. GUIDs follow from names, so two versions share them."""

    def __init__(self, root: str = "Model", *, guid_seed: str = "") -> None:
        self.rows: dict[str, list[dict[str, Any]]] = {table: [] for table in schema.TABLES}
        self.twins: dict[int, Built] = {}
        self._guid_seed = guid_seed
        self._uses: Counter[str] = Counter()
        self.root = self.add("t_package", root, Name=root, Parent_ID=0, **_DATES)

    def guid(self, key: str) -> str:
        """A GUID for a key, in EA's mixed case. Each further use of a key gives another."""
        self._uses[key] += 1
        text = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{self._guid_seed}{key}#{self._uses[key]}"))
        return f"{{{text[:14].upper()}{text[14:18]}{text[18:].upper()}}}"

    def add(self, table: str, key: str = "", /, **row: Any) -> Built:
        """Add a row to any table, with the next id and a GUID where the table has those."""
        columns = schema.TABLES[table]
        keys = [column for column in columns if column.is_key]
        id_ = len(self.rows[table]) + 1
        if len(keys) == 1:
            is_number = keys[0].kind == "int"
            id_ = row.setdefault(keys[0].name, id_ if is_number else self.guid(table + key))
        if any(column.name == "ea_guid" for column in columns):
            row.setdefault("ea_guid", self.guid(f"{table} {key}"))
        self.rows[table].append(row)
        return Built(id_, row.get("ea_guid", ""), row.get("Name", ""), row)

    def package(
        self, name: str, parent: Built | None = None, *, notes: str = "", **row: Any
    ) -> Built:
        """Add a package and its twin element, which `twins` holds by the package's id."""
        parent = parent or self.root
        row = {"Name": name, "Parent_ID": parent.id, "Notes": notes, **_DATES, **row}
        package = self.add("t_package", f"{parent.guid} {name}", **row)
        self.twins[package.id] = self.element(
            name, "Package", parent, notes=notes, ea_guid=package.guid, PDATA1=str(package.id)
        )
        return package

    def element(
        self,
        name: str,
        type_: str = "Class",
        package: Built | None = None,
        *,
        stereotype: str = "",
        notes: str = "",
        owner: Built | None = None,
        classifier: Built | None = None,
        tags: Tags | None = None,
        key: str = "",
        **row: Any,
    ) -> Built:
        """Add an element. `key` keeps its GUID when its name changes between versions."""
        if classifier and type_ in ("Part", "Port"):
            row = {"PDATA1": classifier.guid, **row}
        elif classifier:
            row = {"Classifier": classifier.id, "Classifier_guid": classifier.guid, **row}
        row = {
            "Object_Type": type_,
            "Name": name,
            "Note": notes,
            "Package_ID": owner.row["Package_ID"] if owner else (package or self.root).id,
            "ParentID": owner.id if owner else 0,
            "Stereotype": stereotype.rpartition("::")[2],
            "NType": 0,
            "Complexity": "1",
            "Status": "Proposed",
            "Version": "1.0",
            "Phase": "1.0",
            "Backcolor": -1,
            "Bordercolor": -1,
            "Fontcolor": -1,
            "BorderWidth": -1,
            **_DATES,
            **row,
        }
        element = self.add("t_object", f"{owner and owner.guid} {type_} {key or name}", **row)
        self.stereotypes(element, "element", stereotype)
        for tag, value in (tags or {}).items():
            self.tag(element, tag, value)
        return element

    def stereotypes(self, owner: Built, kind: str, *names: str) -> None:
        """Record stereotypes in t_xref, as "Profile::Name" or "Name"."""
        blocks = "".join(
            f"@STEREO;Name={name.rpartition('::')[2]};"
            f"{f'FQName={name};' * ('::' in name)}@ENDSTEREO;"
            for name in names
            if name
        )
        if blocks:
            self.xref(owner, "Stereotypes", kind, Description=blocks)

    def xref(self, owner: Built, name: str, kind: str, **row: Any) -> Built:
        """Add a t_xref row for an "element", "connector", "attribute" or "operation"."""
        row = {"Name": name, "Type": f"{kind} property", "Client": owner.guid, **row}
        return self.add("t_xref", owner.guid, **row)

    def tag(self, owner: Built, name: str, value: str, *, kind: str = "element") -> Built:
        """Add a tagged value. One of over 255 characters becomes a memo, as in EA."""
        stored = {"Value": "<memo>", "Notes": value} if len(value) > 255 else {"Value": value}
        table, column = (
            ("t_objectproperties", "Object_ID")
            if kind == "element"
            else (f"t_{kind}tag", "ElementID")
        )
        return self.add(
            table, f"{owner.guid} {name}", Property=name, **{column: owner.id}, **stored
        )

    def attribute(self, owner: Built, name: str, type_: Built | str = "", **row: Any) -> Built:
        """Add an attribute, whose type is an element or only text."""
        row = {"LowerBound": "1", "UpperBound": "1", "Scope": "Private", **row}
        return self._feature("t_attribute", owner, name, type_, {"Object_ID": owner.id, **row})

    def operation(
        self,
        owner: Built,
        name: str,
        returns: Built | str = "void",
        parameters: Mapping[str, Built | str] | None = None,
        **row: Any,
    ) -> Built:
        """Add an operation with its parameters."""
        row = {"Object_ID": owner.id, "Scope": "Public", **row}
        operation = self._feature("t_operation", owner, name, returns, row)
        for parameter, type_ in (parameters or {}).items():
            row = {"OperationID": operation.id, "Kind": "in"}
            self._feature("t_operationparams", operation, parameter, type_, row)
        return operation

    def _feature(
        self, table: str, owner: Built, name: str, type_: Built | str, row: dict[str, Any]
    ) -> Built:
        self._uses[counter := f"position in {table} {owner.guid}"] += 1
        typed = (
            {"Type": type_.name, "Classifier": str(type_.id)}
            if isinstance(type_, Built)
            else {"Type": type_, "Classifier": "0"}
        )
        row = {"Name": name, "Pos": self._uses[counter] - 1, **typed, **row}
        return self.add(table, f"{owner.guid} {name}", **row)

    def connect(
        self,
        source: Built,
        target: Built,
        type_: str = "Dependency",
        *,
        stereotype: str = "",
        **row: Any,
    ) -> Built:
        """Draw a connector. An aggregation's whole is its target, as when it is drawn in EA."""
        row = {
            "Connector_Type": type_,
            "Start_Object_ID": source.id,
            "End_Object_ID": target.id,
            "Direction": "Unspecified" if type_ in _UNDIRECTED else "Source -> Destination",
            "Stereotype": stereotype.rpartition("::")[2],
            "DestIsAggregate": (2 if row.get("SubType") == "Strong" else 1)
            * (type_ == "Aggregation"),
            "SourceIsAggregate": 0,
            "DiagramID": 0,
            "LineColor": -1,
            **row,
        }
        connector = self.add(
            "t_connector", f"{source.guid} {type_} {stereotype} {target.guid}", **row
        )
        self.stereotypes(connector, "connector", stereotype)
        return connector

    def diagram(
        self,
        name: str,
        type_: str = "Logical",
        package: Built | None = None,
        *,
        notation: str = "",
        **row: Any,
    ) -> Built:
        """Add a diagram. `notation` is an MDG type, such as "ArchiMate3::Application"."""
        row = {
            "Name": name,
            "Diagram_Type": type_,
            "Package_ID": (package or self.root).id,
            "StyleEx": f"MDGDgm={notation};",
            "ParentID": 0,
            "AttPub": 1,
            "AttPri": 1,
            "AttPro": 1,
            **_DATES,
            **row,
        }
        return self.add("t_diagram", name, **row)

    def place(
        self,
        diagram: Built,
        element: Built,
        x: int = 0,
        y: int = 0,
        width: int = 100,
        height: int = 60,
        **row: Any,
    ) -> Built:
        """Show an element on a diagram, in front of those placed before it."""
        self._uses[counter := f"shapes on {diagram.id}"] += 1
        row = {
            "Diagram_ID": diagram.id,
            "Object_ID": element.id,
            "RectLeft": x,
            "RectRight": x + width,
            "RectTop": -y,
            "RectBottom": -y - height,
            "Sequence": 1000 - self._uses[counter],
            **row,
        }
        return self.add("t_diagramobjects", **row)

    def scenario(
        self,
        owner: Built,
        name: str,
        steps: Sequence[tuple[str, str]],
        type_: str = "Basic Path",
        *,
        branches: Mapping[int, Built] | None = None,
        mentions: Sequence[Built] = (),
    ) -> Built:
        """Add a scenario. A step is ("actor" or "system", text); branches leave at step numbers."""
        path = ElementTree.Element("path")
        for number, (who, text) in enumerate(steps, 1):
            step = ElementTree.SubElement(
                path,
                "step",
                name=text,
                guid=self.guid(f"{owner.guid} {name} step"),
                level=str(number),
                trigger=str(int(who == "actor")),
            )
            if branch := (branches or {}).get(number):
                ElementTree.SubElement(
                    step, "extension", level=f"{number}a", guid=branch.guid, join="End"
                )
        context = ElementTree.SubElement(path, "context")
        for element in mentions:
            ElementTree.SubElement(context, "item", oldname=element.name, guid=element.guid)
        xml = ElementTree.tostring(path, encoding="unicode")
        row = {"Object_ID": owner.id, "Scenario": name, "ScenarioType": type_, "XMLContent": xml}
        return self.add("t_objectscenarios", f"{owner.guid} {name}", **row)

    def save(self, path: Path) -> Path:
        """Write the file, replacing any that is there."""
        path.unlink(missing_ok=True)
        with closing(sqlite3.connect(path)) as db, db:
            db.executescript("PRAGMA page_size=1024; PRAGMA synchronous=OFF; BEGIN")
            for table, rows in self.rows.items():
                db.execute(schema.create_table(table, schema.TABLES[table]))
                for row in rows:
                    names, marks = ", ".join(map(schema.quoted, row)), ", ".join("?" * len(row))
                    db.execute(
                        f"INSERT INTO {table} ({names}) VALUES ({marks})", list(row.values())
                    )
        return path
