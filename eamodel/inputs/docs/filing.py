"""Where a file stands in the catalogue: its area, language, categories and docs:// URI."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from eamodel.inputs.docs.layout import Section, usual_kind

_ADR_NUMBER = re.compile(r"(?!\d{4}-\d\d-\d\d)(?:adr[-_ ]?)?(\d{1,6})(?!\d)", re.IGNORECASE)
_LEVEL_WORDS = {"c1": "c1|context", "c2": "c2|containers?", "c3": "c3|components?"}


class Filing(NamedTuple):
    """The columns of the catalogue that follow from a file's place."""

    uri: str
    kind: str
    project: str
    area: str
    lang: str
    category: tuple[str, ...]
    number: int | None


def uri_of(*parts: str) -> str:
    """The docs:// URI for some names."""
    return "docs://" + "/".join(quote(part, safe="", errors="replace") for part in parts if part)


def file_under(file: Path, sections: list[Section]) -> Filing:
    """File a document under the first of the sections that claim it. C4 levels may share one."""
    section = sections[0]
    kind, project = section.kind, section.project
    *folders, name = file.relative_to(section.folder).parts
    area, lang, number, category = "architecture", "", None, [kind]
    if kind == "agreement":
        if len(folders) < len(("area", "lang", "category")) and not usual_kind(section.folder.name):
            folders.insert(0, section.folder.name)
        area, lang, *_ = *folders, "", ""
        start, category = ["agreements"], ["agreements", *folders[2:]]
    elif kind == "adr":
        start = [area, project, kind]
        if found := _ADR_NUMBER.match(name):
            number, category = int(found[1]), [kind, f"ADR-{found[1]}"]
    elif kind == "erd":
        start = [area, kind, project]
    elif kind == "c4":
        start, category = [area, project], _levels(file, sections)
    else:
        start, area = [kind, project], kind
    return Filing(
        uri_of(*start, *folders, name), kind, project, area, lang, tuple(category), number
    )


def _levels(file: Path, sections: list[Section]) -> list[str]:
    """The level that a diagram's name gives, among those of its folder, or else all of those."""
    levels = sorted({section.level for section in sections if section.level})
    possible = _LEVEL_WORDS if sections[0].is_guess and levels == ["c4"] else levels
    words = re.split(r"[\W_]+", file.stem.lower())
    named = [
        level
        for level, pattern in _LEVEL_WORDS.items()
        if level in possible and any(re.fullmatch(pattern, word) for word in words)
    ]
    return named[:1] or levels
