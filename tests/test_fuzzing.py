"""Real connection strings and style strings, mutated at random. Nothing here connects anywhere."""

import random
import re
import shutil
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import pytest

import eamodel as ea
from eamodel.sources.routing import place_of
from eamodel.sources.urls import shown_name
from tests.real_models import model_path

PIECES = [*";=:@,/\\{}\"'?%# \0é²-", "", "-1", "9" * 25, "1e999", "nan", "=;", "@ENDPAR;", "<", "&"]
SECRET = "hunter2"
SOURCES = [
    "EAConnectString:Shop --- DBType=4;Connect=Provider=SSDB;"
    f"SRC=localhost,5432@shop;UID=ann;PWD={SECRET};",
    f"DBType=1;Connect=Provider=SQLOLEDB.1;Password={SECRET};User ID=ann;"
    "Initial Catalog=shop;Data Source=localhost\\EA,1433",
    f"DBType=3;Connect=Provider=OraOLEDB.Oracle.1;Password={SECRET};User ID=ann;"
    "Data Source=localhost:1521/shop",
    f"postgresql://ann:{SECRET}@localhost:5432/shop?sslmode=require",
    f"mssql://localhost/shop?UID=ann&PWD={SECRET}",
]
STYLES = {
    "t_diagram": ("PDATA", "StyleEx", "Swimlanes"),
    "t_diagramobjects": ("ObjectStyle",),
    "t_diagramlinks": ("Geometry", "Style", "Path"),
    "t_connector": ("StyleEx", "StateFlags", "PDATA2", "PDATA5"),
    "t_object": ("StyleEx", "RunState"),
    "t_xref": ("Description", "Requirement"),
    "t_objectscenarios": ("XMLContent",),
}


def mutated(text, rng):
    """With one word or sign replaced."""
    tokens = re.findall(r"\w+|\W", text)
    if tokens:
        tokens[rng.randrange(len(tokens))] = rng.choice(PIECES)
    return "".join(tokens)


def test_a_connection_string_gives_a_url_or_a_message_and_a_message_has_no_password():
    rng, outcomes = random.Random(1), set()
    for _ in range(4000):
        text = mutated(rng.choice(SOURCES), rng)
        try:
            outcome, shown = "URL", shown_name(place_of(text), None)
        except ea.EAModelError as error:
            outcome, shown = "message", str(error)
        outcomes.add(outcome)
        assert SECRET not in shown, text
    assert outcomes == {"message", "URL"}


@pytest.mark.parametrize("name", ["sample", "dental-clinic.qea", "remo-sysml-lab.qeax"])
def test_every_diagram_draws_whatever_its_style_strings_hold(name, tmp_path):
    rng = random.Random(name)
    path = shutil.copyfile(
        ea.sample_path() if name == "sample" else model_path(name), tmp_path / "m.qea"
    )
    with closing(sqlite3.connect(path)) as db, db:
        db.create_function("mutated", 1, lambda text: mutated(text, rng))
        for table, columns in STYLES.items():
            for column in columns:
                db.execute(f"UPDATE {table} SET {column} = mutated({column}) WHERE {column} > ''")
    model = ea.load(path)
    for id_ in model.diagrams["id"].tolist():
        assert ElementTree.fromstring(model.diagram(id_).svg()).tag.endswith("svg")
    assert len(model.dependencies)
