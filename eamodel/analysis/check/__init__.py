"""Model quality. A rule is one small function; `check` runs them all and lists what they find."""

from eamodel.analysis.check.checking import check
from eamodel.analysis.check.result import Quality
from eamodel.analysis.check.rule import rule
from eamodel.analysis.check.suggestions import suggest_rules

__all__ = ["Quality", "check", "rule", "suggest_rules"]
