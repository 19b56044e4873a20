"""Pure functions from models and inputs to results."""
