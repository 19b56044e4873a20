"""The pages of the storefront."""

from sample_models.shop.base import CARE, CATALOGUE, SALES, Shop

# Team, notes, what the page calls, and the use case that it serves.
_SCREENS = {
    "Search page": (CATALOGUE, "Lists the products that match.", "Catalogue Service", "UC4"),
    "Product page": (CATALOGUE, "Shows a product and its stock.", "Catalogue Service", "UC4"),
    "Checkout page": (SALES, "Asks for an address and shows the total.", "Order Service", "UC1"),
    "Payment page": (SALES, "Frames the provider's own form.", "Payment Gateway", "UC2"),
    "Order history page": (CARE, "Lists a customer's orders.", "Order Service", "UC3"),
    "Sign-up page": (CARE, "Asks for an email address and a password.", "Account Service", "UC5"),
}


def add(shop: Shop) -> None:
    """Add the screens, as parts of the storefront."""
    package = shop.package("Screens", notes="What shoppers see.")
    for name, (team, notes, called, use_case) in _SCREENS.items():
        shop.new(name, "Screen", package, notes, team=team)
        shop.link(name, called)
        shop.link(name, use_case, "Realisation")
        shop.link(name, "Storefront", "Aggregation", SubType="Strong")
