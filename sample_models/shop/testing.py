"""Test cases, and EA's own test records with their results."""

from sample_models.shop.base import Shop

_UNIT, _INTEGRATION, _SYSTEM, _ACCEPTANCE = 1, 2, 3, 4

# Name, what it verifies, and its last result.
_TEST_CASES = [
    ("TC1 Checkout from basket to email", ["UC1", "REQ-01", "REQ-01.1", "REQ-01.2", "REQ-01.3"],
     "Pass"),
    ("TC2 Card accepted and declined", ["UC2", "REQ-08", "REQ-08.1"], "Pass"),
    ("TC3 Cancellation before shipping", ["UC3", "REQ-02"], "Pass"),
    ("TC4 Search with and without accents", ["UC4", "REQ-05", "REQ-06"], "Pass"),
    ("TC5 Registration", ["UC5", "REQ-12"], "Pass"),
    ("TC6 Tracking link", ["UC6", "REQ-10"], "Not Run"),
    ("TC7 Partial refund", ["UC8", "REQ-09"], "Fail"),
    ("TC8 No card numbers in logs", ["REQ-15"], "Pass"),
]  # fmt: skip
_RECORDS = [
    ("Order", "Total includes tax and delivery", _UNIT, "Pass"),
    ("Order", "An empty order is refused", _UNIT, "Pass"),
    ("Stock Service", "A reservation lapses after 30 minutes", _INTEGRATION, "Pass"),
    ("Storefront", "2,000 shoppers at once", _SYSTEM, "Pass"),
]
_RESULTS = {"Pass": "As expected.", "Fail": "Delivery was refunded twice.", "Not Run": ""}


def add(shop: Shop) -> None:
    """Add a test case per acceptance test, and records on the elements that have their own."""
    package = shop.package("Tests", notes="Acceptance tests, with their latest results.")
    for name, verified, status in _TEST_CASES:
        code, _, title = name.partition(" ")
        notes = f"Acceptance test of {shop[verified[0]].name}."
        shop.new(name, "UseCase", package, notes, team="Test team", key=code, stereotype="testcase")
        for target in verified:
            shop.link(code, target, stereotype="verify")
        _record(shop, code, title, _ACCEPTANCE, status)
    for record in _RECORDS:
        _record(shop, *record)


def _record(shop: Shop, owner: str, name: str, level: int, status: str) -> None:
    shop.add(
        "t_objecttests",
        Object_ID=shop[owner].id,
        Test=name,
        TestClass=level,
        TestType="Standard",
        Status=status,
        DateRun="2026-02-27 00:00:00",
        Results=_RESULTS[status],
        RunBy="" if status == "Not Run" else "Test team",
    )
