"""Who uses the shop, and for what."""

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

_ACTORS = {
    "Shopper": (DIFFICULT, "Anyone who browses or buys."),
    "Service Agent": (DIFFICULT, "Helps customers by phone and email."),
    "Warehouse Clerk": (DIFFICULT, "Picks, packs and takes back goods."),
    "Catalogue Manager": (DIFFICULT, "Decides what is sold, and at what price."),
    "Payment Provider": (EASY, "The outside service that moves the money."),
    "Carrier": (MEDIUM, "The parcel service."),
}

# Name, team, complexity, actors, the requirements that it realizes, and notes.
UseCase = tuple[str, str, str, list[str], list[str], str]

# fmt: off
_USE_CASES: list[UseCase] = [
    ("UC1 Place order", SALES, DIFFICULT, ["Shopper"], ["REQ-01", "REQ-01.1", "REQ-01.2"],
     "The shopper turns a basket into a <b>paid order</b>."),
    ("UC2 Pay for order", PAYMENTS, DIFFICULT, ["Payment Provider"], ["REQ-08", "REQ-08.1"],
     "The total of an order is charged to the shopper."),
    ("UC3 Cancel order", SALES, MEDIUM, ["Shopper"], ["REQ-02"],
     "The shopper withdraws an order that has not been shipped."),
    ("UC4 Search catalogue", CATALOGUE, MEDIUM, ["Shopper"], ["REQ-05", "REQ-06"],
     "The shopper finds a product, whether they type café or cafe."),
    ("UC5 Register account", CARE, EASY, ["Shopper"], ["REQ-12"],
     "The shopper becomes a customer."),
    ("UC6 Track parcel", LOGISTICS, EASY, ["Shopper", "Carrier"], ["REQ-10"],
     "The shopper sees where a parcel is."),
    ("UC7 Return goods", LOGISTICS, MEDIUM, ["Shopper"], ["REQ-11"],
     "The shopper sends goods back and is refunded."),
    ("UC8 Refund payment", PAYMENTS, MEDIUM, ["Payment Provider"], ["REQ-09"],
     "Money goes back the way it came."),
    ("UC9 Redeem voucher", SALES, EASY, [], ["REQ-04"],
     "A voucher code lowers the total."),
    ("UC10 Maintain catalogue", CATALOGUE, MEDIUM, ["Catalogue Manager"], ["REQ-07"],
     "Products are added, priced and withdrawn."),
    ("UC11 Ship order", LOGISTICS, MEDIUM, ["Warehouse Clerk", "Carrier"], ["REQ-10"],
     "A paid order is packed and handed to the carrier."),
]
_BY_PHONE: UseCase = ("UC12 Order by phone", CARE, MEDIUM, ["Service Agent"], [], "")
_SAVE_WALLET = ("UC13 Link wallet", PAYMENTS, MEDIUM, ["Payment Provider"], ["REQ-17"],
                "The shopper allows the shop to charge a mobile wallet.")
# fmt: on

# The actor's step, then the system's answer, and so on.
_PLAIN_SCENARIOS = {
    "UC3": [
        "The shopper opens an order and chooses to cancel it.",
        "The shop asks for a reason.",
        "The shopper confirms.",
        "The shop releases the stock and refunds the payment.",
    ],
    "UC4": [
        "The shopper types a few words.",
        "The shop lists the matching products with their prices and availability.",
    ],
    "UC5": [
        "The shopper enters an email address and a password.",
        "The shop sends a link to that address.",
        "The shopper follows the link.",
        "The shop opens the account.",
    ],
    "UC6": ["The shopper opens a shipped order.", "The shop shows the carrier's latest scan."],
    "UC7": [
        "The shopper picks the goods to return.",
        "The shop issues a return label.",
        "The shopper sends the parcel.",
        "The shop refunds the goods once they have arrived.",
    ],
    "UC11": [
        "The clerk takes the next paid order.",
        "The shop prints a pick list.",
        "The clerk scans and packs the goods.",
        "The shop books the carrier and prints a label.",
    ],
}


