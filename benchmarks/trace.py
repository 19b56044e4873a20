"""Trace and matrix against the time to load a model, and the code reader against its input."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

import eamodel as ea
from benchmarks.harness import SIZES, baseline, scaled, timed

MODEL = "bpmn-pl-projekt.qea"
CODE_FILES = (1_000, 4_000)
JOBS = {
    "trace": ea.trace,
    "matrix": partial(ea.matrix, rows="Requirement", columns="UseCase"),
    "matrix, 3 hops": partial(ea.matrix, rows="Requirement", columns="Component", depth=3),
}
CLASS = """/** WF{requirement:02}, SHOP-{number} */
public class Thing{number} extends Base {{
    private long id;
    private String name;
{methods}}}
"""
METHOD = "    public int step{0}(int value) {{ return value > {0} ? value - 1 : name.length(); }}\n"
TEST = "class Thing{number}Test {{ @Test void works() {{ new Thing{number}().step1(2); }} }}\n"


def on_fresh_model(path, job):
    """The seconds of a job's first and second run. The first pays for the frames that it needs."""
    model = ea.load(path)
    return [timed(partial(job, model))[0] for _ in range(2)]


def write_code(folder, files):
    methods = "".join(map(METHOD.format, range(40)))
    for number in range(1, files // 2 + 1):
        package = folder / f"package{number // 25}"
        package.mkdir(exist_ok=True)
        source = CLASS.format(number=number, requirement=number % 11 + 1, methods=methods)
        (package / f"Thing{number}.java").write_text(source, encoding="utf-8")
        test = TEST.format(number=number)
        (package / f"Thing{number}Test.java").write_text(test, encoding="utf-8")


def models():
    print(f"{'elements':>9} {'job':<15} {'first':>7} {'again':>7} {'first / baseline load':>22}")
    for size in SIZES:
        path = scaled(MODEL, size)
        load = timed(partial(baseline().load, path))[0]
        for name, job in JOBS.items():
            first, again = on_fresh_model(path, job)
            print(f"{size:>9,} {name:<15} {first:>7.2f} {again:>7.2f} {first / load:>22.2f}")


def code_trees():
    print(f"\n{'files':>9} {'job':<15} {'seconds':>7} {'ms a file':>10}  (level if it is linear)")
    model = ea.load(scaled(MODEL, 100))
    for files in CODE_FILES:
        with tempfile.TemporaryDirectory() as folder:
            write_code(Path(folder), files)
            reading, code = timed(partial(ea.read_code, folder), repeat=2)
        # The document grows with the code, so that work for each pair of them would show.
        document = pd.DataFrame({"id": [f"SHOP-{n}" for n in range(files // 2)], "text": "Work."})
        compare = partial(ea.compare_requirements, model, document, code=code)
        seconds = {
            "read_code": reading,
            "trace(code=)": timed(partial(ea.trace, model, code=code), repeat=2)[0],
            "document, code=": timed(compare, repeat=2)[0],
            "compare_code": timed(partial(ea.compare_code, model, code), repeat=2)[0],
        }
        for name, taken in seconds.items():
            print(f"{files:>9,} {name:<15} {taken:>7.2f} {1000 * taken / files:>10.3f}")


if __name__ == "__main__":
    for warm_up in JOBS.values():
        warm_up(ea.sample())
    models()
    code_trees()
