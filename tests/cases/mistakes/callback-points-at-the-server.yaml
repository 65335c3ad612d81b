# The MCP server's own address must not be taken for LibreChat's.
# lint: 6 warning librechat-ignored mcpServers.wiki.oauth.redirect_uri
# import: 0
# says: you still need to set the ChatUI's spec.ingress.host
# silent: is set to wiki.example.com
version: 1.3.17
mcpServers:
  wiki:
    type: streamable-http
    url: https://wiki.example.com/mcp
    oauth: {redirect_uri: "https://wiki.example.com/auth/done"}
