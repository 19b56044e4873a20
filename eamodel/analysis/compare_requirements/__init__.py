"""Hold a requirements document against the model."""

from eamodel.analysis.compare_requirements.comparison import compare_requirements
from eamodel.analysis.compare_requirements.result import RequirementsComparison

__all__ = ["RequirementsComparison", "compare_requirements"]
