"""What the shop must do."""

from typing import NamedTuple

from sample_models.shop.base import CARE, CATALOGUE, LOGISTICS, PAYMENTS, PLATFORM, SALES, Shop


class Requirement(NamedTuple):
    """REQ-01.1 is a part of REQ-01."""

    code: str
    name: str
    text: str
    priority: str = "Medium"
    status: str = "Implemented"


_TEAMS = {
    "Ordering": SALES,
    "Browsing": CATALOGUE,
    "Paying": PAYMENTS,
    "Delivering": LOGISTICS,
    "Accounts": CARE,
    "Qualities": PLATFORM,
}

# fmt: off
BY_SUBJECT = {
    "Ordering": [
        Requirement("REQ-01", "Check out a basket",
                    "A shopper can turn a basket into an order in at most three steps.", "High"),
        Requirement("REQ-01.1", "Show the total price",
                    "The total, with tax and delivery, is shown before the shopper pays.", "High"),
        Requirement("REQ-01.2", "Choose a delivery address",
                    "A shopper can choose a saved address or enter a new one."),
        Requirement("REQ-01.3", "Confirm by email",
                    "The shop confirms each order by email within five minutes."),
        Requirement("REQ-02", "Cancel an order",
                    "A shopper can cancel an order until it has been shipped."),
        Requirement("REQ-03", "Reserve stock",
                    "Stock is reserved for 30 minutes while an order awaits payment.", "High"),
        Requirement("REQ-04", "Accept vouchers",
                    "One voucher can be redeemed on each order.", "Low", "Approved"),
    ],
    "Browsing": [
        Requirement("REQ-05", "Find products",
                    "A shopper can find products by name, category or article number.", "High"),
        Requirement("REQ-06", "Show availability",
                    "Each product page says whether the product is in stock."),
        Requirement("REQ-07", "Edit products and prices",
                    "A catalogue manager can change products and prices without a release."),
    ],
    "Paying": [
        Requirement("REQ-08", "Take payment",
                    "An order is paid, or its credit is approved, before it is shipped.", "High"),
        Requirement("REQ-08.1", "Pay by card",
                    "A shopper can pay by debit or credit card, with 3-D Secure.", "High"),
        Requirement("REQ-08.2", "Pay by invoice",
                    "A business customer can pay by invoice within 30 days.", "Low", "Approved"),
        Requirement("REQ-09", "Refund promptly",
                    "A refund reaches the original means of payment within 14 days.", "High"),
    ],
    "Delivering": [
        Requirement("REQ-10", "Follow a delivery",
                    "A shopper can see where a parcel is from the moment it is shipped."),
        Requirement("REQ-11", "Take back goods",
                    "A shopper can return goods within 30 days of delivery.", "Medium", "Approved"),
    ],
    "Accounts": [
        Requirement("REQ-12", "Open an account",
                    "A shopper can register with an email address and a password."),
        Requirement("REQ-13", "Erase personal data",
                    "A customer's personal data is erased within a month of their request.",
                    "High", "Approved"),
    ],
    "Qualities": [
        Requirement("REQ-14", "Respond quickly",
                    "95% of pages load within one second with 2,000 shoppers online."),
        Requirement("REQ-15", "Keep no card numbers",
                    "The shop never stores or logs a card number.", "High", "Validated"),
        Requirement("REQ-16", "Be accessible",
                    "Every page can be used with a keyboard and a screen reader.",
                    "Medium", "Proposed"),
    ],
}

WALLET = Requirement("REQ-17", "Pay with a wallet",
                     "A shopper can pay with a mobile wallet.", "High", "Proposed")
# fmt: on

_REWORDED_IN_NEXT = {"REQ-09": "A refund reaches the original means of payment within 5 days."}


def add(shop: Shop) -> None:
    """Add the requirements, a package per subject."""
    top = shop.package("Requirements", notes="What the shop must do, as agreed with the business.")
    for subject, listed in BY_SUBJECT.items():
        package = shop.package(subject, top)
        added = [WALLET] if shop.is_next and subject == "Paying" else []
        for code, name, text, priority, status in [*listed, *added]:
            shop.new(
                f"{code} {name}",
                "Requirement",
                package,
                _REWORDED_IN_NEXT.get(code, text) if shop.is_next else text,
                team=_TEAMS[subject],
                key=code,
                stereotype="Performance" if code == "REQ-14" else "Functional",
                Status=status,
                Phase="2.0" if status in ("Proposed", "Approved") else "1.0",
                PDATA1=status,
                PDATA2=priority,
                PDATA3="Medium",
            )
            if "." in code:
                shop.link(code, code.partition(".")[0], "Aggregation")
    shop.link("REQ-15", "REQ-08.1", stereotype="deriveReqt")
    shop.link("REQ-09", "REQ-11", stereotype="deriveReqt")

    cells = {
        "REQ-01": (1, 0), "REQ-01.1": (0, 1), "REQ-01.2": (1, 1), "REQ-01.3": (2, 1),
        "REQ-08": (3.5, 0), "REQ-08.1": (3, 1), "REQ-08.2": (4, 1), "REQ-15": (3, 2),
        "REQ-17": (4, 2), "REQ-09": (0, 2), "REQ-11": (1.5, 2),
    }  # fmt: skip
    boxes = {key: (int(20 + 190 * x), 30 + 120 * y, 175, 55) for key, (x, y) in cells.items()}
    shop.draw("Checkout requirements", "Custom", top, boxes, notation="Extended::Requirements")
