"""The five tools of Arch MCP Server, with its names, parameters and response keys, and search."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import Annotated

import pandas as pd
from mcp_types import ContentBlock, TextContent

from eamodel.analysis.search import document_search
from eamodel.errors import InputError
from eamodel.inputs.docs import Docs
from eamodel.mcp.paging import BUDGET, framed, to_text
from eamodel.mcp.tool import Call, Positive, RefusalError, tool
from eamodel.reports.json import Json

_KEYS = [
    *("uri", "file_path", "area", "lang", "category", "project", "mime_type", "size"),
    *("description", "title", "status", "date", "superseded_by", "front_matter"),
]
_MAX_LIMIT = 200
#: An overview gives a decision in the list, by area, by language and under two types.
_OVERVIEW_COPIES = 5


def _docs(call: Call) -> Docs:
    if call.docs is None:
        raise InputError("This needs the server to be started with --docs-root FOLDER.")
    return call.docs


def _window(call: Call, key: str, rows: pd.DataFrame, *more: str, copies: int = 1) -> Json:
    description = rows["description"].mask(rows["description"] == "", rows["title"])
    described = rows.assign(file_path=rows["path"], description=description)[[*_KEYS, *more]]
    warnings = _docs(call).warnings
    window = call.pager.window(key, framed(described), copies=copies)
    return window | ({"warnings": warnings} if warnings else {})


def _having(rows: pd.DataFrame, **filters: str | None) -> pd.DataFrame:
    for column, alternatives in filters.items():
        if alternatives is not None:
            wanted = [one.strip().casefold() for one in alternatives.split("|")]
            values = rows[column].explode().astype("str").str.casefold()
            rows = rows[rows.index.isin(values.index[values.isin(wanted)])]
    return rows


@tool("list", BUDGET, reads_model=False)
def get_resource_content(
    call: Call, path: Annotated[str, "A docs:// URI from one of the document lists."]
) -> list[ContentBlock]:
    """Read the text of one architecture document. Here limit and offset count characters."""
    text, start = _docs(call).document(path)["text"], call.pager.offset
    part = text[start : start + call.pager.limit]
    place = call.pager.place(len(text), len(part))
    texts = [part, to_text(place)] if place["truncated"] else [part]
    return [TextContent(type="text", text=one) for one in texts]


@tool("list", 50, reads_model=False)
def get_docs_list(
    call: Call,
    area: Annotated[str | None, "Such as architecture, openapi or backend."] = None,
    lang: Annotated[str | None, "The programming language of an agreement."] = None,
    category: Annotated[
        str | None, "Such as adr, c1, c2, c3, c4, erd, openapi, agreements."
    ] = None,
    page: Annotated[Positive, "Counted from 1."] = 1,
) -> Json:
    """List the architecture documents beside the model: decisions, diagrams, specs, agreements.

    Each filter takes alternatives joined by a vertical bar, as in "c1|c2".
    """
    limit = call.pager.limit
    if limit > _MAX_LIMIT:
        raise InputError(f"limit is at most {_MAX_LIMIT}.")
    # Those who count pages rely on each being full. The continuation counts rows.
    offset = call.pager.offset or (page - 1) * limit
    call.pager = replace(call.pager, offset=offset, has_budget=False)
    rows = _having(_docs(call).documents, area=area, lang=lang, category=category)
    return _window(call, "documents", rows) | {
        "current_page": offset // limit + 1,
        "total_pages": math.ceil(len(rows) / limit),
        "limit": limit,
        "total_documents": len(rows),
    }


@tool("list", 200, reads_model=False)
def get_all_adr_documents(call: Call) -> Json:
    """List the architecture decision records by number, each with its status.

    Use it to learn why something is as it is. A superseded decision no longer holds.
    """
    rows = _having(_docs(call).documents, kind="adr").sort_values("number", kind="stable")
    return _window(call, "adr_documents", rows) | {"total_adr_documents": len(rows)}


@tool("list", 15, reads_model=False)
def get_project_overview(
    call: Call, project: Annotated[str, "The project of a document in get_docs_list."]
) -> Json:
    """Show one project's documents, grouped by type, area and language.

    The groups hold the documents of this page, and counts_by_type covers all pages.
    """
    documents = _docs(call).documents
    rows = documents[documents["project"].str.casefold() == project.casefold()]
    if rows.empty:
        known = ", ".join(sorted(set(documents["project"]) - {""}))
        message = f'No document belongs to a project "{project}". Choose from: {known}.'
        raise RefusalError("not_found", message, project=project)
    window = _window(call, "all_documents", rows, copies=_OVERVIEW_COPIES)
    groups: dict[str, Json] = defaultdict(lambda: defaultdict(list))
    for one in window["all_documents"]:
        for category in one["category"]:
            groups["type"][category].append(one)
        groups["area"][one["area"]].append(one)
        groups["language"][one["lang"] or "none"].append(one)
    return {
        "project": project,
        "total_documents": len(rows),
        "total_size": int(rows["size"].sum()),
        "counts_by_type": rows["kind"].value_counts().to_dict(),
        **{f"documents_by_{name}": groups[name] for name in ("type", "area", "language")},
        **window,
    }


@tool("list", 200, reads_model=False)
def get_agreements(call: Call, lang: Annotated[str, "Such as java, php or ts."]) -> Json:
    """List the team's agreements for a programming language: contracts and coding policies."""
    rows = _having(_docs(call).documents, kind="agreement", lang=lang)
    return {"lang": lang, **_window(call, "agreements", rows), "total_agreements": len(rows)}


@tool("list", reads_model=False)
def search_documents(
    call: Call, query: Annotated[str, 'Words and "quoted phrases", all of which must occur.']
) -> Json:
    """Search the text of the architecture documents, whatever the case and accents.

    For the documents that name a model element, use element_details or impact_analysis.
    """
    hits = document_search.search_documents(_docs(call), query)
    return _window(call, "documents", hits, "snippet")


TOOLS = (
    get_resource_content,
    get_docs_list,
    get_all_adr_documents,
    get_project_overview,
    get_agreements,
    search_documents,
)
