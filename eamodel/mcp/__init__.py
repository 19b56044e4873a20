"""The MCP adapter: each tool converts arguments, calls the library and pages the answer."""
