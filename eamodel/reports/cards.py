"""How results, models and typed objects show themselves in a notebook."""

import itertools

import pandas as pd

from eamodel.analysis import profiles
from eamodel.analysis.blocks import Table
from eamodel.analysis.overview import overview
from eamodel.analysis.result import Result
from eamodel.model.model import Model
from eamodel.model.row import Row
from eamodel.reports import notebook
from eamodel.reports.values import figures

_BRIEF = ("name", "kind", "relationship", "type", "number", "text", "package", "path")


def result_card(result: Result) -> str:
    """A result's figures, warnings and first rows."""
    return notebook.frame(
        result.title,
        ", ".join(dict.fromkeys(model.name for model in result.models)),
        notebook.figures_html(figures(result)),
        notebook.warnings_html(result.warnings),
        notebook.blocks_html(itertools.starmap(result.present, result.tables.items())),
    )


def model_card(model: Model) -> str:
    """What is in a model."""
    return result_card(overview(model))


def card(subject: Row) -> str:
    """The properties of a typed object, and what it leads to."""
    profile = profiles.profile(subject)
    return notebook.frame(
        profile.title, profile.subtitle, notebook.blocks_html(profile.blocks, open_tables=4)
    )


def items_card(title: str, rows: pd.DataFrame) -> str:
    """A collection's size and first rows."""
    if rows.empty:
        return notebook.frame("", f"No {title.lower()}")
    return notebook.frame("", "", notebook.blocks_html([Table(title, rows, brief=_BRIEF)]))
