"""A model of a million elements: load, impact and search, and the memory that they take."""

import resource

import eamodel as ea
from benchmarks.harness import scaled, timed


def main():
    path = scaled("traveling-buddy.qea", 1_000_000)
    seconds, model = timed(lambda: ea.load(path))
    print(f"load            {seconds:6.1f} s  {path.stat().st_size / 1e9:.1f} GB file")
    for step, ask in (
        ("first impact", lambda: ea.impact(model, 26, direction="both", depth=6)),
        ("further impact", lambda: ea.impact(model, 73, direction="both", depth=6)),
        ("first search", lambda: ea.search(model, "trasu")),
        ("further search", lambda: ea.search(model, "restaurant zurich")),
    ):
        seconds, result = timed(ask)
        print(f"{step:16}{seconds:6.1f} s  {len(result.table):,} rows")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"peak memory     {peak:6.1f} GB (target 8 GB)")


if __name__ == "__main__":
    main()
