"""Build the pages that follow from the code: the dependency rules, the commands, the notebooks."""

import os
from collections import defaultdict
from pathlib import Path

from mkdocs.structure.files import File
from nbconvert import MarkdownExporter

import eamodel
from eamodel.cli import command_parsers
from eamodel.model.rules import RULES

NOTEBOOKS = sorted(Path(__file__).parent.parent.glob("notebooks/*.ipynb"))


def dependency_rules():
    """The table of rules that `model.dependencies` follows."""
    names = defaultdict(list)
    for (is_archimate, name), rule in RULES.items():
        names["ArchiMate" if is_archimate else "UML, SysML, BPMN", rule.value].append(name)
    rows = [f"| {notation} | {', '.join(of)} | {rule} |" for (notation, rule), of in names.items()]
    return "\n".join(["| Notation | Relationship | Dependent → supplier |", "|---|---|---|", *rows])


def command_help():
    """The help of every subcommand."""
    os.environ["COLUMNS"] = "92"
    jobs = command_parsers()[1].items()
    return "\n".join(f"## {name}\n\n```text\n{job.format_help()}```\n" for name, job in jobs)


def public_names():
    """An entry for each public name, which mkdocstrings fills."""
    members = (getattr(eamodel, name) for name in sorted(eamodel.__all__, key=str.swapcase))
    return "\n".join(f"::: {member.__module__}.{member.__name__}\n" for member in members)


def on_config(config):
    """List the notebooks in the navigation."""
    section = next(entry for entry in config.nav if "Notebooks" in entry)
    section["Notebooks"] = [f"notebooks/{notebook.stem}.md" for notebook in NOTEBOOKS]


def on_files(files, config):
    """Add each notebook as a page, with its stored outputs."""
    for notebook in NOTEBOOKS:
        text, resources = MarkdownExporter().from_filename(
            str(notebook), resources={"output_files_dir": notebook.stem}
        )
        text = text.replace("# NBVAL_CHECK_OUTPUT\n", "")
        for name, content in {f"{notebook.stem}.md": text, **resources["outputs"]}.items():
            files.append(File.generated(config, f"notebooks/{name}", content=content))


def on_page_markdown(markdown, **_):
    """Fill in the generated parts of a page."""
    for make in (dependency_rules, command_help, public_names):
        if (mark := f"<!-- {make.__name__.replace('_', ' ')} -->") in markdown:
            markdown = markdown.replace(mark, make())
    return markdown
