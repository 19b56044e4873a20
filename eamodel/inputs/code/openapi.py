"""Find the operations of an OpenAPI description, in YAML or JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from eamodel.errors import InputError
from eamodel.inputs.code.content import API_OPERATION, Declaration

_METHODS = frozenset({"get", "put", "post", "delete", "options", "head", "patch", "trace"})
_MAX_DEPTH = 200
_NOT_YAML = re.compile(r"\t|(?<!\\)\\u[dD][89a-fA-F]\w\w")


@dataclass
class _Collection:
    """An open mapping or list. `key` is that of the value which is being read."""

    is_mapping: bool
    key: str | None = None


def operations(file: str, text: str) -> Iterator[Declaration]:
    """Each operationId directly under an HTTP method. That of a link only refers to one."""
    if file.lower().endswith(".json"):
        # YAML reads all of JSON except tabs and escaped surrogates.
        text = _NOT_YAML.sub(" ", text)
    around: list[_Collection] = []
    try:
        for event in yaml.parse(
            text, yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
        ):
            if isinstance(event, yaml.CollectionStartEvent):
                around.append(_Collection(isinstance(event, yaml.MappingStartEvent)))
                if len(around) > _MAX_DEPTH:
                    raise InputError(f"It is nested more than {_MAX_DEPTH} levels deep.")
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                around.pop()
            if not around or not around[-1].is_mapping:
                continue
            value = event.value if isinstance(event, yaml.ScalarEvent) else ""
            is_operation = len(around) > 1 and around[-2].key in _METHODS
            if value and is_operation and around[-1].key == "operationId" and event.start_mark:
                yield Declaration(value, API_OPERATION, file, event.start_mark.line + 1)
            around[-1].key = value if around[-1].key is None else None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" from line {mark.line + 1}" if mark else ""
        raise InputError(f"It is not valid YAML or JSON, and was not read{place}.") from error
