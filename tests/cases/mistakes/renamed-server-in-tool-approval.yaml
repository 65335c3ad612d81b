# Tool rules follow a server that import has to rename.
# lint: 6 warning server-name mcpServers.wiki.eu
# import: 0
# says: changed to the server's new key, wiki-eu
# renders: drop_*_mcp_wiki-eu
version: 1.3.17
endpoints:
  agents:
    toolApproval: {enabled: true, mode: bypass, deny: ["drop_*_mcp_wiki.eu"]}
mcpServers:
  wiki.eu: {type: sse, url: "https://wiki.example.com/sse", requiresOAuth: false}
