"""Turn raw tables into frames, typed objects and dependencies. EA's quirks end here."""
