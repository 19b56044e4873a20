"""Check that the twelve compatible tools answer as enterprise-architect-mcp does, on real models.

    python -m benchmarks.mcp_agreement [MODEL ...]

Each value that it sends must be in our answer too. Null and empty count as equal. A difference
must be one of the improvements in docs/guides/mcp.md, and the exit code is 1 if any is not.
"""

import html
import random
import re
import sqlite3
import sys
from collections import Counter
from contextlib import closing

from benchmarks.harness import DATA
from benchmarks.mcp_servers import ours, theirs

SAMPLE = 40
ALL = {"limit": 100_000, "uncut": True}
OWN_WORDS = {"rowidNote", "serverVersion", "resolvedPathNote", "configurationNote", "message"}
# Ranking and excerpts are each server's own, so these keys need only be there.
OWN_WORDS |= {"NotePreview", "notePreviewTruncated", "matchedIn", "matches"}
NOTES = {"Note", "notes"}
CLOSED = re.compile(r"t_(sec.*|genopt|script|snapshot|xrefsystem|xrefuser)|(?!t_|usys).*", re.I)


def words(text):
    text = re.sub(
        r"</?(a|b|br|font|i|li|ol|p|sub|sup|u|ul)\b[^<>]*>", "", html.unescape(text), flags=re.I
    )
    return "".join(filter(str.isalpha, text))