def add(shop: Shop) -> None:
    """Add actors, use cases and their scenarios."""
    package = shop.package("Use cases", notes="Who uses the shop, and for what.")
    actors = shop.package("Actors", package)
    for name, (complexity, notes) in _ACTORS.items():
        shop.new(name, "Actor", actors, notes, Complexity=complexity)
    last = _SAVE_WALLET if shop.is_next else _BY_PHONE
    for name, team, complexity, users, realized, notes in [*_USE_CASES, last]:
        code = name.split()[0]
        state = planned(code in ("UC7", "UC9", "UC13"))
        shop.new(
            name, "UseCase", package, notes, team=team, key=code, Complexity=complexity, **state
        )
        for actor in users:
            shop.link(actor, code, "Association")
        for requirement in realized:
            shop.link(code, requirement, "Realisation")
    shop.link("Service Agent", "UC7", "Association")
    for base, included in (("UC1", "UC2"), ("UC3", "UC8"), ("UC7", "UC8")):
        shop.link(base, included, "UseCase", stereotype="include", SubType="Includes")
    shop.link("UC9", "UC1", "UseCase", stereotype="extend", SubType="Extends")
    _add_scenarios(shop)

    shop.new("Online shop", "Boundary", package)
    cells = {
        "UC6": (0, 0), "UC4": (0, 1), "UC5": (0, 2), "UC1": (0, 3), "UC3": (0, 4), "UC7": (0, 5),
        "UC12": (0, 6),
        "UC11": (1, 1), "UC9": (1, 2), "UC2": (1, 3), "UC8": (1, 4), "UC13": (1, 5), "UC10": (1, 6),
    }  # fmt: skip
    boxes = {
        "Online shop": (220, 20, 480, 575),
        **{key: (250 + 270 * x, 60 + 76 * y, 150, 52) for key, (x, y) in cells.items()},
        "Shopper": (30, 241, 40, 70),
        "Service Agent": (30, 469, 40, 70),
        "Carrier": (790, 51, 40, 70),
        "Warehouse Clerk": (790, 170, 40, 70),
        "Payment Provider": (790, 355, 40, 70),
        "Catalogue Manager": (790, 507, 40, 70),
    }
    shop.draw("Use case overview", "Use Case", package, boxes)


def _in_turns(texts: list[str]) -> list[tuple[str, str]]:
    return [("system" if number % 2 else "actor", text) for number, text in enumerate(texts)]


def _add_scenarios(shop: Shop) -> None:
    place, pay = shop["UC1"], shop["UC2"]
    sold_out = shop.scenario(
        place,
        "Out of stock",
        [
            ("system", "The shop names the products that have sold out."),
            ("actor", "The shopper removes them from the basket."),
        ],
        "Alternate",
    )
    steps = [
        "The shopper opens the basket and chooses to check out.",
        "The shop reserves the stock and offers the saved addresses.",
        "The shopper chooses a delivery address.",
        "The shop shows the total with tax and delivery.",
        "The shopper pays.",
        "The shop confirms the order by email.",
    ]
    shop.scenario(place, "Basic Path", _in_turns(steps), branches={2: sold_out}, mentions=[pay])

    declined = shop.scenario(
        pay,
        "Payment declined",
        [("system", "The shop keeps the order open and offers another try.")],
        "Exception",
    )
    choice = ["The shopper chooses a card or a wallet.", "The shop opens the provider's page."]
    steps = [
        *choice * shop.is_next,
        "The shopper gives their payment details to the provider.",
        "The shop asks the provider to authorise the total.",
        "The provider approves.",
        "The shop marks the order as paid.",
    ]
    shop.scenario(pay, "Basic Path", _in_turns(steps), branches={len(steps) - 1: declined})

    for code, steps in _PLAIN_SCENARIOS.items():
        shop.scenario(shop[code], "Basic Path", _in_turns(steps))
    for code, type_, text in (
        ("UC1", "Pre-condition", "The basket holds at least one product."),
        ("UC1", "Post-condition", "The order is paid and its stock is reserved."),
        ("UC3", "Pre-condition", "The order has not been shipped."),
    ):
        row = {"Constraint": text, "ConstraintType": type_, "Status": "Approved"}
        shop.add("t_objectconstraint", Object_ID=shop[code].id, **row)
