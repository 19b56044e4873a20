"""The twelve tools of enterprise-architect-mcp, with its names, parameters and response keys."""

from eamodel.mcp.compatible import browsing, connectors, elements, resolving, schema, searching

TOOLS = (
    searching.ea_search,
    searching.ea_search_and_any_of,
    elements.ea_get_element,
    browsing.ea_list_elements,
    connectors.ea_get_connectors,
    browsing.ea_get_package_tree,
    connectors.ea_get_diagram_elements,
    browsing.ea_list_diagrams,
    elements.ea_get_scenarios,
    schema.ea_get_schema,
    schema.ea_get_model_info,
    resolving.ea_resolve,
)
