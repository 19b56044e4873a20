"""Small drawings on a grid of 16 by 16, which `Canvas.glyph` stretches over any box.

A glyph is up to three SVG paths of absolute commands, between "|": what is filled with the
shape's colour, what is only stroked, and what is solid.
"""


def circle(x: float, y: float, radius: float, down: float | None = None) -> str:
    """The path of a circle, or of an ellipse with another radius downward."""
    arc = f"A{radius} {down or radius} 0 0 1"
    return f"M{x - radius} {y}{arc} {x + radius} {y}{arc} {x - radius} {y}Z"


RING = circle(8, 8, 8)
DIAMOND = "M8 0L16 8L8 16L0 8Z"

# UML
ACTOR = circle(8, 2.4, 4.4, 2.4) + "|M8 4.8V10.5M0 7H16M1 16L8 10.5L15 16"
PERSON = circle(8, 3, 2.6) + "|M8 5.6V11M3.5 7.8H12.5M4 16L8 11L12 16"
COMPONENT = "M4 1H15V15H4V12H1V9.5H4V6.5H1V4H4Z|M4 4H7V6.5H4M4 9.5H7V12H4"
DOCUMENT = "M2 0H10L14 4V16H2Z|M10 0V4H14"
ARTIFACT = DOCUMENT + "M4.5 7H11.5M4.5 10H11.5M4.5 13H11.5"
TABLE = "M1 2H15V14H1Z|M1 6H15M1 10H15M6 6V14M11 6V14"
OVAL = circle(8, 8, 8, 5)
COMPOSITE = "|" + circle(3, 8, 3, 2.2) + circle(13, 8, 3, 2.2) + "M6 8H10"
LINK = "M1 1H7V6H1ZM9 10H15V15H9Z|M4 6V12.5H9"
DISC = "||" + RING
FINAL = RING + "||" + circle(8, 8, 4.8)
CROSSED = RING + "|M2.4 2.4L13.6 13.6M13.6 2.4L2.4 13.6"
CROSS = "|M1 1L15 15M15 1L1 15"
HISTORY = RING + "|M5.5 4.5V11.5M10.5 4.5V11.5M5.5 8H10.5"
DEEP_HISTORY = (
    RING + "|M4 4.5V11.5M8.5 4.5V11.5M4 8H8.5M12 4.5V8.5M10.3 5.5L13.7 7.5M13.7 5.5L10.3 7.5"
)
HOURGLASS = "M2 0H14L2 16H14Z"
BOUNDARY = circle(9.5, 8, 6.5) + "|M0 2V14M0 8H3"
CONTROL = circle(8, 9, 7) + "|M10.5 0L7.5 2L10.5 4.2"
ENTITY = circle(8, 8.5, 7.5) + "|M1 16H15"

# BPMN
ENVELOPE = "M1 3H15V13H1Z|M1 3L8 9L15 3"
DATA_OBJECT = "M0 0H11L16 3.6V16H0Z|M11 0V3.6H16"
DATA_STORE = (
    "M0 2.5A8 2.5 0 0 1 16 2.5V13.5A8 2.5 0 0 1 0 13.5Z"
    "|M0 2.5A8 2.5 0 0 0 16 2.5M0 4.3A8 2.5 0 0 0 16 4.3"
)
GEAR = (
    "M6.8 1H9.2L9.6 3L10.4 3.4L12.1 2.2L13.8 3.9L12.6 5.6L13 6.4L15 6.8V9.2L13 9.6L12.6 10.4"
    "L13.8 12.1L12.1 13.8L10.4 12.6L9.6 13L9.2 15H6.8L6.4 13L5.6 12.6L3.9 13.8L2.2 12.1L3.4 10.4"
    "L3 9.6L1 9.2V6.8L3 6.4L3.4 5.6L2.2 3.9L3.9 2.2L5.6 3.4L6.4 3Z|" + circle(8, 8, 2.3)
)
PENTAGON = "M8 1.5L14.5 6.3L12 14H4L1.5 6.3Z"
PLUS = "M6.7 1H9.3V6.7H15V9.3H9.3V15H6.7V9.3H1V6.7H6.7Z"
TIMES = "M2 3.8L3.8 2L8 6.2L12.2 2L14 3.8L9.8 8L14 12.2L12.2 14L8 9.8L3.8 14L2 12.2L6.2 8Z"
ARROW = "M1 6H9V2.5L15 8L9 13.5V10H1Z"
REWIND = "M1 8L7.5 3V13ZM7.5 8L14 3V13Z"

