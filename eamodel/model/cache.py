"""Compute what is derived from a snapshot once, on first use, from any thread."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast


class HasCache(Protocol):
    """A snapshot, or the model around it."""

    cache: dict[object, Any]


Owner = TypeVar("Owner", bound=HasCache)
Rest = ParamSpec("Rest")
Value = TypeVar("Value")


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.values: list[object] = []


def derived(
    compute: Callable[Concatenate[Owner, Rest], Value],
) -> Callable[Concatenate[Owner, Rest], Value]:
    """Keep a function's value with the snapshot or model that is its first argument.

    Further arguments must be hashable. Callers share the value, so none may change it, and it
    should not refer to the model: that would keep the temporary copy until the next collection.
    """

    @wraps(compute)
    def cached(owner: Owner, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Value:
        key = (compute, args, *kwargs.items())
        slot = owner.cache.get(key) or owner.cache.setdefault(key, _Slot())
        with slot.lock:
            if not slot.values:
                slot.values.append(compute(owner, *args, **kwargs))
        return cast("Value", slot.values[0])

    return cached
