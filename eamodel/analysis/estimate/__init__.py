"""Estimation: from what changes to tasks, hours, money and a range."""

from eamodel.analysis.estimate.costing import estimate
from eamodel.analysis.estimate.result import Estimate

__all__ = ["Estimate", "estimate"]
