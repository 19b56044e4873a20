"""What formats with pages share: the widths of columns, and which pieces need a wide page."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from eamodel.reports.images import Bitmap, bitmap
from eamodel.reports.pieces import Grid, Heading, Illustration, Paragraph, Piece

CELL_PADDING = 4.0

Tile = TypeVar("Tile")

# Mean widths in ems. A single word can be all capitals, which running text is not.
_CHARACTER, _WORD_CHARACTER = 0.56, 0.68
_UNBROKEN_WORD, _LONG_LINE = 24, 70
_MAX_TURNED = 44
_SMALLEST_SCALE = 0.55


class Drawn(NamedTuple):
    """A picture that is ready to place."""

    image: Bitmap
    title: str
    caption: str


class Stretch(NamedTuple):
    """Pieces that follow each other on pages of one orientation."""

    is_wide: bool
    pieces: list[Piece | Drawn]


def _needs(grid: Grid, size: float) -> Iterator[tuple[float, float]]:
    """For each column, the width at which no word breaks, and that at which few lines do."""
    for number, cells in enumerate(zip(*grid.rows, *filter(None, [grid.header]), strict=True)):
        texts = set(cells[:-1] if grid.is_matrix and number else cells)
        word = max((len(word) for text in texts for word in text.split()), default=1)
        line = max((len(line) for text in texts for line in text.splitlines()), default=1)
        least = max(min(word, _UNBROKEN_WORD), 2) * _WORD_CHARACTER * size
        if line > _LONG_LINE / 2:
            least = max(least, 9 * size)
        ample = max(least, min(line, _LONG_LINE) * _CHARACTER * size)
        yield least + 2 * CELL_PADDING, ample + 2 * CELL_PADDING


def column_widths(grid: Grid, available: float, size: float) -> list[float]:
    """Widths in points that never exceed the page. A table of few words stays narrow."""
    least, ample = zip(*_needs(grid, size), strict=True)
    if sum(least) >= available:
        return [width * available / sum(least) for width in least]
    if sum(ample) <= available:
        stretch = 1 if grid.is_matrix or not grid.header else min(1.5, available / sum(ample))
        return [width * stretch for width in ample]
    share = (available - sum(least)) / (sum(ample) - sum(least))
    return [low + (high - low) * share for low, high in zip(least, ample, strict=True)]


def turned_label(label: str) -> str:
    """A matrix's column heading on one line. It keeps its end, where like names differ."""
    line = " ".join(label.split())
    kept = _MAX_TURNED // 2
    return line if len(line) <= _MAX_TURNED else f"{line[:kept]}…{line[1 - kept :]}"


def turned_height(grid: Grid, size: float) -> float:
    """The height of a matrix's header."""
    longest = max((len(turned_label(label)) for label in grid.header[1:]), default=1)
    return (longest + 2) * _CHARACTER * size + 2 * CELL_PADDING


def stretches(pieces: Iterable[Piece], width: float, height: float, size: float) -> list[Stretch]:
    """Draw the pictures, and turn the page for what would be cramped on an upright one.

    A wide piece takes the headings and the note before it along, and a note after it.
    """
    found = [Stretch(False, [])]
    waiting: list[Piece] = []
    for piece in pieces:
        is_note = isinstance(piece, Paragraph) and piece.style == "note"
        if _introduces(piece) or (is_note and waiting):
            waiting.append(piece)
            continue
        placed: Piece | Drawn = piece
        if isinstance(piece, Illustration):
            placed = Drawn(bitmap(piece.picture), piece.picture.title, piece.caption)
        is_wide = found[-1].is_wide if is_note else _is_cramped(placed, width, height, size)
        if is_wide != found[-1].is_wide:
            found.append(Stretch(is_wide, []))
        found[-1].pieces.extend([*waiting, placed])
        waiting = []
    found[-1].pieces.extend(waiting)
    return found


def _introduces(piece: Piece) -> bool:
    return isinstance(piece, Heading) or (isinstance(piece, Paragraph) and piece.style == "label")


def _is_cramped(piece: Piece | Drawn, width: float, height: float, size: float) -> bool:
    if width >= height:
        return False
    if isinstance(piece, Drawn):
        upright, turned = piece.image.scale_for(width, height), piece.image.scale_for(height, width)
        return upright < _SMALLEST_SCALE and turned > 1.25 * upright
    return isinstance(piece, Grid) and sum(least for least, _ in _needs(piece, size)) > 1.15 * width


def in_rows(tiles: Sequence[Tile], most: int) -> list[Sequence[Tile]]:
    """Tiles in as few rows as will do, of nearly equal length."""
    across = math.ceil(len(tiles) / math.ceil(len(tiles) / most))
    return [tiles[start : start + across] for start in range(0, len(tiles), across)]