class Check:
    """Compares the answers for one model, and tallies the differences by their reason."""

    def __init__(self, db, own, other, tally):
        self.db, self.own, self.other, self.tally = db, own, other, tally

    def column(self, sql, *parameters):
        return [value for (value,) in self.db.execute(sql, parameters)]

    def some(self, sql):
        values = self.column(sql)
        return random.Random(1).sample(values, min(SAMPLE, len(values)))

    def ask(self, tool, **arguments):
        self.question = tool, arguments
        self.tally["calls compared"] += 1
        more = {} if tool == "ea_get_model_info" else ALL
        return self.own.call(tool, **more | arguments), self.other.call(tool, **arguments)

    def differs(self, reason, *details):
        self.tally[reason or "UNEXPLAINED"] += 1
        if not reason:
            print("  ", *self.question, *(repr(one)[:300] for one in details))

    def same(self, own, other, key=""):
        if isinstance(other, dict) and isinstance(own, dict):
            if self.has_feature_at_wrong_end(other):
                self.differs("a feature is given at the end that owns it")
                source, target = other["sourceFeature"], other["targetFeature"]
                other = other | {"sourceFeature": target, "targetFeature": source}
            for name in other:
                if name not in own:
                    self.differs(None, "lacks", name)
                elif name not in OWN_WORDS:
                    self.same(own[name], other[name], name)
        elif isinstance(other, list) and isinstance(own, list) and len(own) == len(other):
            for pair in zip(own, other, strict=True):
                self.same(*pair, key)
        elif own != other and (own or other):
            self.differs(self.reason(own, other, key), key, own, other)

    def has_feature_at_wrong_end(self, row):
        ends = {"sourceFeature": "source", "targetFeature": "dest"}
        owners = {end: (row.get(key) or {}).get("owningElementName") for key, end in ends.items()}
        return any(owner and owner != row[end]["name"] for end, owner in owners.items())

    def reason(self, own, other, key):
        if key in NOTES and words(own or "") == words(other or ""):
            return "notes are plain text"
        if key.lower() == "stereotype" and not other:
            found = self.column("SELECT 1 FROM t_xref WHERE instr(Description, ?)", f"Name={own};")
            return found and "stereotypes from t_xref"
        if key in ("name", "uses", "result") and "&#" in (other or ""):
            return own.split() == html.unescape(other).split() and "steps are decoded"
        return None

    def same_rows(self, own, other, id_, *, only_theirs=None, only_ours=None):
        """Compare rows by id. The two functions give the reason for a row on one side alone."""
        own, other = ({id_(row): row for row in rows} for rows in (own, other))
        for key in own.keys() & other.keys():
            self.same(own[key], other[key])
        for rows, rest, reason in ((other, own, only_theirs), (own, other, only_ours)):
            for key in rows.keys() - rest.keys():
                self.differs(reason and reason(rows[key]), rows is own, rows[key])

    def elements(self):
        for id_ in self.some("SELECT Object_ID FROM t_object"):
            self.same(*self.ask("ea_get_element", elementId=id_, limit=50))
            own, other = self.ask("ea_get_connectors", elementId=id_)
            self.same(own, other)
        for id_ in self.some(
            "SELECT Start_Object_ID FROM t_connector JOIN t_object ON Object_ID = Start_Object_ID"
        ):
            self.same(*self.ask("ea_get_connectors", elementId=id_, direction="outgoing"))
        for id_ in self.some("SELECT DISTINCT Object_ID FROM t_objectscenarios"):
            self.same(*self.ask("ea_get_scenarios", elementId=id_))

    def packages(self):
        for id_ in [0, *self.some("SELECT Package_ID FROM t_package")]:
            self.same(*self.ask("ea_get_package_tree", packageId=id_))
            for tool in ("ea_list_elements", "ea_list_diagrams") if id_ else ():
                self.same(*self.ask(tool, packageId=id_, limit=3))
        self.same(*self.ask("ea_list_diagrams", nameContains="E", limit=2, offset=1))

    def diagrams(self):
        for id_ in self.some("SELECT Diagram_ID FROM t_diagram"):
            own, other = self.ask("ea_get_diagram_elements", diagramId=id_)
            placed = {row["Object_ID"] for row in other["elements"]}

            def not_shown(row, id_=id_, placed=placed):
                sql = "SELECT DiagramID FROM t_connector WHERE Connector_ID = ?"
                if self.column(sql, row["id"])[0] not in (None, 0, id_):
                    return "messages of other diagrams are left out"
                return {
                    row["source"]["id"],
                    row["dest"]["id"],
                } - placed and "stale lines are left out"

            lines = own.pop("connectors"), other.pop("connectors")
            self.same_rows(*lines, lambda row: row["id"], only_theirs=not_shown)
            del other["_meta"]["connectors"]
            self.same(own, other)

    def names(self):
        names = self.some("SELECT Name FROM t_object WHERE trim(Name) != ''")
        for reference in names + self.some("SELECT ea_guid FROM t_object"):
            own, other = (a["candidates"] for a in self.ask("ea_resolve", reference=reference))
            self.same_rows(
                own,
                other,
                lambda row: (row["type"], row["id"]),
                only_ours=lambda row: (
                    row["name"] != " ".join(row["name"].split())
                    and "stray spaces in names do not count"
                ),
            )
        for name in names:
            terms = re.findall(r"[^\W\d_]{4,}", name)
            for tool, more in (
                ("ea_search", {}),
                ("ea_search_and_any_of", {"andAnyOf": terms[1:3]}),
            ):
                if terms:
                    self.search(*self.ask(tool, requiredTerms=terms[:1], limit=100_000, **more))

    def search(self, own, other):
        def in_more_places(row):
            places = {one["matchedIn"] for one in row["matches"]}
            sql = "SELECT 1 FROM t_attributeconstraints WHERE Object_ID = ?"
            if "t_objectconstraint.Notes" in places and self.column(sql, row["Object_ID"]):
                return "the constraints of attributes are searched"
            is_new = row["_meta"]["matches"]["truncated"] or any("." not in one for one in places)
            return is_new and "tags, steps, constraints and connectors are searched"

        rows = own["results"], other["results"]
        self.same_rows(*rows, lambda row: row["Object_ID"], only_ours=in_more_places)

    def schema(self):
        own, other = (answer["tables"] for answer in self.ask("ea_get_schema"))
        self.same_rows(
            own,
            other,
            lambda row: row["table"],
            only_theirs=lambda row: CLOSED.fullmatch(row["table"]) and "private tables are closed",
        )
        for table in ("t_object", "t_connector", "t_objectconstraint"):
            self.same(*self.ask("ea_get_schema", tableName=table))
        own, other = self.ask("ea_get_model_info")
        del other["configuration"]["source"]
        self.same(own, other)


def main():
    models, tally = DATA / "models", Counter()
    for path in [models / name for name in sys.argv[1:]] or sorted(models.glob("*.qea*")):
        print(path.name)
        uri = f"{path.as_uri()}?mode=ro&immutable=1"
        with (
            closing(sqlite3.connect(uri, uri=True)) as db,
            ours(path) as own,
            theirs(path) as other,
        ):
            check = Check(db, own, other, tally)
            for part in (check.elements, check.packages, check.diagrams, check.names, check.schema):
                part()
    for reason, count in tally.most_common():
        print(f"{count:8,} {reason}")
    return int(tally["UNEXPLAINED"] > 0 or not tally)


if __name__ == "__main__":
    sys.exit(main())
