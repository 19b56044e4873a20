"""What every format is read into, and what is then found in it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from eamodel.inputs.tables import Table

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
