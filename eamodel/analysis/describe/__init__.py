"""The documentation of a package: its tree, its diagrams and everything about its elements."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from eamodel.analysis.blocks import Block, Picture, Table
from eamodel.analysis.describe import chapters, tables
from eamodel.analysis.details import LABELS
from eamodel.analysis.result import Result
from eamodel.analysis.selection import Names, counted, listed
from eamodel.model.model import Model, PackageRef, require_model


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Description(Result):
    """What a package holds, in the order of its tree.

    Attributes
    ----------
    elements
        All but notes and other drawing aids. A nested element follows its `parent`.
    tags
        Those with a value. `feature` names the attribute or operation, if a tag is on one.
    relationships
        The connectors with at least one end among the elements and packages.
    scenarios
        A row per step, or one for a scenario that has only text.
    documents
        The text of linked documents.
    glossary
        That of the whole model.
    """

    elements: pd.DataFrame
    packages: pd.DataFrame
    diagrams: pd.DataFrame
    attributes: pd.DataFrame
    operations: pd.DataFrame
    tags: pd.DataFrame
    relationships: pd.DataFrame
    scenarios: pd.DataFrame
    constraints: pd.DataFrame
    responsibilities: pd.DataFrame
    tests: pd.DataFrame
    documents: pd.DataFrame
    glossary: pd.DataFrame

    @property
    def picture(self) -> Picture | None:
        """The first diagram."""
        ids = self.diagrams.loc[self.diagrams["elements"] > 0, "id"]
        return chapters.diagram_picture(self.models[0], int(ids.iloc[0])) if len(ids) else None

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """A section for each package, diagram and element."""
        draws = bool(self.arguments["diagrams"])
        return tuple(chapters.Chapters(self.models[0], self.tables, draws=draws).blocks())

    @property
    def sheet_blocks(self) -> tuple[Block, ...]:
        """The tables that have rows."""
        filled = (name for name, frame in self.tables.items() if len(frame) or name == "elements")
        return tuple(self.present(name, self.tables[name]) for name in filled)

    def present(self, name: str, frame: pd.DataFrame) -> Table:
        """How one of the tables is shown."""
        brief = ("name", "kind", "package", "status") if name == "elements" else ()
        return Table(name, frame, brief=brief, labels=LABELS)


def describe(
    model: Model,
    *,
    package: PackageRef | None = None,
    types: Names | None = None,
    diagrams: bool = True,
) -> Description:
    """Document a package and those below it, or the whole model.

    Write the result to HTML to let people without EA browse and search it.

    Parameters
    ----------
    types
        Describe only elements of these types, kinds or stereotypes, and the packages and
        diagrams that have any.
    diagrams
        Whether documents show the diagrams.

    Examples
    --------
    >>> import eamodel as ea
    >>> "Order" in set(ea.describe(ea.sample(), package="Domain").table["name"])
    True
    """
    require_model(model)
    types = None if types is None else listed(types)
    frames = tables.build(model, package, types)
    path = None if package is None else model.package(package).path
    unread = int((~frames["documents"].pop("is_readable")).sum())
    unread += int((~frames["scenarios"].pop("is_readable")).sum())
    warning = counted(unread, "scenario or linked document", "scenarios or linked documents")
    return Description(
        title=f"Description of {model.name if package is None else model.package(package).name}",
        summary={
            name: len(frames[name])
            for name in ("packages", "diagrams", "elements", "relationships")
        },
        warnings=(f"The text of {warning} is damaged, and left out.",) if unread else (),
        arguments={
            "package": path,
            "types": types,
            "diagrams": diagrams,
        },
        models=(model,),
        **frames,
    )
