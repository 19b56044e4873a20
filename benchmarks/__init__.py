"""Speed as ratios against the best alternative, in one run: python -m benchmarks.<name>."""
