# mcp-remote expands a variable of its own environment in an argument.
# import: 0
# says: servers imported: 1 of 1
# says: mode external
# renders: X-Key:${NAVIQUE_MCP_WIKI_KEY_
version: 1.3.17
mcpServers:
  wiki:
    command: npx
    args: [-y, mcp-remote@latest, "https://wiki.example.com/mcp", --header, "X-Key:${KEY}"]
    env: {KEY: "${WIKI_KEY}"}
