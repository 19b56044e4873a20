"""The shop's source tree. Entities and tables follow from the model, except where said."""

from textwrap import dedent

from sample_models.outside.services import OPENAPI, SERVICES
from sample_models.shop import database, domain

_JAVA = "orders/src/main/java/shop"
_NOT_BUILT = ("Voucher", "InvoicePayment")
_FURTHER_FIELDS = {
    "Order": {"lines": "List<OrderLine>", "giftMessage": "String"},
    "GiftCard": {"code": "String", "balance": "Money"},
}
_FURTHER_COLUMNS = {"orders": {"gift_message": "text"}}
_COMMENTS = {
    "Order": "Implements REQ-01 (SHOP-12). The gift message is REQ-18 (SHOP-87).",
    "CardPayment": "Implements REQ-08.1 (SHOP-21).",
    "Customer": "Implements REQ-12 (SHOP-5).",
    "GiftCard": "A trial for the winter sale (SHOP-90).",
}
_DECLARATIONS = {
    "Payment": "abstract class Payment",
    "CardPayment": "class CardPayment extends Payment",
}
_JAVA_TYPES = {"DateTime": "Instant", "Decimal": "BigDecimal"}
_IMPORTS = {"BigDecimal": "java.math", "Instant": "java.time", "List": "java.util"}


def files() -> dict[str, str]:
    """The text of each file, by its path in the tree."""
    entities = {
        f"{_JAVA}/{name}.java": _java_class(name)
        for name in domain.ATTRIBUTES | _FURTHER_FIELDS
        if name not in _NOT_BUILT
    }
    literals = ", ".join(domain.STATUSES)
    statuses = f"package shop;\n\npublic enum OrderStatus {{ {literals} }}\n"
    return {
        **entities,
        f"{_JAVA}/OrderStatus.java": statuses,
        "db/schema.sql": "\n".join(map(_create_table, database.TABLES)),
        **{path: dedent(text) for path, text in {**SERVICES, "openapi.yaml": OPENAPI}.items()},
    }


def _java_class(name: str) -> str:
    fields = domain.ATTRIBUTES.get(name, {}) | _FURTHER_FIELDS.get(name, {})
    body = "".join(
        f"    private {_JAVA_TYPES.get(type_, type_)} {field};\n" for field, type_ in fields.items()
    )
    imports = "".join(
        f"import {package}.{type_};\n" for type_, package in _IMPORTS.items() if type_ in body
    )
    comment = f"/** {_COMMENTS[name]} */\n" if name in _COMMENTS else ""
    declaration = f"{comment}public {_DECLARATIONS.get(name, f'class {name}')} {{\n{body}}}\n"
    return "\n".join(filter(None, ["package shop;\n", imports, declaration]))


def _create_table(name: str) -> str:
    columns = database.TABLES[name][1] | _FURTHER_COLUMNS.get(name, {})
    lines: list[str] = []
    for column, type_ in columns.items():
        parent = database.FOREIGN_KEYS.get((name, column))
        constraint = f" REFERENCES {parent}" if parent else "" if lines else " PRIMARY KEY"
        lines.append(f"    {column} {type_}{constraint}")
    return f"CREATE TABLE {name} (\n" + ",\n".join(lines) + "\n);\n"
