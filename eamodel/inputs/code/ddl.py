"""Find tables and their columns in SQL scripts.

Only names are needed, so this reads words and brackets. A full parser would have to be told the
dialect, and would give up on a statement with one clause that it does not know.
"""

import re
from collections.abc import Iterator

from eamodel.inputs.code.content import TABLE, Declaration

_QUOTED = r""""[^"\n]*"|`[^`\n]*`|\[[^\[\]\n]+\]"""
_NOISE = re.compile(rf"({_QUOTED})|--[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|'[^']*'")
_ESCAPED_QUOTE = re.compile(r"(?<=\w)\\'(?=[\w ])")
_MARKS = "\u0300-\u036f\u0900-\u0e7f"  # Accents and vowel signs, which \w leaves out.
_NAME = rf"(?:{_QUOTED}|[\w$#{{}}{_MARKS}]+)"
_STATEMENT = re.compile(
    r"\b(CREATE|ALTER|DROP)\s+(?:OR\s+REPLACE\s+|UNLOGGED\s+|EXTERNAL\s+)?TABLE\s+"
    rf"(?:IF\s+(?:NOT\s+)?EXISTS\s+)?(?:ONLY\s+)?(?:{_NAME}\s*\.\s*)*({_NAME})",
    re.IGNORECASE,
)
_TOKEN = re.compile(rf"{_NAME}|[(),;]")
_UNDOING_FILE = re.compile(r"(?:^|[/._-])(?:down|rollback|undo)\.sql$|(?:^|/)U\d[^/]*__", re.I)
_UNDOING_PART = re.compile(r"^--\s*(?:\+goose\s+down|\+migrate\s+down|migrate:down)", re.I | re.M)
_MIGRATION = re.compile(r"(?:^|/)[Vv]?\d")
_CONSTRAINTS = frozenset({"CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "LIKE", "DEFAULT"})
_INDEXES = frozenset({"KEY", "INDEX", "FULLTEXT", "SPATIAL", "EXCLUDE", "PERIOD", "PARTITION"})
_ACTIONS = frozenset({"ADD", "DROP", "RENAME", "CHANGE", "ALTER", "MODIFY"})
_FILLERS = frozenset({"COLUMN", "IF", "NOT", "EXISTS", "WITH", "NOCHECK"})
_NEXT_STATEMENT = frozenset({";", "GO", "CREATE", "INSERT", "SELECT"})


class Schema:
    """The tables that some scripts leave behind when they run in order."""

    def __init__(self) -> None:
        self._tables: dict[str, list[Declaration]] = {}

    @property
    def tables(self) -> list[Declaration]:
        """Every table. One that several scripts create is there several times."""
        return [table for namesakes in self._tables.values() for table in namesakes]

    def run(self, file: str, script: str) -> None:
        """Follow a script's CREATE, ALTER and DROP TABLE, but not those that undo a migration."""
        if _UNDOING_FILE.search(file):
            return
        script = _ESCAPED_QUOTE.sub("", _UNDOING_PART.split(script, maxsplit=1)[0])
        script = _NOISE.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), script)
        statements = list(_STATEMENT.finditer(script))
        ends = [*(statement.start() for statement in statements[1:]), len(script)]
        line, counted_to = 1, 0
        for statement, end in zip(statements, ends, strict=False):
            line += script.count("\n", counted_to, statement.start())
            counted_to = statement.start()
            verb, name = statement[1].upper(), _unquoted(statement[2])
            tokens = (token[0] for token in _TOKEN.finditer(script, statement.end(), end))
            namesakes = self._tables.setdefault(name.casefold(), [])
            if verb == "CREATE" and not name.startswith("#"):
                clauses = _clauses(tokens) if next(tokens, "") == "(" else []
                columns = dict.fromkeys(filter(None, map(_column, clauses)), False)
                namesakes.append(Declaration(name, TABLE, file, line, columns))
            elif verb == "ALTER" and namesakes:
                self._alter(namesakes[-1], _clauses(tokens))
            elif verb == "DROP" and namesakes and _may_drop(file, namesakes[-1]):
                namesakes.pop()

    def _alter(self, table: Declaration, clauses: list[list[str]]) -> None:
        action = ""
        for clause in clauses:
            words = [word for word in clause if word.upper() not in _FILLERS]
            if words[:1] and words[0].upper() == "CHECK":
                words = words[1:]
            if words[:1] and words[0].upper() in _ACTIONS:
                action, words = words[0].upper(), words[1:]
            names = [_unquoted(word) for word in words if word.upper() not in ("TO", "AS")]
            parts = _clauses(iter(words[1:])) if words[:1] == ["("] else [words]
            columns = list(filter(None, map(_column, parts)))
            if action == "ADD":
                table.fields.update(dict.fromkeys(columns, False))
            elif action == "RENAME" and len(names) == 1:
                self._tables[table.name.casefold()].pop()
                table.name = names[0]
                self._tables.setdefault(table.name.casefold(), []).append(table)
            elif action in ("DROP", "RENAME", "CHANGE"):
                gone = {column.casefold() for column in columns}
                kept = {name: False for name in table.fields if name.casefold() not in gone}
                is_renamed = action != "DROP" and len(kept) < len(table.fields)
                table.fields = kept | dict.fromkeys(names[1:2] * is_renamed, False)


def _may_drop(file: str, table: Declaration) -> bool:
    """A script that only tears the database down says nothing about its design."""
    return table.file == file or bool(_MIGRATION.search(file))


def _clauses(tokens: Iterator[str]) -> list[list[str]]:
    """The words between commas, up to the end of the bracket or statement that they are in."""
    clauses: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if depth < 0 or (depth == 0 and token.upper() in _NEXT_STATEMENT):
            break
        if token == "," and depth == 0:
            clauses.append([])
        else:
            clauses[-1].append(token)
    return clauses


def _column(words: list[str]) -> str:
    """The column that a clause is about, or "" for a constraint or an index."""
    if not words or (first := words[0].upper()) in _CONSTRAINTS:
        return ""
    if first in _INDEXES and "(" in words[:5]:
        # "KEY by_name (name)" is an index, and "key VARCHAR(20)" a column.
        inside = "".join(words[words.index("(") + 1 :][:1]).upper()
        if not (inside.isdigit() or inside == "MAX"):
            return ""
    return _unquoted(words[0])


def _unquoted(name: str) -> str:
    return name.strip('"`[]')
