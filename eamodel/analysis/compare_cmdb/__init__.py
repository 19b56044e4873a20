"""Hold a CMDB export against the model."""

from eamodel.analysis.compare_cmdb.comparison import compare_cmdb
from eamodel.analysis.compare_cmdb.result import CmdbComparison

__all__ = ["CmdbComparison", "compare_cmdb"]
