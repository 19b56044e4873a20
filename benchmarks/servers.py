"""Loading from a local PostgreSQL server, against loading the same model from its .qea file.

Target: with every frame built, at most three times the time of the file at 100,000 elements, in
a number of queries that does not grow with the model.
"""

import itertools
import sys

import sqlalchemy as sa

import eamodel as ea
from benchmarks.harness import SIZES, scaled, timed
from eamodel.model.model import FRAMES
from tests.servers import PostgreSQL, running

TARGET = 3
REPEAT = 2
MODELS = ("traveling-buddy.qea", "inkomen-mim.qea")


def load_everything(source):
    model = ea.load(source)
    return sum(len(getattr(model, frame)) for frame in FRAMES)


def measure(server, name, size):
    path = scaled(name, size)
    database = server.copy(path)
    server.execute(database, "VACUUM ANALYZE")
    file_seconds, file_rows = timed(lambda: load_everything(path), REPEAT)
    engine, queries = server.engine(database), []
    sa.event.listen(engine, "before_cursor_execute", lambda *call: queries.append(call[2]))
    server_seconds, server_rows = timed(lambda: load_everything(engine), REPEAT)
    assert server_rows == file_rows
    print(
        f"{name:<22}{size:>9,}{file_seconds:>8.2f}{server_seconds:>12.2f}"
        f"{server_seconds / file_seconds:>7.2f}{len(queries) // REPEAT:>9}"
    )


def main(*names):
    load_everything(ea.sample_path())  # Imports are no part of either time.
    print(f"{'model':<22}{'elements':>9}{'.qea s':>8}{'server s':>12}{'ratio':>7}{'queries':>9}")
    with running(PostgreSQL) as server:
        for name, size in itertools.product(names or MODELS, SIZES):
            measure(server, name, size)
    print(f"Target: a ratio of at most {TARGET} at {SIZES[-1]:,} elements.")


if __name__ == "__main__":
    main(*sys.argv[1:])