TASKS = {
    "user": "M2 15V12Q2 8.5 8 8.5Q14 8.5 14 12V15Z"
    + circle(8, 4.5, 3.3)
    + "|M5 12.5V15M11 12.5V15",
    "manual": "M1 7L5 3H9V5.5H15V8H14V10.5H13V13H3L1 11.5Z|M5 5.5H9M9 8H14M9 10.5H13",
    "service": GEAR,
    "script": "M5 1H14C8 6 17 10 11 15H2C8 10 -1 6 5 1Z|M5.5 4.5H10M6 8H10.5M6 11.5H10.5",
    "businessrule": TABLE,
    "receive": ENVELOPE,
    "send": "||M1 3H15L8 8ZM1 5.2L8 10.2L15 5.2V13H1Z",
}
GATEWAYS = {
    "parallel": "||" + PLUS,
    "inclusive": "|" + circle(8, 8, 7) + circle(8, 8, 6.3),
    "complex": "||" + PLUS + TIMES,
    "event": "|" + RING + circle(8, 8, 6.5) + "M8 3.5L12.3 6.7L10.6 11.7H5.4L3.7 6.7Z",
}
EVENTS = {
    "message": ENVELOPE,
    "timer": RING + "|M9.5 3L8 8H12",
    "error": "M1.5 14L5.5 2L10 8.5L14.5 2L10.5 14L6 8Z",
    "escalation": "M8 1L13.5 14L8 9.5L2.5 14Z",
    "cancel": TIMES,
    "compensation": REWIND,
    "conditional": "M3 1H13V15H3Z|M5 4.5H11M5 8H11M5 11.5H11",
    "link": ARROW,
    "signal": "M8 1L15 13H1Z",
    "terminate": DISC,
    "multiple": PENTAGON,
    "parallelmultiple": PLUS,
}
DATA = {"input": ARROW, "output": "||" + ARROW}
#: These stand in a row along the lower side.
MARKERS = {
    "composite": COMPOSITE,
    "subprocess": "|M2 2H14V14H2ZM8 4.5V11.5M4.5 8H11.5",
    "loop": "|M5 12.5A5.3 5.3 0 1 1 10 13M5 9V12.5H1.5",
    "parallel": "|M4.5 3V13M8 3V13M11.5 3V13",
    "sequential": "|M3 4.5H13M3 8H13M3 11.5H13",
    "compensation": REWIND,
    "ad hoc": "|M2 9.5Q5 4 8 8Q11 12 14 6.5",
}

