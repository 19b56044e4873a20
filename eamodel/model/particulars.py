"""Rarely set properties and records, which have no place in the frames but can still differ."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import pandas as pd

from eamodel.model import connectors, elements, xref
from eamodel.model.cache import derived
from eamodel.model.reading import integer, notes, read, reference, text
from eamodel.model.sketch import compartments, decorations, forms
from eamodel.model.text import guid_keys, style_values
from eamodel.model.vectors import join_by, look_up, map_distinct
from eamodel.sources.snapshot import Snapshot


class _Decoded(NamedTuple):
    """An SQL expression whose text holds several properties."""

    sql: str
    decode: Callable[[str], dict[str, str]]


def _yes(column: str) -> str:
    return f"CASE WHEN CAST({column} AS INTEGER) THEN 'yes' END"


def _unless(column: str, default: str) -> str:
    return f"nullif({column}, '{default}')"


def _slots(run_state: str) -> dict[str, str]:
    return {"slots": "; ".join(compartments.slots(run_state))}


def _subtype(type_and_number: str) -> dict[str, str]:
    type_, number = type_and_number.split()
    return {"subtype": forms.subtype(type_, int(number))}


def _signature(style: str) -> dict[str, str]:
    values = style_values(style)
    returned = values.get("retval", "")
    return {
        "parameters": values.get("paramsDlg", ""),
        "arguments": values.get("paramvalues", ""),
        "returns": "" if returned == "void" else returned,
        "assigned to": values.get("retatt", ""),
    }


def _of_message(sql: str) -> str:
    return f"CASE WHEN {connectors.IS_MESSAGE} THEN {sql} END"


def _of_attribute(column: str) -> str:
    """For a table's column, these flags are its keys, which the frame has."""
    return f"""CASE WHEN CAST({column} AS INTEGER) AND lower(ifnull(Stereotype, '')) <> 'column'
        THEN 'yes' END"""


def _of_end(prefix: str, end: str) -> dict[str, str]:
    return {
        f"{end} qualifier": f"{prefix}Qualifier",
        f"{end} ordered": _yes(f"{prefix}IsOrdered"),
        f"{end} constraint": f"{prefix}Constraint",
        f"{end} notes": f"{prefix}RoleNote",
        f"{end} visibility": _unless(f"{prefix}Access", "Public"),
        f"{end} derived": _yes(f"instr({prefix}Style, 'Derived=1')"),
    }


# By owner kind: the table, its key, and SQL for each property that is blank at EA's default.
_PROPERTIES: dict[str, tuple[str, str, dict[str, str | _Decoded]]] = {
    "element": (
        "t_object",
        "Object_ID",
        {
            "visibility": _unless("Scope", "Public"),
            "persistence": "Persistence",
            "active": _yes("IsActive"),
            "leaf": _yes("IsLeaf"),
            "parents outside the model": "rtrim(GenLinks, ';')",
            "slots": _Decoded("RunState", _slots),
            "subtype": _Decoded(
                """CASE WHEN Object_Type IN ('StateNode', 'Event', 'InteractionFragment')
                    THEN Object_Type || ' ' || CAST(ifnull(NType, 0) AS INTEGER) END""",
                _subtype,
            ),
        },
    ),
    "attribute": (
        "t_attribute",
        "ID",
        {
            "precision": 'nullif(CAST("Precision" AS INTEGER), 0)',
            "scale": "nullif(CAST(Scale AS INTEGER), 0)",
            "constant": _yes("Const"),
            "ordered": _of_attribute("IsOrdered"),
            "duplicates allowed": _of_attribute("AllowDuplicates"),
            "collection": _of_attribute("IsCollection"),
            "container": "Container",
            "containment": _unless("Containment", "Not Specified"),
        },
    ),
    "operation": (
        "t_operation",
        "OperationID",
        {
            "behaviour": "Behaviour",
            "code": "Code",
            "throws": "Throws",
            "concurrency": _unless("Concurrency", "Sequential"),
            "constant": _yes("Const"),
            "query": _yes("IsQuery"),
            "synchronized": _yes("Synchronized"),
            "returns an array": _yes("ReturnArray"),
        },
    ),
    "connector": (
        "t_connector",
        "Connector_ID",
        {
            **_of_end("Source", "source"),
            **_of_end("Dest", "target"),
            "asynchronous": _yes(_of_message("PDATA1 = 'Asynchronous'")),
            "lifecycle": _of_message("CASE WHEN SubType IN ('New', 'Delete') THEN SubType END"),
            "condition": _of_message("Btm_Mid_Label"),
            "signature": _Decoded(
                _of_message("ifnull(PDATA2, '') || ';' || ifnull(StyleEx, '')"), _signature
            ),
        },
    ),
}
#: What t_xref links an owner to, by EA's word for it.
_ROLES = {"conveyed": "conveyed items", "trigger": "triggers", "event": "event"}

