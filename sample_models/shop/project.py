"""What belongs to the model as a whole: glossary, documents, estimation factors, a matrix."""

import io
import zipfile

from sample_models.builder import DATE
from sample_models.shop.base import Shop

_GLOSSARY = [
    ("Basket", "Business", "The products that a shopper has chosen but not yet ordered."),
    ("Chargeback", "Business", "A payment that the cardholder's bank takes back after a dispute."),
    ("Checkout", "Business", "The steps from a basket to a paid order."),
    ("Fulfilment", "Business", "Picking, packing and shipping an order."),
    ("Refund", "Business", "Money that the shop pays back after a cancellation or a return."),
    ("SKU", "Technical", "Stock keeping unit: the article number of a product."),
    ("Token", "Technical", "The provider's stand-in for a card number."),
]
# Description, weight, and the shop's rating from 0 to 5.
_TECHNICAL_FACTORS = [
    ("Runs on several machines", 2, 4),
    ("Must answer quickly", 1, 4),
    ("Must save its users time", 1, 4),
    ("Has intricate logic", 1, 4),
    ("Code is meant for reuse", 1, 1),
    ("Must install easily", 0.5, 1),
    ("Must be easy to learn", 0.5, 5),
    ("Runs on several platforms", 2, 1),
    ("Will change often", 1, 4),
    ("Serves many users at once", 1, 4),
    ("Has special security needs", 1, 5),
    ("Is open to other companies", 1, 4),
    ("Users need training", 1, 1),
]
_ENVIRONMENT_FACTORS = [
    ("The team knows its process", 1.5, 3),
    ("The team knows retail", 0.5, 4),
    ("The team knows object orientation", 1, 4),
    ("The lead analyst is capable", 0.5, 4),
    ("The team is motivated", 1, 4),
    ("Requirements are stable", 2, 2),
    ("People work part-time on it", -1, 2),
    ("The language is difficult", -1, 1),
]
_CONSTANTS = {
    "ProjectName": "Online shop",
    "TCF_TC": "0.6",
    "TCF_TWF": "0.01",
    "ECF_EC": "1.4",
    "ECF_EWF": "-0.03",
    "HoursPerUCP": "16",
}
_INSTRUCTIONS = (
    "Name requirements REQ-nn and use cases UCn, followed by a short phrase.\r\n"
    "Every component has an Owner tag that names a team.\r\n"
    "To-be holds plans. Answer questions about today from As-is."
)
_RUNBOOK = (
    r"{\rtf1\ansi{\b When the payment provider is down}\par "
    r"Orders stay open for 30 minutes, and the gateway retries each minute.\par "
    r"After an outage, reconcile the day's payments with the provider's settlement file.\par}"
)


def add(shop: Shop) -> None:
    """Add the project's own records."""
    package = shop.package("About this model", notes="Conventions for those who edit the model.")
    shop.new("House rules", "Artifact", package, _INSTRUCTIONS, stereotype="CompassInstructions")
    for term, type_, meaning in _GLOSSARY:
        shop.add("t_glossary", Term=term, Type=type_, Meaning=meaning)
    _add_factors(shop)
    _add_linked_document(shop)
    _add_matrix_profile(shop)


def _add_factors(shop: Shop) -> None:
    for code, factors in (("TCF", _TECHNICAL_FACTORS), ("ECF", _ENVIRONMENT_FACTORS)):
        for number, (description, weight, value) in enumerate(factors, 1):
            row = {f"{code}ID": f"{code}{number:02}", "Weight": weight, "Value": value}
            shop.add(f"t_{code.lower()}", Description=description, **row)
    shop.add("t_ocf", ObjectType="Actor", ComplexityWeight=1)
    shop.add("t_ocf", ObjectType="UseCase", ComplexityWeight=5)
    for name, text in _CONSTANTS.items():
        shop.add("t_constants", ConstantName=name, ConstantValue=text)


def _add_linked_document(shop: Shop) -> None:
    # Neither compressed nor marked with a system, so that its bytes are the same everywhere.
    member = zipfile.ZipInfo("str.dat")
    member.create_system = 0
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(member, _RUNBOOK)
    gateway = shop["Payment Gateway"]
    shop.add(
        "t_document",
        DocName=gateway.name,
        DocType="ModelDocument",
        ElementType="ModelDocument",
        ElementID=gateway.guid,
        BinContent=packed.getvalue(),
        IsActive=1,
        DocDate=DATE,
    )


def _add_matrix_profile(shop: Shop) -> None:
    ids = {row["Name"]: row["Package_ID"] for row in shop.rows["t_package"]}
    settings = (
        "Matrix_Rel=Realization;Matrix_Source=UseCase;Matrix_Target=Requirement;Matrix_Dir=2;"
        f"Target_Package={ids['Requirements']};Source_Package={ids['Use cases']};"
        "Source_Children=1;Target_Children=1;"
    )
    name = "Use cases to requirements"
    shop.add("t_trxtypes", Description="MXProfile", TRX=name, Notes=settings, NumericWeight=1)