# ArchiMate
ROLE = "M3 4H13A2.5 4 0 0 1 13 12H3A2.5 4 0 0 1 3 4Z|M13 4A2.5 4 0 0 0 13 12"
COLLABORATION = circle(5, 8, 5) + circle(11, 8, 5) + "|" + circle(5, 8, 5)
WIDE_COLLABORATION = circle(5, 8, 5, 8) + circle(11, 8, 5, 8) + "|" + circle(5, 8, 5, 8)
INTERFACE = circle(11.5, 8, 4) + "|M0 8H7.5"
PROCESS = "M0 5.5H10V2.5L16 8L10 13.5V10.5H0Z"
FUNCTION = "M2 5L8 1L14 5V15L8 11L2 15Z"
INTERACTION = "M7 1A7 7 0 0 0 7 15ZM9 1A7 7 0 0 1 9 15Z"
EVENT = "M0 3.5H11.5A4.5 4.5 0 0 1 11.5 12.5H0L3.5 8Z"
SERVICE = "M4 4H12A4 4 0 0 1 12 12H4A4 4 0 0 1 4 4Z"
OBJECT = "M1 3H15V13H1Z|M1 6H15"
CONTRACT = OBJECT + "M1 10H15"
PRODUCT = "M1 3H15V13H1Z|M1 6H8V3"
REPRESENTATION = "M1 3H15V12Q11.5 9.5 8 12Q4.5 14.5 1 12Z|M1 6H15"
DELIVERABLE = "M1 3H15V12Q11.5 9.5 8 12Q4.5 14.5 1 12Z"
NODE = "M1 5L4 2H15V11L12 14H1Z|M1 5H12V14M12 5L15 2"
DEVICE = (
    "M3 2H13Q14.5 2 14.5 3.5V9.5Q14.5 11 13 11H3Q1.5 11 1.5 9.5V3.5Q1.5 2 3 2ZM4 11H12L15 14H1Z"
)
SYSTEM_SOFTWARE = "M4.5 4.2A5.5 5.5 0 1 1 11.8 11.5Z" + circle(7, 9, 5.5)
PATH = "|M4 4L0 8L4 12M12 4L16 8L12 12M3.5 8H6.5M9.5 8H12.5"
NETWORK = "|M5.5 4H13.5L10.5 12H2.5Z|" + "".join(
    circle(x, y, 1.6) for x, y in ((5.5, 4), (13.5, 4), (10.5, 12), (2.5, 12))
)
DISTRIBUTION = "|M4 4L0 8L4 12M12 4L16 8L12 12M1.5 6.5H14.5M1.5 9.5H14.5"
FACILITY = "M1 15V1H4V10L7.7 7.5V10L11.3 7.5V10L15 7.5V15Z"
MATERIAL = "M4.5 2H11.5L15 8L11.5 14H4.5L1 8Z|M6 4.5L4 8M10 4.5L12 8M6 11.5H10"
LOCATION = "M8 15.5L3.7 7.5A4.8 4.8 0 1 1 12.3 7.5Z"
DRIVER = (
    circle(8, 8, 6) + "|M0 8H16M8 0V16M2.4 2.4L13.6 13.6M13.6 2.4L2.4 13.6|" + circle(8, 8, 1.6)
)
ASSESSMENT = circle(10, 6, 4.5) + "|M6.8 9.2L1.5 14.5"
GOAL = circle(8, 8, 7) + "|" + circle(8, 8, 4.5) + "|" + circle(8, 8, 1.8)
OUTCOME = circle(7, 9, 6.5) + "|" + circle(7, 9, 3.7) + "M7 9L15 1M12 1V4H15"
PRINCIPLE = "M3 1.5H13Q15 8 13 14.5H3Q1 8 3 1.5Z|M8 4V9.5M8 11V12.5"
REQUIREMENT = "M4 4H16L12 12H0Z"
CONSTRAINT = REQUIREMENT + "|M7 4L3 12"
CLOUD = "M4 12.5A3.3 3.3 0 0 1 3 6A4 4 0 0 1 10 4A3.3 3.3 0 0 1 14 7.5A2.7 2.7 0 0 1 12 12.5Z"
RESOURCE = "M1 4H14V6.5H15.5V9.5H14V12H1Z|M4 6V10M6.5 6V10M9 6V10"
CAPABILITY = "M1 15V10.5H5.7V5.8H10.3V1H15V15Z|M5.7 15V10.5H15M10.3 15V5.8H15"
VALUE_STREAM = "M0 3.5H11.5L16 8L11.5 12.5H0L4.5 8Z"
COURSE_OF_ACTION = (
    circle(11, 5, 4.5) + "|M0.5 15Q1.5 10 6.5 9.5M4 8L6.5 9.5L5 12|" + circle(11, 5, 1.5)
)
WORK_PACKAGE = "|M10.5 8.5A4.5 4.5 0 1 0 6.5 11.5H15M12.5 9L15 11.5L12.5 14"
PLATEAU = "||M5 3.5H15V4.7H5ZM3 7.4H13V8.6H3ZM1 11.3H11V12.5H1Z"
GAP = circle(8, 8, 5.5) + "|M0 6.5H16M0 9.5H16"
