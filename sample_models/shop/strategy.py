"""Why the landscape changes: ArchiMate's motivation and strategy layers, and the risks."""

from sample_models.shop.base import CARE, LOGISTICS, PAYMENTS, SALES, Shop

_BOARD = "Management team"

# Concept, team, column, row and notes.
_ITEMS = {
    "Shopping on phones": ("Driver", _BOARD, 0.5, 0, "Most visits now come from a phone."),
    "Rising running costs": ("Driver", _BOARD, 2.5, 0, "Hardware and licences cost ever more."),
    "Sell more": ("Goal", _BOARD, 0.5, 1, "Fewer baskets are left at the checkout."),
    "Spend less per order": ("Goal", _BOARD, 2.5, 1, "Costs follow the number of orders."),
    "Selling": ("Capability", SALES, 0, 2, "Offering products and taking orders."),
    "Knowing customers": ("Capability", CARE, 1, 2, "One view of each customer."),
    "Warehousing": ("Capability", LOGISTICS, 2, 2, "Storing, picking and packing goods."),
    "Collecting money": ("Capability", PAYMENTS, 3, 2, "Charging, invoicing and refunding."),
}
_RELATIONSHIPS = [
    ("Shopping on phones", "Influence", "Sell more"),
    ("Rising running costs", "Influence", "Spend less per order"),
    ("Selling", "Realization", "Sell more"),
    ("Knowing customers", "Realization", "Sell more"),
    ("Warehousing", "Realization", "Spend less per order"),
    ("Collecting money", "Realization", "Spend less per order"),
]
_RISKS = {
    "Provider outage": ("Payment Gateway", "There is one payment provider, and no fallback."),
    "Overselling": ("Stock Service", "Two shoppers may be promised the last item."),
    "Customer ids can be guessed": ("Customer", "Ids count up from 1, and appear in links."),
}


def add(shop: Shop) -> None:
    """Add drivers, goals, capabilities and risks."""
    package = shop.package("Strategy", notes="Why the shop changes, and what could go wrong.")
    boxes = {}
    for name, (concept, team, column, row, notes) in _ITEMS.items():
        stereotype = f"ArchiMate3::ArchiMate_{concept}"
        shop.new(name, "Class", package, notes, team=team, stereotype=stereotype)
        boxes[name] = (int(20 + 180 * column), 20 + 120 * row, 150, 65)
    for source, name, target in _RELATIONSHIPS:
        type_ = "ControlFlow" if name == "Influence" else "Dependency"
        shop.link(source, target, type_, stereotype=f"ArchiMate3::ArchiMate_{name}")
    shop.draw(
        "Goals and capabilities", "Logical", package, boxes, notation="ArchiMate3::Motivation"
    )
    for name, (subject, notes) in _RISKS.items():
        shop.new(name, "Risk", package, notes, team=_BOARD, Status="Approved")
        shop.link(name, subject, stereotype="trace")
