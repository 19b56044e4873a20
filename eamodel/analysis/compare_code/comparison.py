"""Pair what the model describes with what the code declares."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from eamodel.analysis.arguments import scope_name, scope_path
from eamodel.analysis.compare_code import shapes
from eamodel.analysis.compare_code.result import (
    AMBIGUOUS,
    DIFFERENT,
    ONLY_IN_CODE,
    ONLY_IN_MODEL,
    SAME,
    TONES,
    CodeComparison,
)
from eamodel.analysis.compare_code.shapes import Shape
from eamodel.analysis.folding import name_key
from eamodel.analysis.selection import counted, in_package
from eamodel.inputs.code.content import API_OPERATION, TABLE, Code
from eamodel.inputs.text import require_read
from eamodel.model.model import Model, PackageRef, require_model
from eamodel.model.vectors import frame_of

_COLUMNS = {
    **dict.fromkeys(("status", "name", "kind", "only_in_model", "only_in_code"), "str"),
    "code_name": "str",
    "file": "str",
    "line": "Int64",
    "package": "str",
    "id": "Int64",
    "guid": "str",
}
_ABSENT = Shape("", "")


def compare_code(model: Model, code: Code, *, package: PackageRef | None = None) -> CodeComparison:
    """Find the types, fields, tables, columns and API operations that only one side has.

    Names match in any style: order_id, orderId and "Order ID" are one.

    Parameters
    ----------
    code
        What `read_code` returns.
    package
        Compare only this package and those below it, such as the design that the code follows.

    Examples
    --------
    >>> import eamodel as ea
    >>> result = ea.compare_code(ea.sample(), ea.read_code(ea.sample_path("code")))
    >>> result.table.query("name == 'GiftCard'")["status"].tolist()
    ['only in the code']
    """
    require_model(model)
    require_read(code, Code, "read_code")
    written = shapes.of_code(code)
    operation_ids = {name_key(one.name) for one in written if one.kind == API_OPERATION}
    in_scope = set(in_package(model, model.outline, package)["id"].tolist())
    modelled = [*shapes.of_model(model), *shapes.api_operations(model, operation_ids)]
    modelled = [shape for shape in modelled if shape.id in in_scope]
    components = [shape for shape in shapes.components(model) if shape.id in in_scope]
    rows = frame_of(list(_compare(modelled, components, written)), **_COLUMNS)
    rank = rows["status"].map({status: place for place, status in enumerate(TONES)})
    order = pd.DataFrame({"rank": rank, "name": rows["name"].str.lower()})
    rows = rows.loc[order.sort_values(["rank", "name"]).index].reset_index(drop=True)
    scope = scope_name(model, package)
    return CodeComparison(
        title=f"{scope} against the code in {code.name}",
        summary={
            status.replace(" ", "_"): int((rows["status"] == status).sum()) for status in TONES
        },
        warnings=(*code.warnings, *_warnings(rows, written)),
        arguments={
            "code": code.name,
            "package": scope_path(model, package),
        },
        models=(model,),
        comparison=rows,
        problems=code.problems.copy(),
    )


def _compare(
    modelled: list[Shape], components: list[Shape], written: list[Shape]
) -> Iterator[tuple[object, ...]]:
    in_code: dict[tuple[str, str], list[Shape]] = defaultdict(list)
    in_model: dict[tuple[str, str], list[Shape]] = defaultdict(list)
    for shape in written:
        in_code[shape.family, name_key(shape.name)].append(shape)
    for shape in modelled:
        keys = ((shape.family, name_key(name)) for name in (shape.name, shape.alias) if name)
        if key := next((key for key in keys if key in in_code), None):
            in_model[key].append(shape)
        else:
            yield _row(ONLY_IN_MODEL, shape, _ABSENT)
    wholes = {(shape.family, name_key(shape.name)): shape for shape in reversed(components)}
    for key, declarations in in_code.items():
        elements = in_model[key]
        if not elements and key in wholes:
            yield from (_row(SAME, wholes[key], one) for one in declarations)
        elif not elements:
            yield from (_row(ONLY_IN_CODE, _ABSENT, one) for one in declarations)
        elif len(elements) > 1 and len(declarations) > 1 and key[0] != API_OPERATION:
            yield from (_row(AMBIGUOUS, one, _ABSENT) for one in elements)
            yield from (_row(AMBIGUOUS, _ABSENT, one) for one in declarations)
        else:
            yield from (_pair(one, other) for one in elements for other in declarations)


def _pair(element: Shape, declaration: Shape) -> tuple[object, ...]:
    lacking = element.lacking_in(declaration), declaration.lacking_in(element)
    return _row(DIFFERENT if any(lacking) else SAME, element, declaration, *map(", ".join, lacking))


def _row(
    status: str, element: Shape, declaration: Shape, only_in_model: str = "", only_in_code: str = ""
) -> tuple[object, ...]:
    named = declaration if element is _ABSENT else element
    return (
        *(status, named.name, named.kind, only_in_model, only_in_code),
        *(declaration.name, declaration.file, declaration.line),
        *(element.package, element.id, element.guid),
    )


def _warnings(rows: pd.DataFrame, written: list[Shape]) -> Iterator[str]:
    if names := rows["name"][rows["status"] == AMBIGUOUS].map(name_key).nunique():
        yield (
            f"{counted(names, 'name repeats', 'names repeat')} in both the model and the code, so "
            "the fields were not compared. Narrow the package or the folder."
        )
    if (rows["kind"] == TABLE).any() and not any(one.kind == TABLE for one in written):
        yield "The code has no CREATE TABLE in a .sql file, so every table is only in the model."
