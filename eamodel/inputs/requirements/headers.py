"""What the columns of a requirements table are called, in the languages that EA is common in."""

import re
from collections.abc import Sequence

from eamodel.inputs.tables import header_key


def _ranks(*groups: str) -> dict[str, int]:
    return {header_key(word): rank for rank, words in enumerate(groups) for word in words.split()}


_REQUIREMENT = (
    "requirement requirements req anforderung anforderungen exigence exigences requisito "
    "requisitos eis vereiste wymaganie wymagania požadavek požiadavka krav требование"
)
_IDENTIFIER = "id identifier identyfikator identifikátor identifiant identificador kennung"
_CODE = "key code kod código codice ref reference référence uid issuekey код"
_NUMBER = "no nr n° # num number nummer numer numéro číslo lp номер №"
_DESCRIPTION = (
    "text description statement beschreibung opis treść popis omschrijving beschrijving tekst "
    "descripción descrição descrizione texte texto testo beskrivning beskrivelse описание текст"
)
_NAME = (
    "title name summary titel nazwa tytuł název názov naam nom titre nombre título nome название"
)


def _qualified(words: str) -> str:
    """Such as "Requirement ID", "Anforderungs-ID" and "ID wymagania"."""
    pairs = ((word, noun) for word in words.split() for noun in _REQUIREMENT.split())
    return " ".join(f"{noun}{word} {noun}s{word} {word}{noun}" for word, noun in pairs)


#: By header, its rank among those of its kind. The lowest is preferred.
IDS = _ranks(
    f"ReqIF.ForeignID {_qualified(f'{_IDENTIFIER} {_CODE} {_NUMBER}')}",
    f"{_IDENTIFIER} ObjectIdentifier ObjectID",
    _CODE,
    _NUMBER,
)
#: From this rank on, a header is as common in other tables as in those of requirements.
COMMON_ID = 2
TEXTS = _ranks(
    f"ReqIF.Text ObjectText {_qualified(_DESCRIPTION)}",
    f"{_REQUIREMENT} UserStory",
    f"{_DESCRIPTION} ReqIF.Description",
    "notes details",
)
#: Up to this rank, a header says that the rows are requirements.
OWN_TEXT = 1
TITLES = _ranks(f"ReqIF.Name {_qualified(_NAME)}", _NAME, "ReqIF.ChapterName ObjectHeading")
#: The identifiers under these are those of other things.
REFERENCES = _ranks("UseCase UseCases TestCase Test Tests Parent ParentID Epic Ticket Jira Source")
ATTRIBUTES = _ranks("priority priorität priorytet status owner author type category date MoSCoW")
VERSIONS = _ranks("version revision rev ver wersja verze versie versión versione release")


def rank(header: str, ranks: dict[str, int]) -> int | None:
    """The rank of a header, whatever stands in brackets after it, or None if it has none."""
    return ranks.get(header_key(re.sub(r"\(.*", "", header[:100])))


def best(labels: Sequence[str], ranks: dict[str, int]) -> int | None:
    """The position of the label with the lowest rank, or None if none has one."""
    ranked = {at: rank(label, ranks) for at, label in enumerate(labels) if label}
    known = {at: found for at, found in ranked.items() if found is not None}
    return min(known, key=known.__getitem__, default=None)
