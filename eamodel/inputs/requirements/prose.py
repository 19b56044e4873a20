"""Requirements in running text: lines that start with an identifier."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from eamodel.inputs.identifiers import IdentifierPattern, family, key
from eamodel.inputs.requirements import content
from eamodel.inputs.requirements.content import Entry, Paragraph

_LIST_NUMBER = re.compile(
    r"\s*(?:[-*] )?(?:\(?(?:\d+(?:\.\d+)*|[a-z])[.)]|\d+(?:\.\d+)*|\[[ xX]\])\s+"
)
_ID_LABEL = re.compile(r"\W*(?:requirement id|requirement|id)[:\s]\s*", re.IGNORECASE)
_SPACED_CODE = re.compile(r"\W*([A-Z]{2,5}) (\d+(?:\.\d+)*)[.:)]?\s+(?:[-–] )?[^\W\da-z]")
_CLOSING_CODE = re.compile(r"[\[(]([^\s\[(]{2,40})[\])]\.?$")
_PAGE_REFERENCE = re.compile(r"(?:(?:\. ?){4}|…{2}|_{4}) ?\d+$")
_TABBED_PAGE = re.compile(r"\t\d+$")
_REMARK = re.compile(
    r"(?:needs|covers|depends|tags|status|priority|rationale|comment|source|owner):", re.IGNORECASE
)
_LEAD_IN = re.compile(r"^(?:[-*•◦▪]\s+|(?:description|text|requirement):\s*)", re.IGNORECASE)
_UNSEEN = {
    "contents": content.CONTENTS,
    "title": content.TITLE,
    "struck": content.STRUCK,
    "hidden": content.HIDDEN,
}
_SHORT_LINE = 20
_TITLE_WORDS = 8
_SENTENCE_ENDS = (".", "!", "?", "。")


class _Line(NamedTuple):
    text: str
    offset: int
    #: The identifier that it starts with, or "", and what follows that.
    id: str
    rest: str


class Prose:
    """Reads the paragraphs of one document, whose habits decide the doubtful lines."""

    def __init__(
        self, paragraphs: Iterable[Paragraph], pattern: IdentifierPattern, others: Iterable[str]
    ) -> None:
        self._pattern = pattern
        paragraphs = list(paragraphs)
        self._lines = {paragraph: list(self._split(paragraph)) for paragraph in paragraphs}
        self._titles = self._typed_titles(paragraphs)
        starts = [line for lines in self._lines.values() for line in lines if line.id]
        ids = [*(line.id for line in starts), *others]
        self._uses = Counter(map(key, ids))
        self._families = Counter(map(family, self._uses))
        self._series = [name for name, size in self._families.most_common(20) if size > 1]
        self._capitalises = sum(line.rest[:1].islower() for line in starts) * 2 < len(starts)
        self._has_contents = any(
            self._uses[key(line.id)] > 1 and _TABBED_PAGE.search(line.rest) for line in starts
        )
        names = "|".join(re.escape(name) for name in (*self._series, *self._spaced()) if name)
        self._near_miss = re.compile(
            rf"\W*(?:{names})(?:[-._ ]{{0,3}}\d|[-._][?X]|[-._]TBD)" if names else "(?!)", re.I
        )

    def _typed_titles(self, paragraphs: Sequence[Paragraph]) -> set[Paragraph]:
        """Headings without a heading's style, where most requirements have such a one."""
        seen = [one for one in paragraphs if one.role in ("body", "item") and self._lines[one]]
        titles = set()
        for paragraph, following in pairwise(seen):
            (line, *more), below = self._lines[paragraph], self._lines[following]
            is_short = not more and 0 < len(line.rest.split()) <= _TITLE_WORDS
            is_explained = not below[0].id and _has_ended(below[-1].text)
            if line.id and is_short and not _has_ended(line.rest) and is_explained:
                titles.add(paragraph)
        starts = sum(bool(self._lines[paragraph][0].id) for paragraph in seen)
        return titles if len(titles) > max(starts / 2, 1) else set()

    def _spaced(self) -> list[str]:
        """The series that are written like "REQ 1", "REQ 2", which the pattern does not fit."""
        lines = (line for lines in self._lines.values() for line in lines if not line.id)
        codes = {found.groups() for line in lines if (found := _SPACED_CODE.match(line.text))}
        sizes = Counter(name for name, _ in codes if self._pattern.leading(f"{name}-1"))
        return [name for name, size in sizes.most_common(20) if size > 1]

    def _ends_in_new_id(self, line: _Line) -> bool:
        """Such as "The shop shall mail. [REQ-4]", where no line starts with REQ-4."""
        found = _CLOSING_CODE.search(line.text.rstrip())
        id_ = self._pattern.leading(found[1]) if found else ""
        return bool(id_) and family(id_) in self._series and key(id_) not in self._uses

    def _split(self, paragraph: Paragraph) -> Iterator[_Line]:
        for offset, text in enumerate(paragraph.text.split("\n")):
            found = self._pattern.split(text)
            if not found and (number := _LIST_NUMBER.match(text)):
                found = self._pattern.split(text[number.end() :])
            if not found and (label := _ID_LABEL.match(text)):
                found = self._pattern.split(text[label.end() :])
                # "Requirement REQ-1 is out of scope" only speaks of one.
                found = None if found and found[1][:1].islower() else found
            if text.strip():
                yield _Line(text, offset, *(found or ("", "")))

    def entries(self, paragraphs: Sequence[Paragraph]) -> Iterator[Entry]:
        """The entries of paragraphs that follow each other."""
        draft: _Draft | None = None
        for paragraph in paragraphs:
            if paragraph.role in (*_UNSEEN, "scan"):
                yield from self._unseen(paragraph)
                continue
            if draft and not draft.takes(paragraph):
                yield from _finish(draft)
                draft = None
            before = ""
            for line in self._lines[paragraph]:
                place = paragraph.place_of(line.offset)
                if line.id and not self._is_wrapped(line, before):
                    yield from _finish(draft)
                    reason = self._reason(line, paragraph)
                    draft = _Draft(line, place, paragraph, reason, paragraph in self._titles)
                elif self._is_odd(line, before, draft):
                    yield from _finish(draft)
                    odd = line._replace(rest=line.text)
                    draft = _Draft(odd, place, paragraph, content.ODD_IDENTIFIER)
                elif draft and not draft.add(line.text, before, paragraph):
                    yield from _finish(draft)
                    draft = None
                before = line.text
        yield from _finish(draft)

    def _is_odd(self, line: _Line, before: str, draft: "_Draft | None") -> bool:
        """Whether a line without a leading identifier may yet be a requirement."""
        if line.id or (_may_wrap(before) and not _CLOSING_CODE.search(before)):
            return False
        is_apart = bool(before) or draft is None or bool(draft.entry.reason)
        return bool(self._near_miss.match(line.text)) or (is_apart and self._ends_in_new_id(line))

    def _unseen(self, paragraph: Paragraph) -> Iterator[Entry]:
        if paragraph.role == "scan":
            yield Entry("", "", paragraph.place, reason=content.SCANNED)
        for line in self._lines[paragraph]:
            if line.id:
                place = paragraph.place_of(line.offset)
                yield Entry(line.id, line.rest, place, reason=_UNSEEN[paragraph.role])

    def _is_wrapped(self, line: _Line, before: str) -> bool:
        """Whether a sentence merely mentions the identifier, and happens to wrap before it."""
        if _has_ended(before) or not line.text.lstrip(" (").startswith(line.id[0]):
            return False
        after = line.text.lstrip(" (")[len(line.id) :]
        if re.match(r"[,;]|\)?\.$|\)[,;]", after):
            return True
        is_known = self._uses[key(line.id)] > 1 or self._is_lone(line)
        goes_on = re.match(r"\)? \w", after) and line.rest[:1].islower() and _may_wrap(before)
        return bool(goes_on and is_known) or self._is_stray(line)

    def _is_lone(self, line: _Line) -> bool:
        return bool(self._series) and self._families[family(line.id)] == 1

    def _is_stray(self, line: _Line) -> bool:
        """Such as "S3 buckets are ..." in a document that otherwise counts REQ-1, REQ-2."""
        return (
            self._pattern.is_default
            and self._is_lone(line)
            and line.id.isalnum()
            and not line.rest[:1].isupper()
            and f"{line.id} {line.rest}" in line.text
        )

    def _reason(self, line: _Line, paragraph: Paragraph) -> str:
        if self._is_stray(line):
            return content.STRAY
        is_mention = line.rest[:1].islower() and f"{line.id} {line.rest}" in line.text
        is_repeated = self._uses[key(line.id)] > 1
        if line.rest.startswith((",", ";")) or (is_mention and is_repeated and self._capitalises):
            return content.REFERENCE
        is_alone = len(self._lines[paragraph]) == 1 and not line.rest
        if is_alone and paragraph.role == "item" and (is_repeated or "~" in line.id):
            return content.REFERENCE
        # A contents list that was not updated also names requirements that are gone.
        if self._has_contents and _TABBED_PAGE.search(line.rest):
            return content.CONTENTS
        return ""