# By sort: the table, and its columns for the name and for what the record says.
_RECORDS = {
    "file": ("t_objectfiles", "FileName", "Note"),
    "maintenance": ("t_objectproblems", "Problem", "Status Priority ProblemNotes ResolverNotes"),
    "risk": ("t_objectrisks", "Risk", "RiskType EValue Notes"),
    "effort": ("t_objecteffort", "Effort", "EffortType EValue Notes"),
    "metric": ("t_objectmetrics", "Metric", "MetricType EValue Notes"),
    "resource": ("t_objectresource", "Resource", "Role PercentComplete Notes"),
}


@derived
def properties(snapshot: Snapshot, owner_kind: str) -> dict[str, pd.DataFrame]:
    """By name, the `id` and `text` of each owner at which a property is not EA's default."""
    found = (*_in_columns(snapshot, owner_kind), *_in_xref(snapshot, owner_kind))
    return {name: rows for name, rows in found if len(rows)}


def _in_columns(snapshot: Snapshot, owner_kind: str) -> Iterator[tuple[str, pd.DataFrame]]:
    table, key, wanted = _PROPERTIES[owner_kind]
    fields = {name: text(how if isinstance(how, str) else how.sql) for name, how in wanted.items()}
    is_set = " OR ".join(f"{field.sql} <> ''" for field in fields.values())
    rows = read(snapshot, table, where=is_set, order=key, id=integer(key), **fields)
    for name, how in wanted.items() if len(rows) else ():
        values = rows[name].set_axis(rows["id"])
        values = values[values != ""]
        columns = values.to_frame()
        if isinstance(how, _Decoded):
            decoded = map_distinct(how.decode, values, dtype="object").tolist()
            columns = pd.DataFrame(decoded, values.index, dtype="str")
        for label, texts in columns.items():
            yield str(label), texts[texts != ""].reset_index(name="text")


def _in_xref(snapshot: Snapshot, owner_kind: str) -> Iterator[tuple[str, pd.DataFrame]]:
    outline = {"element": elements.outline, "connector": connectors.outline}.get(owner_kind)
    if outline is None:
        return
    links = xref.references(snapshot)
    named = [
        (_ROLES[str(role)], join_by(rows["owner"], rows["target"], ", "))
        for role, rows in links[links["role"].isin(_ROLES)].groupby("role")
    ]
    if owner_kind == "element":
        named.append(("operands or regions", _partitions(snapshot)))
    for name, rows in named:
        if len(rows):
            owners = outline(snapshot)
            owners = owners.assign(key=guid_keys(owners["guid"]))
            yield name, rows.assign(id=look_up(rows["id"], owners, "id", key="key")).dropna()


def _partitions(snapshot: Snapshot) -> pd.DataFrame:
    rows = read(
        snapshot,
        "t_xref",
        where="Name = 'Partitions'",
        order="Client, Description",
        owner=text("Client"),
        description=text("Description"),
    )

    def names(description: str) -> str:
        bands = decorations.partitions([{"Name": "Partitions", "Description": description}])
        return "; ".join(band.name for band in bands)

    return pd.DataFrame(
        {"id": guid_keys(rows["owner"]), "text": map_distinct(names, rows["description"])}
    )


@derived
def records(snapshot: Snapshot) -> pd.DataFrame:
    """The `name` and `text` of each element's files, maintenance items and project records."""

    def listing(columns: str) -> str:
        parts = (f"ifnull(nullif({column}, '') || '; ', '')" for column in columns.split())
        return f"rtrim({' || '.join(parts)}, '; ')"

    selections = (
        f"SELECT Object_ID, '{sort}: ' || ifnull({name}, '') AS Name, {listing(said)} AS Said "
        f"FROM {table}"
        for sort, (table, name, said) in _RECORDS.items()
    )
    return read(
        snapshot,
        f"({' UNION ALL '.join(selections)})",
        order="Object_ID, Name, Said",
        element_id=reference("Object_ID"),
        name=text("Name"),
        text=notes("Said"),
    )
