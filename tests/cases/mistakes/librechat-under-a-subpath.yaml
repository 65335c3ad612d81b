# The callback keeps its scheme, port and path.
# import: 0
# says: spec.librechat.publicURL is set to
# renders: http://intranet.example.com:8080/ai/api/mcp/wiki/oauth/callback
version: 1.3.17
mcpServers:
  wiki:
    type: streamable-http
    url: https://wiki.example.com/mcp
    oauth: {redirect_uri: "http://intranet.example.com:8080/ai/api/mcp/wiki/oauth/callback"}
