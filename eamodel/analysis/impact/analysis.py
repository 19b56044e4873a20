"""Walk out from what changes, and say where the walk stopped."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, get_args

import numpy as np
import pandas as pd

from eamodel.analysis.arguments import require_limit
from eamodel.analysis.blocks import Highlight, Picture, Table
from eamodel.analysis.impact import tables
from eamodel.analysis.impact.picture import Route, depth_highlight, impact_picture
from eamodel.analysis.impact.starts import Start, Starts, resolve_starts
from eamodel.analysis.result import Result
from eamodel.analysis.selection import Names, counted, has_type, listed, relationship_names
from eamodel.analysis.walk import NO_ARCS, Direction, Network, Trail, network, walk
from eamodel.errors import InputError
from eamodel.model.cache import side_by_side
from eamodel.model.implicit import ORIGINS
from eamodel.model.model import Model, require_model
from eamodel.model.objects import Attribute, Feature
from eamodel.model.vectors import Integers, Mask, locate, look_up, pick

if TYPE_CHECKING:
    from eamodel.inputs.docs import Docs

_TITLES = {
    "dependents": "Impact of changing {}",
    "suppliers": "What {} depends on",
    "both": "What is related to {}",
}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Impact(Result):
    """What a change affects.

    Attributes
    ----------
    affected
        A row per affected element, the nearest first. The starts are not among them.
    documents
        With `docs`, those that name a start or an affected element. Otherwise None.
    diagrams
        The diagrams that show a start or an affected element.
    by_package, by_type, by_owner
        The affected elements, counted.
    starts
        The elements that change.
    route
        What the picture needs beyond the tables.
    """

    affected: pd.DataFrame
    documents: pd.DataFrame | None = None
    diagrams: pd.DataFrame
    by_package: pd.DataFrame
    by_type: pd.DataFrame
    by_owner: pd.DataFrame
    starts: pd.DataFrame
    route: Route

    @property
    def picture(self) -> Picture:
        """The affected elements around the starts, by depth."""
        return impact_picture(self.title, self.models[0], self.starts, self.affected, self.route)

    @property
    def highlight(self) -> Highlight:
        """Colours stored diagrams by depth."""
        return depth_highlight(self.starts, self.affected)

    def present(self, name: str, frame: pd.DataFrame) -> Table:
        """How one of the tables is shown."""
        return tables.present(name, frame)


def impact(
    model: Model,
    start: Start,
    *,
    depth: int | None = 3,
    direction: Direction = "dependents",
    relationships: Names | None = None,
    implicit: bool = True,
    types: Names | None = None,
    hub_limit: int | None = None,
    owner_tag: str = "Owner",
    docs: "Docs | None" = None,
) -> Impact:
    """Find what is affected when something changes.

    Parameters
    ----------
    start
        An element, a package, an attribute or operation ("Customer.id"), or several of these.
    depth
        The most hops to follow, or None for no limit.
    direction
        "dependents" finds what relies on the start, "suppliers" what it relies on, and "both"
        follows every relationship either way.
    relationships
        Follow only these, such as "realization" or "attribute type".
    implicit
        Also follow dependencies that have no connector, and let ports stand for their owners.
    types
        List only elements of these types, kinds or stereotypes. Paths still lead through others.
    hub_limit
        List an element with more neighbours than this, but do not go on from it.
    owner_tag
        The tagged value that says who is responsible for an element.
    docs
        What `read_docs` gave. It adds `documents`: the decisions and contracts to read again.

    Examples
    --------
    >>> import eamodel as ea
    >>> "Customer" in set(ea.impact(ea.sample(), "Address", depth=1).table["name"])
    True
    """
    require_model(model)
    if direction not in get_args(Direction):
        raise InputError(f'direction is "dependents", "suppliers" or "both", not {direction!r}.')
    require_limit("depth", depth)
    require_limit("hub_limit", hub_limit)
    # Nothing is cached yet for a model's first question, so read its parts at the same time.
    side_by_side(
        lambda: network(model, bool(implicit)).size,
        lambda: len(tables.element_details(model, owner_tag)),
        lambda: len(model.contested_types),
    )
    names = None if relationships is None else relationship_names(model, relationships)
    _check_relationships(names, implicit)
    is_listed = None if types is None else has_type(model, types).to_numpy()
    starts = resolve_starts(model, start)
    net = network(model, bool(implicit))
    nodes = _start_nodes(model, starts, implicit)
    question = _Question(
        net,
        nodes,
        usable=net.arcs(direction, names),
        favoured=_feature_arcs(model, net, starts.features, direction, names),
        through_weak=direction == "both",
        hubs=None if hub_limit is None else net.neighbour_counts() > hub_limit,
    )
    whole_trail = question.ask(None)
    trail = whole_trail.within(depth)
    frames = tables.build(model, net, trail, is_listed, owner_tag)
    affected = frames["affected"]
    users = int((affected["uses_feature"] & (affected["depth"] == 1)).sum())
    if not starts.features:
        del affected["uses_feature"]
    elif not users and direction != "suppliers":
        starts.warnings.append(
            f"Nothing in the model is linked to {starts.title} itself. These rows depend on its "
            "owner and may or may not use it, so an estimate only checks them."
        )
    if docs is not None:
        frames["documents"] = tables.documents(model, docs, trail)
    is_tag_unknown = owner_tag != "Owner" and model.tag_values(owner_tag).empty
    return Impact(
        title=_TITLES[direction].format(starts.title),
        summary={
            "affected_elements": len(affected),
            "directly_affected": int((affected["depth"] == 1).sum()),
            **({"use_the_feature": users} if starts.features else {}),
            "packages": len(frames["by_package"]),
            "diagrams": len(frames["diagrams"]),
            **({"documents": len(frames["documents"])} if docs else {}),
        },
        warnings=(
            *starts.warnings,
            *_cut_offs(model, question, trail, whole_trail.reached, depth),
            *_caveats(affected, trail.reached),
            *(_unfollowed_types(model, trail, depth) if implicit else ()),
            *([f'No element has a tag "{owner_tag}".'] if is_tag_unknown else ()),
            *(docs.warnings if docs else ()),
        ),
        arguments={
            "start": starts.paths or starts.title,
            "depth": depth,
            "direction": direction,
            "relationships": names,
            "implicit": implicit,
            "types": None if types is None else listed(types),
            "hub_limit": hub_limit,
            "owner_tag": owner_tag,
            **({"docs": docs.name} if docs else {}),
        },
        models=(model,),
        route=Route(starts.title, tables.unlisted_hops(model, net, trail, is_listed)),
        **frames,
    )


@dataclass(frozen=True)
class _Question:
    net: Network
    starts: Integers
    usable: Mask
    favoured: Integers
    through_weak: bool
    hubs: Mask | None

    def ask(self, depth: int | None, *, past_weak: bool = False, past_hubs: bool = False) -> Trail:
        return walk(
            self.net,
            self.starts,
            self.usable,
            depth=depth,
            through_weak=self.through_weak or past_weak,
            closed=None if past_hubs else self.hubs,
            favoured=self.favoured,
        )


def _check_relationships(names: list[str] | None, implicit: bool) -> None:
    if names == []:
        raise InputError("The list of relationships is empty. Name one, or leave the filter out.")
    if not implicit and (unfollowed := sorted(set(names or ()) & set(ORIGINS))):
        raise InputError(f'"{unfollowed[0]}" has no connector, so it needs implicit dependencies.')


def _start_nodes(model: Model, starts: Starts, implicit: bool) -> Integers:
    given = pd.Series([*starts.ids, *(one.element_id for one in starts.features)], dtype="int64")
    ids = look_up(given, model.stand_ins, "stands_for") if implicit else given
    for port, owner in zip(given[~ids.isin(given)], ids[~ids.isin(given)], strict=True):
        port_name, owner_name = model.element(port).label, model.element(owner).label
        starts.warnings.append(f"{port_name} stands for its owner, so this starts at {owner_name}.")
    return np.unique(locate(ids, model.outline["id"]))


def _feature_arcs(
    model: Model,
    net: Network,
    features: list[Feature],
    direction: Direction,
    names: list[str] | None,
) -> Integers:
    """The arcs that use the features themselves. A line attached to one counts either way."""
    if not features:
        return NO_ARCS
    rows, links = net.dependencies, model.feature_links
    usable, either_way = net.arcs(direction, names), net.arcs("both", names)
    found = [NO_ARCS]
    for feature in features:
        column = "attribute_id" if isinstance(feature, Attribute) else "operation_id"
        attached = links.loc[links[column].isin([feature.id]), "connector_id"]
        leaving = net.leaving(np.array([model.element(feature.element_id or 0).row_number]))
        at = rows.take(leaving // 2)
        is_attached = at["connector_id"].isin(attached).to_numpy(dtype=bool) & either_way[leaving]
        is_user = at[column].isin([feature.id]).to_numpy(dtype=bool) & (leaving % 2 == 0)
        is_own_type = (at["detail"] == feature.name).to_numpy() & (leaving % 2 == 1)
        found.append(leaving[is_attached | ((is_user | is_own_type) & usable[leaving])])
    return np.unique(np.concatenate(found))


def _first_few(names: list[str]) -> str:
    return ", ".join(names[:3]) + (" and others" if len(names) > 3 else "")


def _cut_offs(
    model: Model, question: _Question, trail: Trail, unlimited: int, depth: int | None
) -> list[str]:
    """Where the walk stopped, and how much lies beyond."""

    def more(count: int) -> str:
        return counted(count, "more element lies", "more elements lie")

    def examples(beyond: Trail) -> str:
        is_new = ~np.isin(beyond.node, trail.node)
        gates = np.intersect1d(beyond.node[beyond.previous[is_new]], trail.node)
        return _first_few(list(dict.fromkeys(pick(model.labels["label"], gates[:50]))))

    warnings = []
    if hidden := unlimited - trail.reached:
        warnings.append(f"The walk stopped at depth {depth}. {more(hidden)} deeper.")
    if not question.through_weak and question.net.weak[trail.arc[trail.depth > 0]].any():
        beyond = question.ask(depth, past_weak=True)
        if hidden := beyond.reached - trail.reached:
            warnings.append(
                f"The walk does not go on from weak links, such as those to actors or without a "
                f"direction. {more(hidden)} behind {examples(beyond)}. "
                'The direction "both" follows them.'
            )
    if question.hubs is not None:
        beyond = question.ask(depth, past_hubs=True)
        if hidden := beyond.reached - trail.reached:
            warnings.append(f"The walk stopped at hubs. {more(hidden)} behind {examples(beyond)}.")
    return warnings


def _unfollowed_types(model: Model, trail: Trail, depth: int | None) -> list[str]:
    """Types on the walk that features name as text, where the name does not say which is meant."""
    nodes = trail.within(None if depth is None else depth - 1).node
    contested = model.contested_types
    is_met = np.isin(locate(contested["id"], model.outline["id"]), nodes)
    names = contested.loc[is_met, "name"].unique().tolist()
    if not names:
        return []
    return [
        f"Attributes or operations give their type only by a name that several elements have "
        f"({_first_few(names)}), so they were not followed. "
        "Link their types in EA."
    ]


def _caveats(affected: pd.DataFrame, reached: int) -> list[str]:
    warnings = []
    if hidden := reached - len(affected):
        warnings.append(f"{counted(hidden, 'element')} of other types: affected, but not listed.")
    if inferred := int(affected["inferred"].sum()):
        warnings.append(
            f"{counted(inferred, 'row relies', 'rows rely')} on a type that the model gives only "
            'by its name. Their paths say "inferred by name".'
        )
    return warnings
