"""Write another system's rows into a snapshot, spelled and typed as a .qea file has them."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from eamodel.sources import schema
from eamodel.sources.schema import Column

Rows = Iterable[Sequence[Any]]

_AS_STORED: dict[type, Callable[[Any], object]] = {
    datetime: lambda moment: moment.isoformat(" ", "seconds")[:19],
    date: lambda day: f"{day.isoformat()} 00:00:00",
    Decimal: float,
}


def is_copied(table: str) -> bool:
    """Whether a table is one of EA's own that a snapshot may hold."""
    return bool(re.fullmatch(r"t_\w+|usys\w+", table.lower())) and not (
        schema.is_security_table(table) or table.lower() in schema.PRIVATE_TABLES
    )


def as_in_qea(table: str, columns: Iterable[Column]) -> list[Column]:
    """The same columns, with the spelling, kind and key that they have in a .qea file."""
    known = {column.name.lower(): column for column in schema.TABLES.get(table.lower(), ())}
    return [known.get(column.name.lower(), column) for column in columns]


def write_table(
    copy: sqlite3.Connection, table: str, columns: Sequence[Column], rows: Rows
) -> None:
    """Create a table and fill it. SQLite turns digits into the numbers that a column declares."""
    table, columns = table.lower(), as_in_qea(table, columns)
    places = [at for at, column in enumerate(columns) if column.kind == "date"]
    copy.execute(schema.create_table(table, columns))
    copy.executemany(
        f"INSERT INTO {schema.quoted(table)} VALUES ({', '.join('?' * len(columns))})",
        (_stored(row, places) for row in rows) if places else rows,
    )


def _stored(row: Sequence[Any], places: list[int]) -> list[Any]:
    values = list(row)
    for at in places:
        if convert := _AS_STORED.get(type(values[at])):
            values[at] = convert(values[at])
    return values
