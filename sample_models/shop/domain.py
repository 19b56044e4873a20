"""The class model."""

from sample_models.builder import Built
from sample_models.shop.base import (
    CARE,
    CATALOGUE,
    DIFFICULT,
    EASY,
    LOGISTICS,
    MEDIUM,
    PAYMENTS,
    SALES,
    Shop,
    planned,
)

_CLASSES = {
    "Customer": (CARE, MEDIUM, "A person or company that has an account."),
    "Address": (CARE, EASY, "Where parcels or invoices go, such as Königstraße 5, Stuttgart."),
    "Basket": (SALES, EASY, "The products that a shopper means to buy."),
    "Order": (SALES, DIFFICULT, "A customer's <b>binding</b> request for products at set prices."),
    "OrderLine": (SALES, EASY, "One product on an order, at the price when it was ordered."),
    "Product": (CATALOGUE, MEDIUM, "Something that the shop sells."),
    "Category": (CATALOGUE, EASY, ""),
    "Voucher": (SALES, EASY, "A code that lowers the total of one order."),
    "Shipment": (LOGISTICS, MEDIUM, "One parcel on its way to a customer."),
    "Payment": (PAYMENTS, DIFFICULT, "Money received, or promised, for an order."),
    "CardPayment": (PAYMENTS, MEDIUM, "A payment by card. Only the provider's token is kept."),
    "InvoicePayment": (PAYMENTS, EASY, ""),
}
ATTRIBUTES = {
    "Customer": {"id": "int", "name": "String", "email": "String", "billingAddress": "Address"},
    "Address": {"street": "String", "postcode": "String", "city": "String", "country": "String"},
    "Basket": {"updatedAt": "DateTime"},
    "Order": {"number": "String", "customerId": "int", "placedAt": "DateTime",
              "status": "OrderStatus"},
    "OrderLine": {"quantity": "int", "unitPrice": "Money"},
    "Product": {"sku": "String", "name": "String", "price": "Money"},
    "Category": {"name": "String"},
    "Voucher": {"code": "String", "discount": "Money"},
    "Shipment": {"trackingCode": "String", "shippedAt": "DateTime"},
    "Payment": {"amount": "Money", "paidAt": "DateTime"},
    "CardPayment": {"token": "String"},
    "InvoicePayment": {"dueOn": "Date"},
    "Money": {"amount": "Decimal", "currency": "String"},
}  # fmt: skip
_ATTRIBUTES_IN_NEXT = {
    "Customer": {"id": "UUID"},
    "Order": {"customerId": "UUID"},
    "WalletPayment": {"walletId": "String"},
}
# Owner, name, result and parameters.
_OPERATIONS = [
    ("Basket", "checkOut", "Order", {}),
    ("Order", "addLine", "void", {"product": "Product", "quantity": "int"}),
    ("Order", "total", "Money", {}),
    ("Order", "confirm", "void", {}),
    ("Order", "reopen", "void", {}),
    ("Product", "reserve", "boolean", {"quantity": "int"}),
    ("Payment", "authorise", "boolean", {}),
]
_VALUE_TYPES = ("Money", "OrderStatus")
STATUSES = ("NEW", "PAID", "SHIPPED", "DELIVERED", "CANCELLED")


def add(shop: Shop) -> None:
    """Add the classes, their features and their relationships."""
    package = shop.package("Domain", notes="The things that the business talks about.")
    _add_classes(shop, package)
    _add_features(shop)
    _add_relationships(shop)
    boxes = {
        "Address": (20, 20, 160, 90),
        "Customer": (20, 205, 160, 90),
        "Basket": (20, 390, 160, 70),
        "Shipment": (270, 30, 170, 70),
        "Order": (270, 175, 170, 150),
        "OrderLine": (270, 390, 170, 70),
        "Product": (270, 520, 170, 100),
        "Voucher": (530, 30, 150, 70),
        "Payment": (530, 207, 150, 86),
        "Money": (530, 385, 150, 80),
        "Category": (530, 542, 150, 56),
        "CardPayment": (770, 140, 140, 56),
        "InvoicePayment": (770, 222, 140, 56),
        "WalletPayment": (770, 304, 140, 56),
        "OrderStatus": (770, 385, 140, 120),
    }
    bends = {
        ("Basket", "Product"): [(100, 570)],
        ("Order", "Voucher"): [(480, 195), (480, 65)],
        ("CardPayment", "Payment"): [(730, 168), (730, 250)],
        ("WalletPayment", "Payment"): [(730, 332), (730, 250)],
    }
    shop.draw("Domain model", "Logical", package, boxes, bends)


