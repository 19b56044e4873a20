"""Breadth-first walks over a model's dependencies, one numpy step per level.

Nodes are rows of `model.outline`. Each dependency gives two arcs: an even one that a change
travels along, from supplier to dependent, and the odd one after it, which leads back.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eamodel.analysis.selection import is_among
from eamodel.model.cache import derived
from eamodel.model.model import Model
from eamodel.model.vectors import Integers, Mask, locate

Direction = Literal["dependents", "suppliers", "both"]

_UNSEEN = np.iinfo(np.int64).max
NO_ARCS: Integers = np.array([], dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Network:
    """The arcs of some dependencies, grouped by the node that they leave."""

    dependencies: pd.DataFrame
    tail: Integers
    head: Integers
    weak: Mask
    doubt: NDArray[np.int8]
    by_tail: Integers
    offsets: Integers

    @property
    def size(self) -> int:
        """The number of nodes."""
        return len(self.offsets) - 1

    @cached_property
    def _head_by_tail(self) -> NDArray[np.int32]:
        return self.head[self.by_tail].astype(np.int32)

    def leaving(self, nodes: Integers, avoiding: Mask | None = None) -> Integers:
        """Every arc that leaves some nodes, except those to the nodes that it is `avoiding`."""
        counts = self.offsets[nodes + 1] - self.offsets[nodes]
        slots = np.repeat(self.offsets[nodes] - (np.cumsum(counts) - counts), counts)
        slots += np.arange(len(slots))
        if avoiding is not None:
            slots = slots.compress(~avoiding.take(self._head_by_tail.take(slots)))
        arcs: Integers = self.by_tail.take(slots)
        return arcs

    def arcs(self, direction: Direction, relationships: list[str] | None = None) -> Mask:
        """Which arcs go in a direction, over some relationships."""
        usable = np.tile([direction != "suppliers", direction != "dependents"], len(self.tail) // 2)
        if relationships is not None:
            usable &= np.repeat(is_among(self.dependencies, relationships).to_numpy(), 2)
        return usable

    def neighbour_counts(self) -> Integers:
        """How many other nodes each node is related to, either way."""
        pairs = pd.unique((self.tail * self.size + self.head)[self.tail != self.head])
        return np.bincount(pairs // max(self.size, 1), minlength=self.size)


@derived
def network(model: Model, implicit: bool) -> Network:
    """All dependencies or, if not `implicit`, connectors alone between the ends that they have."""
    rows, ids = model.dependencies, model.outline["id"]
    if not implicit:
        rows = rows[rows["origin"] == "connector"].reset_index(drop=True)
        rows = rows.assign(
            dependent_id=rows["dependent_end_id"], supplier_id=rows["supplier_end_id"]
        )
    supplier, dependent = locate(rows["supplier_id"], ids), locate(rows["dependent_id"], ids)
    tail = np.column_stack([supplier, dependent]).ravel()
    weak, inferred = (np.repeat(rows[name].to_numpy(), 2) for name in ("weak", "inferred"))
    return Network(
        dependencies=rows,
        tail=tail,
        head=np.column_stack([dependent, supplier]).ravel(),
        weak=weak,
        doubt=(2 * weak + inferred).astype(np.int8),
        by_tail=np.argsort(tail),
        offsets=np.concatenate([[0], np.cumsum(np.bincount(tail, minlength=len(ids)))]),
    )


class Trail(NamedTuple):
    """A walk's steps in order of depth, the starts first. All members have one item per step.

    A node has two steps if it is first reached weakly, and later by an arc that leads on.
    """

    node: Integers
    depth: Integers
    arc: Integers
    previous: Integers
    is_first: Mask
    is_favoured: Mask

    def within(self, depth: int | None) -> "Trail":
        """The steps up to a depth."""
        end = None if depth is None else self.depth.searchsorted(depth, "right")
        return Trail(*(member[:end] for member in self))  # type: ignore[arg-type]

    def sorted_by(self, key: Integers) -> "Trail":
        """The same steps, with those of each depth in the order of a key that has no ties."""
        order = np.argsort(self.depth * (key.max(initial=0) + 1) + key)
        moved_to = np.full(len(order) + 1, -1)
        moved_to[order] = np.arange(len(order))
        steps = Trail(*(member[order] for member in self))  # type: ignore[arg-type]
        return steps._replace(previous=moved_to[steps.previous])

    @property
    def reached(self) -> int:
        """The number of nodes, without the starts."""
        return int((self.is_first & (self.depth > 0)).sum())


def walk(
    net: Network,
    starts: Integers,
    usable: Mask,
    *,
    depth: int | None = None,
    through_weak: bool = False,
    closed: Mask | None = None,
    favoured: Integers = NO_ARCS,
) -> Trail:
    """Find a shortest path to every node that can be reached.

    Among equally short ones it prefers a strong last arc, then a path that begins with one of
    the `favoured` arcs, then a certain arc, then the earliest. It goes on neither from a weak
    arc (unless `through_weak`) nor from a `closed` node.
    """
    none, every = np.full(len(starts), -1), np.ones(len(starts), dtype=bool)
    levels = [Trail(starts, none + 1, none, none, every, ~every)]
    seen, is_favoured = np.zeros(net.size, dtype=bool), np.zeros(net.size, dtype=bool)
    seen[starts] = True
    opened = seen.copy()
    step_of, best = np.full(net.size, -1), np.full(net.size, _UNSEEN)
    step_of[starts] = np.arange(len(starts))
    frontier, steps = starts, len(starts)
    while len(frontier) and (depth is None or len(levels) <= depth):
        arcs = net.leaving(np.sort(frontier), avoiding=opened)
        arcs = arcs.compress(usable[arcs])
        if len(levels) == 1:
            arcs = np.union1d(arcs, favoured[~opened[net.head[favoured]]])
        heads = net.head[arcs]
        favour = np.isin(arcs, favoured) if len(levels) == 1 else is_favoured[net.tail[arcs]]
        stops = net.weak[arcs] & (not through_weak)
        # The preferences of the docstring as the digits of one number: the lowest wins.
        rank = (8 * stops + 4 * ~favour + net.doubt[arcs]) * len(net.tail) + arcs
        np.minimum.at(best, heads, rank)
        chosen = np.flatnonzero((best[heads] == rank) & ~(stops & seen[heads]))
        best[heads] = _UNSEEN
        arcs, heads, favour, leads_on = arcs[chosen], heads[chosen], favour[chosen], ~stops[chosen]
        depths = np.full(len(arcs), len(levels))
        levels.append(Trail(heads, depths, arcs, step_of[net.tail[arcs]], ~seen[heads], favour))
        seen[heads] = True
        frontier = heads[leads_on]
        opened[frontier], is_favoured[frontier] = True, favour[leads_on]
        step_of[frontier] = steps + np.flatnonzero(leads_on)
        steps += len(arcs)
        if closed is not None:
            frontier = frontier[~closed[frontier]]
    return Trail(*map(np.concatenate, zip(*levels, strict=True)))
