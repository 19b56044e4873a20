"""Gap analysis: what is new, retired and changed between two models or packages."""

from eamodel.analysis.gap.compare import ASPECTS, NOISE, gap
from eamodel.analysis.gap.result import Gap

__all__ = ["ASPECTS", "NOISE", "Gap", "gap"]
