"""The gap between two large models, against the do-it-yourself script merely loading both.

The after model has one element in a hundred edited. "No GUID matches" gives it new GUIDs and
ids as well. eamodel's time includes loading. Name another real model to scale that instead.
"""

import shutil
import sqlite3
import sys
from contextlib import closing
from functools import partial

from benchmarks.harness import SIZES, baseline, scaled, timed
from eamodel import gap, load
from tests.model_copies import renumbered

TARGET = 2
EDITS = """
    UPDATE t_object SET Note = 'Rewritten' WHERE Object_ID % 400 = 1;
    UPDATE t_object SET Name = Name || ' II' WHERE Object_ID % 400 = 2 AND Object_Type != 'Package';
    UPDATE t_attribute SET Type = 'uuid', Classifier = 0 WHERE Object_ID % 400 = 3;
    DELETE FROM t_object WHERE Object_ID % 400 = 4 AND Object_Type != 'Package';
    DELETE FROM t_connector WHERE Start_Object_ID % 400 = 4 OR End_Object_ID % 400 = 4;
"""


def edited(source, target):
    shutil.copyfile(source, target)
    with closing(sqlite3.connect(target)) as db:
        db.executescript(EDITS)


def made(source, suffix, make):
    """A variant of a scaled model, kept beside it."""
    path = source.with_stem(f"{source.stem}-{suffix}")
    if not path.exists():
        make(source, path.with_suffix(".draft"))
        path.with_suffix(".draft").replace(path)
    return path


def load_both(paths):
    return [len(baseline().load(path)) for path in paths]


def compare(paths):
    return gap(*map(load, paths)).summary["differences"]


def main(name="traveling-buddy.qea"):
    print(f"{name}: seconds, and eamodel's as a multiple of the baseline's (target: {TARGET})")
    print(f"{'elements':>9} {'case':16} {'baseline':>8} {'eamodel':>8} {'ratio':>6} differences")
    for size in SIZES:
        before = scaled(name, size)
        after = made(before, "edited", edited)
        loading, _ = timed(partial(load_both, (before, after)))
        cases = {"same GUIDs": after, "no GUID matches": made(after, "renumbered", renumbered)}
        for case, path in cases.items():
            seconds, found = timed(partial(compare, (before, path)))
            figures = f"{loading:8.2f} {seconds:8.2f} {seconds / loading:6.2f} {found:11,}"
            print(f"{size:9,} {case:16} {figures}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
