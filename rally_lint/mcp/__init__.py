"""The MCP server, through which an agent calls the operations as tools."""
