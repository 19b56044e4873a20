"""Settle shapes among their neighbours, and draw each by its notation."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np

from eamodel.drawing.diagram import bodies, captions, glyphs
from eamodel.drawing.diagram.canvas import PEN, WHITE, Canvas
from eamodel.drawing.diagram.captions import Caption
from eamodel.drawing.diagram.lettering import Font
from eamodel.drawing.diagram.notations import CLEAR, Notation, notation_of
from eamodel.model.sketch.data import Box, Point, Shape

EXPOSED_INTERFACES = ("ProvidedInterface", "RequiredInterface")
_ATTACHED = (*EXPOSED_INTERFACES, "Port", "ActionPin", "ObjectNode", "ExpansionNode")
_ICON = 15
#: A box only grows for lists that are this many times too large for it.
_TOO_LARGE = 1.15


class Plan:
    """The boxes of a diagram, for questions about what lies where."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._shapes = shapes
        corners = [(s.box.x, s.box.y, s.box.right, s.box.bottom) for s in shapes]
        self._x, self._y, self._right, self._bottom = np.array(corners, float).reshape(-1, 4).T

    def meeting(self, box: Box) -> list[Shape]:
        """The shapes that overlap a box, from back to front."""
        across = (self._x < box.right) & (box.x < self._right)
        found = np.flatnonzero(across & (self._y < box.bottom) & (box.y < self._bottom))
        return [self._shapes[position] for position in found]

    def colour_at(self, point: Point) -> str:
        """The colour behind a label."""
        for shape in reversed(self.meeting(Box(*point, 0, 0))):
            notation = notation_of(shape)
            is_open = notation.text in (captions.silent, captions.outside)
            if not is_open and (fill := shape.look.fill or notation.fill) != CLEAR:
                return fill
        return WHITE


def settle(shapes: Sequence[Shape]) -> list[Shape]:
    """Give shapes what follows from their notation and their neighbours.

    That is their keyword and a readable ink, the side that a port faces, whether a shape
    contains others, and a larger box where its lists have outgrown the stored one.
    """
    plan, boxes = Plan(shapes), {shape.element_id: shape.box for shape in shapes}
    settled = []
    for shape in shapes:
        notation = notation_of(shape)
        others = [other for other in plan.meeting(shape.box) if other is not shape]
        if notation.keyword and not shape.keywords:
            shape = replace(shape, keywords=(notation.keyword,))
        if (
            not shape.look.ink
            and _is_dark(shape.look.fill)
            and notation.text is not captions.outside
        ):
            shape = replace(shape, look=shape.look._replace(ink=WHITE))
        if shape.form in _ATTACHED:
            shape = replace(shape, variant=_facing(shape, boxes.get(shape.owner_id or 0)))
        elif any(shape.box.encloses(other.box) and other.form not in _ATTACHED for other in others):
            shape = replace(shape, markers=(*shape.markers, "container"))
        elif shape.compartments:
            shape = _grown(shape, notation, plan, len(others))
        settled.append(shape)
    return settled


def _is_dark(colour: str) -> bool:
    red, green, blue = bytes.fromhex((colour or WHITE)[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue < 90


def _facing(shape: Shape, owner: Box | None) -> str:
    """The side of its owner that a port or an exposed interface is on."""
    box = shape.box
    centre, owner = box.centre, owner or box
    distances = {}
    if box.width >= box.height:
        distances |= {"right": abs(centre.x - owner.right), "left": abs(centre.x - owner.x)}
    if box.height >= box.width:
        distances |= {"below": abs(centre.y - owner.bottom), "above": abs(centre.y - owner.y)}
    return min(distances, key=distances.__getitem__)


def _grown(shape: Shape, notation: Notation, plan: Plan, overlapping: int) -> Shape:
    """EA enlarges a box to its contents as it draws. So do we, where that covers nothing new."""
    box = shape.box
    if notation.outline != "box" or notation.text is captions.outside:
        return shape
    width, height = captions.wanted_size(_caption(shape, notation, box))
    if width > box.width * _TOO_LARGE:
        box = box._replace(width=round(width))
    if height > box.height * _TOO_LARGE:
        box = box._replace(height=round(height))
    fits = box != shape.box and len(plan.meeting(box)) <= overlapping + 1
    return replace(shape, box=box) if fits else shape


def _caption(shape: Shape, notation: Notation, room: Box) -> Caption:
    font = Font(bold=notation.is_bold, italic=shape.is_abstract, underlined=notation.is_underlined)
    return Caption(shape, room, font.styled(shape.look), bool(notation.icon))


def target_of(shape: Shape) -> Box:
    """The box that lines end on."""
    if shape.form in EXPOSED_INTERFACES:
        return bodies.ball_of(shape)
    if shape.form == "ProxyConnector":
        return Box(*shape.box.centre, 0, 0)
    return shape.box


def shape_group(canvas: Canvas, shape: Shape) -> AbstractContextManager[None]:
    """The group that names a shape's element, and has its colours."""
    return canvas.group(
        shape.name,
        data_element_id=str(shape.element_id),
        fill=shape.look.fill or notation_of(shape).fill,
        stroke=shape.look.line or PEN,
        stroke_width=shape.look.line_width or None,
    )


def draw_shape(canvas: Canvas, shape: Shape) -> None:
    """Draw a shape, inside its group."""
    notation, box = notation_of(shape), shape.box
    room = notation.body(canvas, shape)
    caption = _caption(shape, notation, room)
    if notation.icon:
        corner = Box(room.right - _ICON - 4, room.y + 4, _ICON, _ICON)
        canvas.glyph(notation.icon, corner, shape.look.line or PEN, stroke_width=1)
    if notation.text is not captions.outside or shape.form == "BPMN DataObject":
        _draw_markers(canvas, shape, room if notation.outline == "ellipse" else box)
    notation.text(canvas, caption)
    if shape.bands:
        captions.bands(canvas, caption)
    if shape.origin and notation.text is not captions.outside:
        font, text = Font(italic=True), f"(from {shape.origin})"
        canvas.text(
            text, Box.around(Point(box.centre.x, box.bottom + 10), font.width(text), 13), font
        )


def _draw_markers(canvas: Canvas, shape: Shape, box: Box) -> None:
    marks = [glyphs.MARKERS[marker] for marker in shape.markers if marker in glyphs.MARKERS]
    width = len(marks) * _ICON
    in_corner = marks == [glyphs.COMPOSITE] and box == shape.box
    left = box.right - width - 7 if in_corner else box.centre.x - width / 2
    for position, glyph in enumerate(marks):
        place = Box(left + position * _ICON, box.bottom - _ICON + in_corner, _ICON, _ICON)
        canvas.glyph(glyph, place, stroke_width=1)
