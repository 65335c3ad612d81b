# A variable in a URL becomes one of secretVars.
# import: 0
# says: servers imported: 1 of 1
# renders: sse?space=eu&token=${NAVIQUE_MCP_WIKI_WIKI_KEY_
version: 1.3.17
mcpServers:
  wiki: {type: sse, url: "https://wiki.example.com/sse?space=eu&token=${WIKI_KEY}"}
