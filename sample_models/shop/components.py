"""The software, and the machines that it runs on."""

from sample_models.builder import Built
from sample_models.shop.base import (
    CARE,
    CATALOGUE,
    DIFFICULT,
    EASY,
    LOGISTICS,
    MEDIUM,
    PAYMENTS,
    PLATFORM,
    SALES,
    Shop,
    planned,
)

# fmt: off
_COMPONENTS = {
    "Storefront": (SALES, DIFFICULT, "The website that shoppers see."),
    "Order Service": (SALES, DIFFICULT, "Keeps baskets and orders, and leads the checkout."),
    "Payment Gateway": (PAYMENTS, DIFFICULT,
                        "Charges and refunds through the payment provider. Holds no card numbers."),
    "Catalogue Service": (CATALOGUE, MEDIUM, "Products, prices and search."),
    "Account Service": (CARE, MEDIUM, "Customers, their addresses and their sign-in."),
    "Stock Service": (LOGISTICS, MEDIUM, "Knows what is on the shelves, and reserves it."),
    "Shipping Service": (LOGISTICS, MEDIUM, "Books carriers and follows parcels."),
    "Mailer": ("", EASY, "Sends confirmations and shipping notices."),
}
_INTERFACES = {
    "OrderApi": ("Order Service", {"placeOrder": "Order", "getOrder": "Order",
                                   "cancelOrder": "Order"}),
    "PaymentApi": ("Payment Gateway", {"charge": "Payment", "refund": "Payment"}),
    "CatalogueApi": ("Catalogue Service", {"findProducts": "Product"}),
}
# What each component uses or realizes.
_USES = {
    "Storefront": ["OrderApi", "CatalogueApi", "Account Service"],
    "Call Centre Client": ["OrderApi"],
    "Order Service": ["Stock Service", "Shipping Service", "Order"],
    "Shipping Service": ["Order Service", "Mailer", "Shipment"],
    "Catalogue Service": ["Stock Service", "Product"],
    "Account Service": ["Customer"],
    "Payment Gateway": ["Payment"],
    "Wallet Adapter": ["WalletPayment"],
}
_REALIZES = {
    "Storefront": ["REQ-14"],
    "Call Centre Client": ["UC12"],
    "Order Service": ["UC1", "UC3", "UC9"],
    "Payment Gateway": ["UC2", "UC8", "REQ-15"],
    "Catalogue Service": ["UC4", "UC10"],
    "Account Service": ["UC5"],
    "Stock Service": ["REQ-03"],
    "Shipping Service": ["UC6", "UC11"],
    "Mailer": ["REQ-01.3"],
    "Wallet Adapter": ["UC13"],
}
_NODES = {
    "Web Server": ("Faces the internet.", ["Storefront"]),
    "Application Server": ("Runs the shop's services.",
                           ["Order Service", "Catalogue Service", "Account Service"]),
    "Payment Server": ("Kept apart, to limit what a card audit covers.", ["Payment Gateway"]),
    "Database Server": ("PostgreSQL, with a standby.", []),
}
# fmt: on

#: The `sys_id` of each component whose configuration item is recorded in a tag.
CMDB_IDS = {
    "Storefront": "3f1c9a7e5b2d4c60a8e17d94b6f02c11",
    "Order Service": "8d42b0c6e1f7493b95a3c2d87e6f1a22",
    "Payment Gateway": "c57e2f9104ab4d38b6d0e3a19f8c7b33",
}


def add(shop: Shop) -> None:
    """Add components, interfaces, ports and nodes."""
    package = shop.package("Components", notes="The software that makes up the shop.")
    _add_components(shop, package)
    _add_interfaces(shop, shop.package("Interfaces", package))
    for type_, targets in (("Dependency", _USES), ("Realisation", _REALIZES)):
        for source in filter(shop.__contains__, targets):
            for target in targets[source]:
                shop.link(source, target, type_)
    if shop.is_next:
        shop.link("Payment Gateway", "Wallet Adapter")
    boxes = {
        "Account Service": (20, 20, 150, 60),
        "Call Centre Client": (230, 20, 160, 60),
        "Shipping Service": (450, 20, 150, 60),
        "Mailer": (770, 20, 150, 60),
        "Storefront": (20, 160, 150, 60),
        "OrderApi": (230, 145, 160, 90),
        "Order Service": (450, 155, 150, 70),
        "payOut": (592, 182, 16, 16),
        "Payment Gateway": (770, 155, 150, 70),
        "payIn": (762, 182, 16, 16),
        "Wallet Adapter": (980, 160, 140, 60),
        "CatalogueApi": (20, 298, 150, 64),
        "Catalogue Service": (230, 300, 160, 60),
        "Stock Service": (450, 300, 150, 60),
        "PaymentApi": (770, 291, 150, 78),
    }
    bends = {
        ("Order Service", "Shipping Service"): [(500, 118)],
        ("Shipping Service", "Order Service"): [(550, 118)],
    }
    shop.draw("Component overview", "Component", package, boxes, bends)
    _add_nodes(shop)


def _add_components(shop: Shop, package: Built) -> None:
    shared = shop.package("Shared services", package) if shop.is_next else package
    for name, (team, complexity, notes) in _COMPONENTS.items():
        home = shared if name == "Mailer" else package
        tags = {"CMDB id": CMDB_IDS[name]} if name in CMDB_IDS else {}
        shop.new(name, "Component", home, notes, team=team, tags=tags, Complexity=complexity)
    if shop.is_next:
        notes = "Translates between the gateway and the wallet providers."
        more = {"Complexity": MEDIUM, **planned()}
        shop.new("Wallet Adapter", "Component", package, notes, team=PAYMENTS, **more)
    else:
        notes = "The desktop program in which agents take orders."
        shop.new("Call Centre Client", "Component", package, notes, team=CARE)
    shop.new("payOut", "Port", None, owner=shop["Order Service"])
    shop.new("payIn", "Port", None, owner=shop["Payment Gateway"])
    shop.link("payOut", "payIn", "Assembly", Direction="Source -> Destination")


def _add_interfaces(shop: Shop, package: Built) -> None:
    for name, (provider, operations) in _INTERFACES.items():
        notes, team = f"What the {provider} offers to others.", _COMPONENTS[provider][0]
        interface = shop.new(name, "Interface", package, notes, team=team, Abstract="1")
        for operation, result in operations.items():
            shop.operation(interface, operation, shop[result])
        shop.link(provider, name, "Realisation")


def _add_nodes(shop: Shop) -> None:
    package = shop.package("Deployment", notes="Where the software runs.")
    for name, (notes, hosted) in _NODES.items():
        shop.new(name, "Node", package, notes, team=PLATFORM)
        for component in hosted:
            shop.link(component, name, "Deployment", stereotype="deploy")
    for source, target, protocol in (
        ("Web Server", "Application Server", "HTTPS"),
        ("Application Server", "Payment Server", "HTTPS"),
        ("Application Server", "Database Server", "SQL"),
    ):
        arrow = "Source -> Destination"
        shop.link(source, target, "CommunicationPath", Name=protocol, Direction=arrow)
    boxes = {
        "Storefront": (20, 30, 140, 60),
        "Account Service": (220, 30, 140, 60),
        "Catalogue Service": (380, 30, 150, 60),
        "Order Service": (550, 30, 140, 60),
        "Payment Gateway": (740, 30, 150, 60),
        "Web Server": (20, 190, 140, 80),
        "Application Server": (370, 190, 170, 80),
        "Payment Server": (740, 190, 150, 80),
        "Database Server": (370, 350, 170, 80),
    }
    shop.draw("Production servers", "Deployment", package, boxes)