def _has_ended(line: str) -> bool:
    return not line or line.rstrip().endswith((*_SENTENCE_ENDS, ":"))


def _may_wrap(line: str) -> bool:
    return len(line) > _SHORT_LINE and not _has_ended(line)


class _Draft:
    """An entry whose text may go on."""

    def __init__(
        self, line: _Line, place: str, paragraph: Paragraph, reason: str, is_title: bool = False
    ) -> None:
        self.entry = Entry(line.id, "", place, reason=reason)
        self.head = [line.rest] if line.rest else []
        self.body: list[str] = []
        self._paragraph = paragraph
        self._is_title = is_title
        self._is_heading = is_title or paragraph.role == "heading"
        self._has_list = False

    def takes(self, paragraph: Paragraph) -> bool:
        """Whether a later paragraph belongs to it: under its heading, or after its colon."""
        if paragraph.role in ("heading", "break") or self.entry.reason:
            return False
        if self._is_title:  # The next section's heading may lack a style too.
            return paragraph.role == "item" or _has_ended(paragraph.text)
        if not self.head:
            return self._is_heading or not self.body
        if self._is_heading:
            return not self.head[-1].endswith(_SENTENCE_ENDS)
        self._has_list |= self.head[-1].endswith(":")
        return self._has_list and paragraph.role == "item"

    def add(self, text: str, before: str, paragraph: Paragraph) -> bool:
        """Take a further line, unless it is a remark or a heading typed without a blank line."""
        if _REMARK.match(text.strip()):
            return not self.body and (self._is_heading or not self.head)
        is_own = paragraph is self._paragraph
        if is_own and self.head and _is_typed_heading(text, before) and not self._is_heading:
            return False
        is_head = is_own if self._is_heading else bool(self.head)
        (self.head if is_head else self.body).append(_LEAD_IN.sub("", text.strip()))
        return True


def _is_typed_heading(text: str, before: str) -> bool:
    """A few capitalised words, numbered or after a line that is complete."""
    number = _LIST_NUMBER.match(text) if text[:1].isdigit() else None
    words = text[number.end() if number else 0 :].rstrip()
    if len(words) > 2 * _SHORT_LINE or not words[:1].isupper() or words[-1] in ".!?,;":
        return False
    return not before.rstrip().endswith(":") and (bool(number) or not _may_wrap(before))


def _finish(draft: _Draft | None) -> Iterator[Entry]:
    if draft:
        entry, head, body = draft.entry, " ".join(draft.head), " ".join(draft.body)
        entry.title, entry.text = (head, body) if body else ("", head)
        if _PAGE_REFERENCE.search(head.rstrip()):
            entry.reason = content.CONTENTS
        yield entry
