"""The shop's documentation folder: decisions, diagrams, an API and a coding policy."""

from textwrap import dedent

from sample_models.outside.services import OPENAPI

_FILES = {
    "adr/0001-store-card-numbers.md": """\
        ---
        title: Store card numbers in encrypted form
        status: superseded
        superseded_by: ADR-0002
        date: 2024-04-08
        deciders: Payments team
        ---
        # Store card numbers in encrypted form

        ## Context

        Returning shoppers do not want to type their card number again.

        ## Decision

        The Account Service keeps an encrypted card number with each Customer.

        ## Consequences

        Every server that can reach it falls under the yearly card audit.
        """,
    "adr/0002-use-provider-tokens.md": """\
        ---
        title: Keep only the provider's tokens
        status: accepted
        supersedes: ADR-0001
        date: 2025-01-20
        deciders: Payments team, Platform team
        ---
        # Keep only the provider's tokens

        ## Context

        The card audit costs six weeks a year, and REQ-15 now forbids storing card numbers.

        ## Decision

        Shoppers type their card into the provider's own form. The Payment Gateway receives a
        token, and a CardPayment holds nothing else.

        ## Consequences

        Only the Payment Server is audited. Tokens cannot move to another provider.
        """,
    "adr/0003-reserve-stock-at-checkout.md": """\
        ---
        title: Reserve stock at checkout
        status: accepted
        date: 2025-06-02
        deciders: Sales team, Logistics team
        ---
        # Reserve stock at checkout

        ## Context

        In a sale, shoppers paid for goods that had sold out while they were paying.

        ## Decision

        The Order Service asks the Stock Service to reserve each OrderLine for 30 minutes, as
        REQ-03 requires.

        ## Consequences

        Nobody can check out while the Stock Service is down.
        """,
    "adr/0004-identify-customers-by-uuid.md": """\
        ---
        title: Identify customers by UUID
        status: proposed
        date: 2026-02-16
        deciders: Customer care team
        ---
        # Identify customers by UUID

        ## Context

        The id of a Customer counts up from 1 and appears in links, so others can guess it.

        ## Decision

        The Account Service issues UUIDs. Each Order refers to its customer by the new id.

        ## Consequences

        Two tables are migrated, and links in old emails stop working.
        """,
    "c4/containers.puml": """\
        @startuml
        !include <C4/C4_Container>
        title Containers of the online shop

        Person(shopper, "Shopper")
        System_Boundary(shop, "Online shop") {
          Container(storefront, "Storefront", "TypeScript")
          Container(orders, "Order Service", "Java")
          Container(gateway, "Payment Gateway", "Java")
          Container(stock, "Stock Service", "Python")
          Container(fraud, "Fraud Screening", "Python")
        }
        System_Ext(provider, "Payment Provider")

        Rel(shopper, storefront, "Buys from")
        Rel(storefront, orders, "Places orders with")
        Rel(orders, gateway, "Charges through")
        Rel(orders, stock, "Reserves goods in")
        Rel(gateway, fraud, "Checks payments with")
        Rel(gateway, provider, "Calls")
        @enduml
        """,
    "agreements/backend/java/coding/money.md": """\
        # Amounts of money

        Hold every amount in Money, never in a `double`. Round once, on the total of an Order.
        """,
    "openapi/shop-api.yaml": OPENAPI,
}


def files() -> dict[str, str]:
    """The text of each file, by its path in the folder."""
    return {path: dedent(text) for path, text in _FILES.items()}
