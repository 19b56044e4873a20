"""Everything about one typed object, as blocks: for cards, explorers and documents."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from eamodel.analysis.blocks import Block, Facts, Table, Text, heading
from eamodel.model.objects import Connector, Element, Package, Scenario
from eamodel.model.row import Column, Row
from eamodel.model.vectors import look_up


class Profile(NamedTuple):
    """A title, a line that places the object, and its content."""

    title: str
    subtitle: str
    blocks: tuple[Block, ...]


def profile(subject: Row) -> Profile:
    """Describe a typed object. What is blank or empty is left out."""
    if isinstance(subject, Element):
        stereotypes = f" «{', '.join(subject.stereotypes)}»" if subject.stereotypes else ""
        title, subtitle = subject.label, f"{subject.kind}{stereotypes} · {subject.path}"
        blocks = _element(subject)
    elif isinstance(subject, Package):
        title, subtitle, blocks = subject.name, f"Package · {subject.path}", _package(subject)
    else:
        title, subtitle, blocks = repr(subject).strip("<>"), "", _other(subject)
    notes = getattr(subject, "notes", "")
    filled = (block for block in blocks if not isinstance(block, Table) or len(block.frame))
    return Profile(title, subtitle, (*([Text(notes)] if notes else []), *filled))


def _facts(subject: Row, *names: str) -> Facts:
    values = {heading(name): getattr(subject, name) for name in names}
    return Facts({label: value for label, value in values.items() if value not in ("", None, ())})


def _element(element: Element) -> Iterator[Block]:
    yield _facts(
        element,
        "alias",
        "status",
        "priority",
        "phase",
        "version",
        "keywords",
        "author",
        "modified",
        "guid",
    )
    yield Table("tags", element.tags.to_frame().query("value != ''"))
    attributes = element.attributes.to_frame()
    yield Table("attributes", attributes[["name", "type", "default", "notes"]])
    operations = [(operation.signature, operation.notes) for operation in element.operations]
    yield Table("operations", pd.DataFrame(operations, columns=["operation", "notes"]))
    yield Table(
        "relationships", relationships(element), brief=("relationship", "end", "element", "name")
    )
    yield from map(_scenario, element.scenarios)
    yield Table("constraints", element.constraints[["type", "text", "notes"]])
    yield Table("responsibilities", element.responsibilities[["name", "status", "notes"]])
    yield Table("tests", element.tests[["name", "level", "status", "last_run"]])
    yield Table("diagrams", element.diagrams.to_frame(), brief=("name", "notation", "package"))


def relationships(element: Element) -> pd.DataFrame:
    """An element's connectors, each with the `element` at its other end ("to" or "from" it)."""
    rows = element.connectors.to_frame().query("relationship != 'note link'")
    is_outgoing = rows["source_id"].isin([element.id])
    other = rows["target_id"].where(is_outgoing, rows["source_id"])
    return pd.DataFrame(
        {
            "relationship": rows["relationship"],
            "end": is_outgoing.map({True: "to", False: "from"}),
            "element": look_up(other, element.model.labels, "label").replace("", "(missing)"),
            "name": rows["name"],
            "element_id": other,
        }
    ).reset_index(drop=True)


def _scenario(scenario: Scenario) -> Table:
    place = f" at {scenario.branches_at}" if scenario.branches_at else ""
    steps = scenario.steps.to_frame()[["number", "actor", "text", "branches"]]
    if steps.empty:
        steps = pd.DataFrame({"text": [scenario.notes]})
    title = f"{scenario.type}{place}: {scenario.name}"
    return Table("steps", steps, title=title, labels={"number": "Step", "actor": "Who"})


def _package(package: Package) -> Iterator[Block]:
    yield Table("packages", package.packages.to_frame(), brief=("name", "notes"))
    yield Table("elements", package.elements.to_frame(), brief=("name", "kind", "status"))
    yield Table("diagrams", package.diagrams.to_frame(), brief=("name", "notation"))


def _other(subject: Row) -> Iterator[Block]:
    columns = [
        name for name in dir(subject) if isinstance(getattr(type(subject), name, None), Column)
    ]
    yield _facts(
        subject, *(name for name in columns if name != "notes" and not name.endswith("_id"))
    )
    if isinstance(subject, Scenario):
        yield _scenario(subject)
    if isinstance(subject, Connector):
        yield Table("tags", subject.tags.to_frame().query("value != ''"))
