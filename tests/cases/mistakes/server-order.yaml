# Servers are rendered sorted by name, which a note says.
# import: 0
# says: rendered in the order of their names
version: 1.3.17
mcpServers:
  wiki: {type: sse, url: "https://wiki.example.com/sse", requiresOAuth: false}
  docs: {type: sse, url: "https://docs.example.com/sse", requiresOAuth: false}
