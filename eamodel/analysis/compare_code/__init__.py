"""The model against the code: types, tables and API operations."""

from eamodel.analysis.compare_code.comparison import compare_code
from eamodel.analysis.compare_code.result import CodeComparison

__all__ = ["CodeComparison", "compare_code"]
