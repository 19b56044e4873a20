"""Requirements traceability: what realizes and verifies each requirement."""

from eamodel.analysis.trace.coverage import trace
from eamodel.analysis.trace.result import Trace

__all__ = ["Trace", "trace"]
