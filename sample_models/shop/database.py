"""The tables that store the domain."""

from sample_models.shop.base import PLATFORM, Shop

# The class that a table stores, and its columns. The first is the primary key.
TABLES = {
    "customers": ("Customer", {"id": "integer", "name": "text", "email": "text"}),
    "products": ("Product", {"sku": "text", "name": "text", "price": "numeric"}),
    "orders": ("Order", {"number": "text", "customer_id": "integer", "placed_at": "timestamp",
                         "status": "text"}),
    "order_lines": ("OrderLine", {"id": "integer", "order_number": "text", "sku": "text",
                                  "quantity": "integer", "unit_price": "numeric"}),
    "shipments": ("Shipment", {"tracking_code": "text", "order_number": "text",
                               "shipped_at": "timestamp"}),
    "payments": ("Payment", {"id": "integer", "order_number": "text", "amount": "numeric",
                             "paid_at": "timestamp"}),
}  # fmt: skip
FOREIGN_KEYS = {
    ("orders", "customer_id"): "customers",
    ("order_lines", "order_number"): "orders",
    ("order_lines", "sku"): "products",
    ("payments", "order_number"): "orders",
    ("shipments", "order_number"): "orders",
}
_UUIDS_IN_NEXT = {("customers", "id"), ("orders", "customer_id")}


def add(shop: Shop) -> None:
    """Add tables with their columns and keys."""
    package = shop.package("Database", notes="The PostgreSQL schema.")
    for name, (stored, columns) in TABLES.items():
        more = {"stereotype": "EAUML::table", "GenType": "PostgreSQL", "PDATA2": "PostgreSQL"}
        table = shop.new(name, "Class", package, f"One row per {stored}.", team=PLATFORM, **more)
        shop.link(name, stored, stereotype="trace")
        primary = next(iter(columns))
        for column, type_ in columns.items():
            shop.attribute(
                table,
                column,
                "uuid" if shop.is_next and (name, column) in _UUIDS_IN_NEXT else type_,
                Stereotype="column",
                Scope="Public",
                IsOrdered=int(column == primary),
                IsCollection=int((name, column) in FOREIGN_KEYS),
                AllowDuplicates=1,
            )
        shop.operation(table, f"PK_{name}", "", {primary: ""}, Stereotype="PK")
    for (child, column), parent in FOREIGN_KEYS.items():
        foreign, primary = f"FK_{parent}", f"PK_{parent}"
        shop.operation(shop[child], foreign, "", {column: ""}, Stereotype="FK")
        shop.link(
            child,
            parent,
            "Association",
            stereotype="EAUML::FK",
            Direction="Source -> Destination",
            SourceCard="0..*",
            DestCard="1",
            StyleEx=f"FKINFO=SRC={foreign}:DST={primary}:;",
        )
    boxes = {
        "customers": (20, 45, 170, 130),
        "orders": (310, 25, 170, 170),
        "order_lines": (600, 10, 170, 200),
        "shipments": (20, 310, 170, 160),
        "payments": (310, 310, 170, 170),
        "products": (600, 310, 170, 130),
    }
    bends = {("shipments", "orders"): [(105, 240), (340, 240)]}
    notation = "Extended::Data Modeling"
    shop.draw("Database schema", "Logical", package, boxes, bends, notation=notation)
