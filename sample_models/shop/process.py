"""Order fulfilment, in BPMN 2.0."""

from sample_models.shop.base import LOGISTICS, Shop

_TYPES = {"StartEvent": "Event", "EndEvent": "Event", "Gateway": "Decision", "Activity": "Activity"}

# Lane, BPMN type, tags and box.
_STEPS = {
    "Order paid": ("Back office", "StartEvent", {"eventDefinition": "Message"}, (115, 135, 30, 30)),
    "Check stock": ("Back office", "Activity", {"taskType": "Service"}, (200, 120, 110, 60)),
    "In stock?": ("Back office", "Gateway", {"gatewayType": "Exclusive"}, (360, 129, 42, 42)),
    "Refund customer": ("Back office", "Activity", {"taskType": "Service"}, (490, 40, 110, 60)),
    "Order refunded": ("Back office", "EndEvent", {"eventDefinition": "None"}, (690, 55, 30, 30)),
    "Pick goods": ("Warehouse", "Activity", {"taskType": "Manual"}, (410, 245, 110, 60)),
    "Pack parcel": ("Warehouse", "Activity", {"taskType": "User"}, (560, 245, 110, 60)),
    "Book carrier": ("Warehouse", "Activity", {"taskType": "Send"}, (710, 245, 110, 60)),
    "Order shipped": ("Warehouse", "EndEvent", {"eventDefinition": "None"}, (865, 260, 30, 30)),
}
_FLOWS = [
    ("Order paid", "Check stock", ""),
    ("Check stock", "In stock?", ""),
    ("In stock?", "Refund customer", "no"),
    ("Refund customer", "Order refunded", ""),
    ("In stock?", "Pick goods", "yes"),
    ("Pick goods", "Pack parcel", ""),
    ("Pack parcel", "Book carrier", ""),
    ("Book carrier", "Order shipped", ""),
]
_SUPPORTED_BY = {
    "Check stock": "Stock Service",
    "Refund customer": "Payment Gateway",
    "Book carrier": "Shipping Service",
}


def add(shop: Shop) -> None:
    """Add a pool with two lanes."""
    package = shop.package("Processes", notes="How the work flows, in BPMN.")
    notes = "From a paid order to a parcel in the carrier's hands."
    pool = shop.new("Fulfilment", "ActivityPartition", package, notes, stereotype="BPMN2.0::Pool")
    for lane in ("Back office", "Warehouse"):
        shop.new(lane, "ActivityPartition", None, owner=pool, stereotype="BPMN2.0::Lane")
    for name, (lane, kind, tags, _) in _STEPS.items():
        team = LOGISTICS if kind == "Activity" else ""
        stereotype = f"BPMN2.0::{kind}"
        shop.new(
            name, _TYPES[kind], None, team=team, owner=shop[lane], stereotype=stereotype, tags=tags
        )
    for source, target, name in _FLOWS:
        shop.link(source, target, "ControlFlow", stereotype="BPMN2.0::SequenceFlow", Name=name)
    for task, component in _SUPPORTED_BY.items():
        shop.link(task, component)
    boxes = {
        "Fulfilment": (20, 20, 925, 320),
        "Back office": (50, 20, 895, 190),
        "Warehouse": (50, 210, 895, 130),
        **{name: box for name, (*_, box) in _STEPS.items()},
    }
    bends = {
        ("In stock?", "Refund customer"): [(381, 70)],
        ("In stock?", "Pick goods"): [(465, 150)],
    }
    notation = "BPMN2.0::Business Process"
    shop.draw("Order fulfilment", "Analysis", package, boxes, bends, notation=notation)
