"""Keep passwords out of messages, also where a URL or connection string is mistyped."""

import re
from collections.abc import Iterable

HIDDEN = "***"

_NAMED = re.compile(r"(?:password|passwd|pwd|connect|connectex)\s*=|EAConnectString", re.IGNORECASE)
_URL_START = re.compile(r"(?:jdbc:)?(?:postgres|mysql|mariadb|mssql|sqlserver|oracle)[\w+]*:", re.I)
_LOGIN = re.compile(r"@|/[\w.-]+:[^:\\/]")
_FILE = re.compile(r"(?:[a-z]:)?[^:]*\.(?:qeax?|eapx?|feap)", re.IGNORECASE)


def may_hold_password(text: str) -> bool:
    """Whether text that was given as a source is better not repeated."""
    if _NAMED.search(text) or _URL_START.match(text):
        return True
    return _LOGIN.search(text) is not None and not _FILE.fullmatch(text)


def without(passwords: Iterable[str], text: str) -> str:
    """Text with the given passwords hidden."""
    for password in sorted(filter(None, passwords), key=len, reverse=True):
        text = text.replace(password, HIDDEN)
    return text
