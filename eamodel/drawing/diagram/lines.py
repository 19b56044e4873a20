"""Draw the lines between shapes, and their labels."""

import itertools
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager

from eamodel.drawing.diagram import routes, strokes
from eamodel.drawing.diagram.canvas import DASHED, PEN, WHITE, Canvas
from eamodel.drawing.diagram.captions import Row, label_rows, size_of
from eamodel.drawing.diagram.lettering import Font
from eamodel.drawing.diagram.notations import notation_of
from eamodel.drawing.diagram.routes import Target, between, direction
from eamodel.drawing.diagram.shapes import Plan, target_of
from eamodel.model.sketch.data import Box, End, Label, Line, Point, Shape, Slot

_WIDEST_LABEL = 170
#: A line of these forms says nothing more when one of its ends is drawn inside the other.
_SHOWN_BY_NESTING = (
    *("nesting", "ArchiMate composition", "ArchiMate aggregation"),
    *("ArchiMate assignment", "ArchiMate realization"),
)


def line_group(canvas: Canvas, line: Line) -> AbstractContextManager[None]:
    """The group that names a line's connector, and has its pen."""
    return canvas.group(
        data_connector_id=str(line.connector_id),
        stroke=line.look.line or PEN,
        stroke_width=line.look.line_width or None,
    )


def rows_of(label: Label, widest: float = _WIDEST_LABEL) -> list[Row]:
    """The rows of a label."""
    return label_rows(label.text, Font().styled(label.placing.look), label.placing, widest)


def _target(shapes: Sequence[Shape], end: End) -> Target:
    shape = shapes[end.shape]
    box = target_of(shape)
    return Target(box, notation_of(shape).outline, end.offset if box == shape.box else Point(0, 0))


def draw_lines(
    canvas: Canvas, shapes: Sequence[Shape], lines: Iterable[Line], has_crows_feet: bool = False
) -> None:
    """Draw lines and then their labels, so that no line runs through a label's background."""
    drawn: dict[int, tuple[Line, list[Point]]] = {}
    for line in lines:
        source, target = _target(shapes, line.source), _target(shapes, line.target)
        is_nested = source.box != target.box and (
            source.box.encloses(target.box) or target.box.encloses(source.box)
        )
        if line.form == "numbered message":
            _draw_numbered_message(canvas, line, source.box.centre, target.box.centre)
        elif not (is_nested and line.form in _SHOWN_BY_NESTING):
            points = routes.route(line, source, target)
            if not line.bends:
                points = routes.without_straight_corners(points)
            drawn[line.connector_id] = line, points
            with line_group(canvas, line):
                strokes.draw_stroke(canvas, line, points, has_crows_feet)
                if line.form == "assembly":
                    _draw_ball_and_socket(canvas, *routes.middle_segment(points))
    for shape in shapes:
        for id_ in filter(drawn.__contains__, shape.annotates):
            middle = between(*routes.middle_segment(drawn[id_][1]))
            start = Target(shape.box, "box", Point(0, 0)).exit(shape.box.centre, middle)
            canvas.line(start, middle, stroke=PEN, stroke_dasharray=DASHED)
    plan = Plan(shapes)
    for line, points in drawn.values():
        for slot, label in line.labels.items():
            if not (has_crows_feet and slot.endswith("multiplicity")):
                _draw_label(canvas, plan, slot, label, points)


def _draw_ball_and_socket(canvas: Canvas, start: Point, end: Point) -> None:
    middle = between(start, end)
    canvas.ellipse(Box.around(middle, 18, 18), fill=WHITE, stroke="none")
    canvas.ellipse(Box.around(middle, 12, 12), fill=WHITE)
    onward = direction(start, end)
    canvas.socket(middle, 9, onward)
    canvas.line(*(Point(middle.x + onward.x * d, middle.y + onward.y * d) for d in (6, 9)))


def _default_centre(slot: Slot, points: Sequence[Point], width: float, height: float) -> Point:
    """Where EA puts a label that has not been dragged."""
    if slot in ("name", "keywords"):
        x, y = between(*routes.middle_segment(points))
        return Point(x, y - 7.5 + (height - 13) / 2 * 0 if slot == "name" else y + height / 2 + 2)
    tip, behind = (points[0], points[1]) if slot.startswith("source") else (points[-1], points[-2])
    dx, dy = direction(tip, behind)
    side = -1 if slot.endswith("role") else 1
    if abs(dx) >= abs(dy):
        return Point(
            tip.x + (width / 2 + 3) * (1 if dx > 0 else -1), tip.y + side * (height / 2 + 4)
        )
    return Point(tip.x + side * (width / 2 + 7), tip.y + (height / 2 + 4) * (1 if dy > 0 else -1))


def _draw_label(
    canvas: Canvas, plan: Plan, slot: Slot, label: Label, points: Sequence[Point]
) -> None:
    rows, placing = rows_of(label), label.placing
    width, height = size_of(rows)
    x, y = _default_centre(slot, points, max(placing.width - 3, width), height)
    centre = Point(x + placing.offset.x, y + placing.offset.y)
    box = Box.around(centre, width, height)
    if any(_crosses(box, *segment) for segment in itertools.pairwise(points)):
        canvas.rectangle(box, fill=plan.colour_at(centre), fill_opacity=0.9)
    canvas.rows(rows, box)
    if placing.reads and slot == "name":
        dx, dy = direction(*routes.middle_segment(points)[:: placing.reads])
        if abs(dx) >= abs(dy):
            tip = Point(box.right + 12, centre.y) if dx > 0 else Point(box.x - 12, centre.y)
        else:
            tip = Point(centre.x, box.bottom + 10 if dy > 0 else box.y - 10)
        strokes.draw_head(canvas, "||M8 -3.5L0 0L8 3.5Z", tip, centre, PEN)


def _crosses(box: Box, start: Point, end: Point) -> bool:
    """Whether a segment runs through a box."""
    span = Box(min(start.x, end.x), min(start.y, end.y), abs(end.x - start.x), abs(end.y - start.y))
    sides = {
        (end.x - start.x) * (y - start.y) > (end.y - start.y) * (x - start.x)
        for x in (box.x, box.right)
        for y in (box.y, box.bottom)
    }
    return box.overlaps(span) and len(sides) > 1


def _draw_numbered_message(canvas: Canvas, line: Line, sender: Point, receiver: Point) -> None:
    """A message of a communication diagram is a label and a short arrow beside its link."""
    label = line.labels.get("name")
    rows = rows_of(label, 2 * _WIDEST_LABEL) if label else []
    width, height = size_of(rows)
    (x, y), (dx, dy) = between(sender, receiver), direction(sender, receiver)
    shift = line.source.offset if line.source.offset != (0, 0) else Point(0, -14)
    moved = label.placing.offset if label else Point(0, 0)
    box = Box.around(Point(x + shift.x + moved.x, y + shift.y + moved.y), width, height)
    middle = Point(box.right + 18 if dx >= 0 else box.x - 18, box.centre.y)
    tail, tip = (Point(middle.x + dx * length, middle.y + dy * length) for length in (-12, 12))
    with line_group(canvas, line):
        canvas.rows(rows, box)
        canvas.line(tail, tip)
        strokes.draw_head(canvas, strokes.FILLED, tip, tail, line.look.line or PEN)
