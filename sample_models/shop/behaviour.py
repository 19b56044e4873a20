"""How an order is placed, returned and tracked: a sequence, an activity and a state machine."""

from sample_models.builder import Built
from sample_models.shop.base import LOGISTICS, SALES, Shop

# EA's NType for each kind of StateNode.
_INITIAL_STATE, _FINAL_STATE, _INITIAL_NODE, _FINAL_NODE = 3, 4, 100, 101

_LIFELINES = ("Shopper", "Basket", "Order", "Product", "Payment")
_REPLY = "reply"
# Sender, receiver, the operation or the value returned, and its arguments.
_MESSAGES = [
    ("Shopper", "Basket", "checkOut", ""),
    ("Basket", "Order", "addLine", "product, quantity"),
    ("Order", "Product", "reserve", "quantity"),
    ("Basket", "Order", "total", ""),
    ("Order", "Basket", "amount", _REPLY),
    ("Basket", "Payment", "authorise", ""),
    ("Payment", "Basket", "approved", _REPLY),
    ("Basket", "Order", "confirm", ""),
    ("Basket", "Shopper", "order", _REPLY),
]


def add(shop: Shop) -> None:
    """Add the three behaviour diagrams and their elements."""
    package = shop.package("Behaviour", notes="How orders are placed, tracked and returned.")
    _add_sequence(shop, package)
    _add_activity(shop, package)
    _add_states(shop, package)


def _add_sequence(shop: Shop, package: Built) -> None:
    middles = {name: 70 + 180 * column for column, name in enumerate(_LIFELINES)}
    for name in _LIFELINES[1:]:
        shop.new("", "Sequence", package, key=f":{name}", classifier=shop[name])
    keys = {name: name if name == "Shopper" else f":{name}" for name in _LIFELINES}
    boxes = {keys[name]: (x - 50, 30, 100, 430) for name, x in middles.items()}
    plain_replies = "SuppressBrackets=1;"
    diagram = shop.draw("Checkout sequence", "Sequence", package, boxes, StyleEx=plain_replies)
    for number, (sender, receiver, name, arguments) in enumerate(_MESSAGES, 1):
        is_reply, y = arguments == _REPLY, 80 + 38 * number
        message = shop.link(
            keys[sender],
            keys[receiver],
            "Sequence",
            Name=name if is_reply else f"{name}({arguments})",
            DiagramID=diagram.id,
            SeqNo=number,
            PtStartX=middles[sender],
            PtEndX=middles[receiver],
            PtStartY=-y,
            PtEndY=-y,
            PDATA1="Synchronous",
            PDATA3="Call",
            PDATA4=str(int(is_reply)),
        )
        # As in real models, not every message is bound to its operation.
        if not is_reply and name != "confirm":
            shop.tag(message, "operation_guid", shop.feature(receiver, name), kind="connector")


def _add_activity(shop: Shop, package: Built) -> None:
    notes = "What the warehouse does with a parcel that comes back."
    activity = shop.new("Handle a return", "Activity", package, notes, team=LOGISTICS)
    shop.link("Handle a return", "UC7", "Realisation")
    shop.new("", "StateNode", None, key="return start", owner=activity, NType=_INITIAL_NODE)
    shop.new("", "StateNode", None, key="return end", owner=activity, NType=_FINAL_NODE)
    shop.new("Undamaged?", "Decision", None, owner=activity)
    for key in ("fork", "join"):
        shop.new("", "Synchronization", None, key=key, owner=activity, NType=1)
    for name in ("Inspect goods", "Restock goods", "Issue refund", "Reject return"):
        shop.new(name, "Action", None, owner=activity)
    for source, target, guard in (
        ("return start", "Inspect goods", ""),
        ("Inspect goods", "Undamaged?", ""),
        ("Undamaged?", "fork", "yes"),
        ("Undamaged?", "Reject return", "no"),
        ("fork", "Restock goods", ""),
        ("fork", "Issue refund", ""),
        ("Restock goods", "join", ""),
        ("Issue refund", "join", ""),
        ("join", "return end", ""),
        ("Reject return", "return end", ""),
    ):
        shop.link(source, target, "ControlFlow", PDATA2=guard)
    boxes = {
        "return start": (20, 170, 20, 20),
        "Inspect goods": (80, 155, 120, 50),
        "Undamaged?": (260, 162, 36, 36),
        "fork": (380, 110, 6, 140),
        "Restock goods": (440, 110, 120, 50),
        "Issue refund": (440, 200, 120, 50),
        "join": (614, 110, 6, 140),
        "Reject return": (440, 20, 120, 50),
        "return end": (680, 170, 20, 20),
    }
    bends = {
        ("Undamaged?", "Reject return"): [(278, 45)],
        ("Reject return", "return end"): [(690, 45)],
        ("fork", "Restock goods"): [(410, 135)],
        ("fork", "Issue refund"): [(410, 225)],
        ("Restock goods", "join"): [(590, 135)],
        ("Issue refund", "join"): [(590, 225)],
    }
    shop.draw("Return handling", "Activity", package, boxes, bends, ParentID=activity.id)


def _add_states(shop: Shop, package: Built) -> None:
    notes = "The states that an order goes through."
    machine = shop.new("Order lifecycle", "StateMachine", package, notes, team=SALES)
    shop.link("Order lifecycle", "OrderStatus", stereotype="trace")
    shop.new("", "StateNode", None, key="first state", owner=machine, NType=_INITIAL_STATE)
    shop.new("", "StateNode", None, key="last state", owner=machine, NType=_FINAL_STATE)
    for name in ("New", "Paid", "Shipped", "Delivered", "Cancelled"):
        shop.new(name, "State", None, owner=machine)
    for source, target, trigger, effect in (
        ("first state", "New", "", ""),
        ("New", "Paid", "pay", ""),
        ("Paid", "Shipped", "ship", ""),
        ("Shipped", "Delivered", "deliver", ""),
        ("New", "Cancelled", "after 30 minutes", ""),
        ("Paid", "Cancelled", "cancel", "refund"),
        ("Delivered", "last state", "", ""),
        ("Cancelled", "last state", "", ""),
    ):
        shop.link(source, target, "StateFlow", PDATA1=trigger, PDATA3=effect)
    boxes = {
        "first state": (20, 50, 20, 20),
        "New": (90, 35, 110, 50),
        "Paid": (280, 35, 110, 50),
        "Shipped": (470, 35, 110, 50),
        "Delivered": (660, 35, 110, 50),
        "Cancelled": (280, 170, 110, 50),
        "last state": (705, 185, 20, 20),
    }
    bends = {("New", "Cancelled"): [(145, 195)]}
    shop.draw("Order states", "Statechart", package, boxes, bends, ParentID=machine.id)
