"""Whether an element says what the document says.

A number or a "not" changes a requirement and hardly changes any measure of similarity. So two
statements must have the same words in the same order, and only a short name may be looser.
"""

import re
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from eamodel.analysis.folding import fold

_WORD = re.compile(r"(?<!\w)-?\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)*|[^\W\d_]+|[<>=≤≥≠±%€$£]|(?<=\w)[+#]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_THOUSANDS = re.compile(r"(?<=\d)[, ](?=\d{3}(?!\d))")
_ARTICLES = frozenset({"a", "an", "the"})
_SYNONYMS = {"must": "shall"}
_MODALS = frozenset({"shall", "should", "can", "may", "will", "musi", "muss", "moet", "doit"})
_NEGATIONS = frozenset({"not", "no", "never", "nie", "nicht", "kein", "keine", "niet", "pas"})
_LINKS = frozenset({"of", "by", "for", "to", "in", "on", "with", "and", "be", "via", "per", "at"})
_TITLE_WORDS = 7
_COMPARED_WORDS = 400

Words = tuple[str, ...]


class Wording(NamedTuple):
    """A short name, which may be blank, and a longer text."""

    title: str
    text: str


def difference(document: Wording, model: Wording) -> str:
    """How the model's wording departs from the document's, or "" if it does not."""
    title, text = _words(document.title), _words(document.text)
    name, notes = _words(model.title), _words(model.text)
    if not text or not (name or notes) or text == name or title + text in (name, name + notes):
        return ""
    if text == name + notes or _holds(model.text, text):
        return ""
    is_named = bool(name) and (name == title or _is_title_of(name, model.title, title + text))
    # Notes that share little with the text comment on it, unless both sides have both parts.
    if is_named and (not notes or (not title and _overlap(notes, text) < 1 / 3)):
        return ""
    if not name and _is_title_of(notes, model.text, title + text):
        return ""
    closest = max(model, key=lambda one: (_overlap(_words(one), text), len(one)))
    return _changes(document.text, model.text if title and notes else closest)


def _words(text: str) -> Words:
    plain = _THOUSANDS.sub("", fold(text)).replace("cannot", "can not").replace("n't", " not")
    return tuple(
        _SYNONYMS.get(word, word) for word in _WORD.findall(plain) if word not in _ARTICLES
    )


def _holds(notes: str, text: Words) -> bool:
    """Whether some whole sentences of the notes, in a row, are the text. The rest may explain."""
    said = [_words(sentence) for sentence in _SENTENCE_END.split(notes)]
    flat = "".join(f"{' '.join(words)} " for words in said if words)
    bounds = {0, *accumulate(len(" ".join(words)) + 1 for words in said if words)}
    wanted = f"{' '.join(text)} "
    return any(at + len(wanted) in bounds and flat.startswith(wanted, at) for at in bounds)


def _is_title_of(name: Words, written: str, text: Words) -> bool:
    """Whether a name is no sentence, and each of its words is in the text in some form."""
    if len(name) > _TITLE_WORDS or _MODALS.intersection(name) or written.endswith("."):
        return False
    if _NEGATIONS.isdisjoint(name) != _NEGATIONS.isdisjoint(text):
        return False
    return all(any(_are_akin(word, other) for other in text) for word in set(name) - _LINKS)


def _are_akin(one: str, other: str) -> bool:
    """Such as pay and payment, or płatność and płatności."""
    shorter = min(len(one), len(other))
    stem = max(3, min(shorter, 4), shorter - 3)
    return one == other or (one.isalpha() and one[:stem] == other[:stem])


def _overlap(one: Words, other: Words) -> float:
    first, second = set(one) - _LINKS, set(other) - _LINKS
    return len(first & second) / max(min(len(first), len(second)), 1)


def _changes(document: str, model: str) -> str:
    """The words that differ, as the authors wrote them: 'document "14", model "30"'."""
    ours, theirs = document.split(), model.split()
    matcher = SequenceMatcher(
        a=[_words(word) for word in ours[:_COMPARED_WORDS]],
        b=[_words(word) for word in theirs[:_COMPARED_WORDS]],
        autojunk=False,
    )
    changes = [
        (" ".join(ours[a:b]), " ".join(theirs[c:d]))
        for kind, a, b, c, d in matcher.get_opcodes()
        if kind != "equal"
    ]
    changes = [(old, new) for old, new in changes if _words(old) != _words(new)]
    if not changes or len(changes) > 3 or matcher.ratio() < 0.5:
        return f'the model says "{" ".join(theirs)}"'
    return "; ".join(
        f'document "{old}", model "{new}"'
        if old and new
        else f'only the {"document" if old else "model"} has "{old or new}"'
        for old, new in changes
    )
