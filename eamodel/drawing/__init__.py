"""Pictures: stored diagrams, generated graphs and charts."""
