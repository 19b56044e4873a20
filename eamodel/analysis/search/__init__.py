"""Full-text search, whatever the case and accents."""

from eamodel.analysis.search.analysis import Search, search

__all__ = ["Search", "search"]
