"""The answer to a user's own SQL query, as a result that any writer takes."""

from dataclasses import dataclass

import pandas as pd

from eamodel.analysis.blocks import Table
from eamodel.analysis.result import Result
from eamodel.model.model import Model


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class QueryResult(Result):
    """The rows of a query, under the names that the query gave its columns."""

    rows: pd.DataFrame

    def present(self, name: str, frame: pd.DataFrame) -> Table:
        """How one of the tables is shown."""
        return Table(name, frame, labels={column: column for column in frame.columns})


def query(model: Model, sql: str, *, seconds: float = 30) -> QueryResult:
    """Run a query as `Model.sql` does. A binary value is given as its size."""
    rows = model.sql(sql, seconds=seconds)
    for name in rows.columns[rows.dtypes == "object"]:
        rows[name] = rows[name].map(_readable, na_action="ignore").astype("str")
    return QueryResult(
        title=f"Query on {model.name}",
        summary={"rows": len(rows)},
        arguments={"query": sql},
        models=(model,),
        rows=rows,
    )


def queryable_tables(model: Model) -> QueryResult:
    """The tables that a query can read, each with its row count and its columns."""
    schema = model.schema
    columns = schema.columns.groupby("table")["column"].agg(", ".join)
    return QueryResult(
        title=f"Tables of {model.name}",
        summary={"tables": len(schema.tables)},
        models=(model,),
        rows=schema.tables.assign(columns=schema.tables["table"].map(columns)),
    )


def _readable(value: object) -> str:
    return f"({len(value):,} bytes)" if isinstance(value, bytes) else str(value)
