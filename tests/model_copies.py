"""Copy a model as an XMI import with stripped GUIDs would: same content, other GUIDs and ids."""

import random
import re
import shutil
import sqlite3
import uuid
from contextlib import closing

GUID = re.compile(r"[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}")
OWNED = [
    *("properties", "scenarios", "constraint", "requires", "tests"),
    *("files", "problems", "risks", "effort", "metrics", "resource"),
]
# For each key, the columns that hold it, and under which condition.
REFERENCES = {
    "t_object.Object_ID": [
        *("t_object.ParentID", "t_object.Classifier", "t_diagram.ParentID"),
        *("t_connector.Start_Object_ID", "t_connector.End_Object_ID", "t_diagramobjects.Object_ID"),
        *("t_attribute.Object_ID", "t_attribute.Classifier", "t_attributeconstraints.Object_ID"),
        *("t_operation.Object_ID", "t_operation.Classifier", "t_operationparams.Classifier"),
        *(f"t_object{part}.Object_ID" for part in OWNED),
        "t_connector.PDATA1 SubType = 'Class'",
    ],
    "t_package.Package_ID": [
        *("t_package.Parent_ID", "t_object.Package_ID", "t_diagram.Package_ID"),
        "t_object.PDATA1 Object_Type = 'Package'",
    ],
    "t_connector.Connector_ID": [
        *("t_diagramlinks.ConnectorID", "t_connectortag.ElementID"),
        *("t_connectorconstraint.ConnectorID", "t_roleconstraint.ConnectorID"),
    ],
    "t_attribute.ID": ["t_attributetag.ElementID", "t_attributeconstraints.ID"],
    "t_operation.OperationID": [
        *("t_operationparams.OperationID", "t_operationtag.ElementID"),
        *("t_operationpres.OperationID", "t_operationposts.OperationID"),
    ],
    "t_diagram.Diagram_ID": [
        *("t_diagramobjects.Diagram_ID", "t_diagramlinks.DiagramID", "t_connector.DiagramID"),
    ],
}


def renumbered(source, target, seed=1):
    shutil.copyfile(source, target)
    rng = random.Random(seed)
    with closing(sqlite3.connect(target)) as db, db:
        db.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
        for (name,) in db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'index' AND sql NOTNULL"
        ).fetchall():
            db.execute(f'DROP INDEX "{name}"')
        _shuffle_ids(db, rng)
        _replace_guids(db, rng)
    return target


def _shuffle_ids(db, rng):
    for key, references in REFERENCES.items():
        table, column = key.split(".")
        old = [id_ for (id_,) in db.execute(f"SELECT {column} FROM {table}")]
        free = range(10_000_000, 10_000_000 + len(old))
        new = dict(zip(old, rng.sample(free, len(old)), strict=True))
        db.create_function("new_id", 1, new.get)
        for reference in (key, *references):
            place, _, condition = reference.partition(" ")
            table, column = place.split(".")
            moved = f"new_id(CAST({column} AS INTEGER))"
            db.execute(
                f"UPDATE {table} SET {column} = {moved} WHERE {moved} AND {condition or 'TRUE'}"
            )


def _replace_guids(db, rng):
    tables = {reference.split(".")[0] for refs in REFERENCES.values() for reference in refs}
    columns = [
        (table, column)
        for table in sorted({*tables, "t_xref", "t_taggedvalue", "t_document"})
        for _, column, type_, *_ in db.execute(f"PRAGMA table_info({table})")
        if type_.upper().startswith("TEXT")
    ]
    own = {
        guid.upper(): str(uuid.UUID(int=rng.getrandbits(128))).upper()
        for table, column in columns
        if column == "ea_guid"
        for (text,) in db.execute(f"SELECT ea_guid FROM {table} WHERE ea_guid NOTNULL")
        for guid in GUID.findall(text)
    }
    db.create_function(
        "new_guids", 1, lambda text: GUID.sub(lambda old: own.get(old[0].upper(), old[0]), text)
    )
    for table, column in columns:
        db.execute(
            f'UPDATE {table} SET "{column}" = new_guids("{column}") '
            f"""WHERE "{column}" LIKE '%-____-____-%'"""
        )
