"""The assessment of a change, from two versions of a model to its consequences and its cost."""

from eamodel.analysis.assess.assessment import assess
from eamodel.analysis.assess.result import Assessment

__all__ = ["Assessment", "assess"]
