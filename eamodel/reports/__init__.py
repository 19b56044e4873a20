"""One writer per file format, each written against blocks and no particular analysis."""
