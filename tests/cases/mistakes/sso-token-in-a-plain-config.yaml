# The imported ChatUI needs spec.sso for a token placeholder too.
# import: 0
# says: you still need to set the ChatUI's spec.sso.issuer
version: 1.3.17
mcpServers:
  wiki:
    type: streamable-http
    url: https://wiki.example.com/mcp
    headers: {Authorization: "Bearer {{LIBRECHAT_OPENID_ACCESS_TOKEN}}"}
