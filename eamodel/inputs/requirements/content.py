"""What every format is read into, and what is then found in it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from eamodel.inputs.tables import Row, Table

#: An "item" belongs to a list. A "break" ends a slide or a shape. A "scan" is a page's picture.
Role = Literal["body", "item", "heading", "title", "contents", "struck", "hidden", "break", "scan"]


class Paragraph(NamedTuple):
    """Text that belongs together. `places` has that of each line, where they differ."""

    text: str
    place: str = ""
    role: Role = "body"
    places: tuple[str, ...] = ()

    def place_of(self, offset: int) -> str:
        """Where one of its lines stands."""
        return self.places[offset] if offset < len(self.places) else self.place


Block = Paragraph | Table
BREAK = Paragraph("", role="break")


def without_struck(runs: Sequence[tuple[str, bool]], template: Paragraph) -> Iterator[Paragraph]:
    """A paragraph of the runs that are not struck out, and one for each line that wholly is."""
    whole = "".join(text for text, _ in runs)
    if not any(is_struck for _, is_struck in runs):
        yield from [template._replace(text=whole.strip())] if whole.strip() else ()
        return
    kept = "".join("\n" * text.count("\n") if is_struck else text for text, is_struck in runs)
    if kept.strip():
        yield template._replace(text=kept.rstrip())
    for offset, (line, left) in enumerate(zip(whole.split("\n"), kept.split("\n"), strict=True)):
        if line.strip() and not left.strip():
            yield Paragraph(line.strip(), template.place_of(offset), "struck")


def table_row(place: str, cells: Sequence[Sequence[Paragraph]], merged: Iterable[int]) -> Row:
    """A row of cells that hold paragraphs. A cell with nothing else keeps its struck-out text."""
    seen = [[part for part in parts if part.role != "struck"] for parts in cells]
    texts = [
        "\n".join(part.text for part in kept or parts).strip()
        for kept, parts in zip(seen, cells, strict=True)
    ]
    struck = (column for column, text in enumerate(texts) if text and not seen[column])
    return Row(place, texts, frozenset(struck), frozenset(merged))


@dataclass
class Entry:
    """A requirement or, if it has a `reason`, something that was skipped."""

    id: str
    text: str
    place: str
    title: str = ""
    reason: str = ""
    #: It stands under a header that says it is a requirement.
    is_declared: bool = False
    #: It has only a row number, which the rows of any table may have.
    is_numbered: bool = False


NO_IDENTIFIER = "no identifier"
ODD_IDENTIFIER = "does not fit the pattern"
NO_TEXT = "no text"
STRAY = "unlike the other identifiers"
HIDDEN = "hidden"
SCANNED = "a picture without text"
STRUCK = "struck out"
CONTENTS = "table of contents"
TITLE = "title or heading"
REFERENCE = "cross-reference"
COPY = "said again elsewhere"

#: The reasons for which a skipped row may yet be a requirement.
DOUBTS = (NO_IDENTIFIER, ODD_IDENTIFIER, NO_TEXT, STRAY, HIDDEN, SCANNED)
