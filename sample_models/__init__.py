"""Scripts that build the sample shop, and the builder that tests use for their own models."""
