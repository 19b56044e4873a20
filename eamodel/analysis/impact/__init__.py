"""Impact analysis: what a change affects, why, and on which diagrams."""

from eamodel.analysis.impact.analysis import Impact, impact

__all__ = ["Impact", "impact"]