def _add_classes(shop: Shop, package: Built) -> None:
    for key, (team, complexity, notes) in _CLASSES.items():
        name = "Cart" if key == "Basket" and shop.is_next else key
        state = planned(key in ("Voucher", "InvoicePayment"))
        shop.new(name, "Class", package, notes, team=team, key=key, Complexity=complexity, **state)
    shop["Payment"].row["Abstract"] = "1"
    for name in ("Customer", "Address"):
        shop.tag(shop[name], "Personal data", "yes")
    shop.new("Money", "DataType", package, "An amount in one currency.", team=PAYMENTS)
    shop.new("OrderStatus", "Enumeration", package, "How far an order has come.", team=SALES)
    shop.new("Class1", "Class", package, Status="Proposed")
    if shop.is_next:
        notes = "A payment from a mobile wallet."
        shop.new("WalletPayment", "Class", package, notes, team=PAYMENTS, **planned())


def _add_features(shop: Shop) -> None:
    def typed(name: str) -> Built | str:
        return shop[name] if name in _CLASSES or name in _VALUE_TYPES else name

    changed = _ATTRIBUTES_IN_NEXT if shop.is_next else {}
    for owner in ATTRIBUTES | changed:
        for name, type_ in (ATTRIBUTES.get(owner, {}) | changed.get(owner, {})).items():
            shop.attribute(shop[owner], name, typed(type_))
    for literal in STATUSES:
        shop.attribute(shop["OrderStatus"], literal, Scope="Public", StyleEx="IsLiteral=1;")
    for owner, name, result, parameters in _OPERATIONS:
        types = {parameter: typed(type_) for parameter, type_ in parameters.items()}
        shop.operation(shop[owner], name, typed(result), types)
    invariant = {"Constraint": "An order has at least one line.", "ConstraintType": "Invariant"}
    shop.add("t_objectconstraint", Object_ID=shop["Order"].id, Status="Approved", **invariant)


def _add_relationships(shop: Shop) -> None:
    def refers(source: str, target: str, multiplicity: str, **more: str) -> None:
        arrow = "Source -> Destination"
        shop.link(source, target, "Association", Direction=arrow, DestCard=multiplicity, **more)

    from_, to = shop.feature("Order", "customerId"), shop.feature("Customer", "id")
    refers("Order", "Customer", "1", StyleEx=f"LFSP={from_}L;LFEP={to}R;")
    refers("Customer", "Address", "0..*")
    refers("Basket", "Customer", "0..1")
    refers("Basket", "Product", "0..*")
    refers("OrderLine", "Product", "1")
    refers("Product", "Category", "1..*")
    refers("Order", "Voucher", "0..1")
    refers("Shipment", "Order", "1")
    refers("Shipment", "Address", "1")
    refers("Order", "Payment", "0..*" if shop.is_next else "0..1")
    shop.link(
        "OrderLine", "Order", "Aggregation", SubType="Strong", SourceCard="1..*", SourceRole="lines"
    )
    for kind in ("CardPayment", "InvoicePayment", "WalletPayment"):
        if kind in shop:
            shop.link(kind, "Payment", "Generalization")
    for name, requirement in (
        ("Order", "REQ-01"),
        ("CardPayment", "REQ-08.1"),
        ("Voucher", "REQ-04"),
        ("Shipment", "REQ-10"),
        ("Customer", "REQ-12"),
        ("WalletPayment", "REQ-17"),
    ):
        if name in shop:
            shop.link(name, requirement, "Realisation")
    for use_case, name in (("UC1", "Order"), ("UC3", "Order"), ("UC2", "Payment")):
        shop.link(use_case, name, stereotype="trace")
