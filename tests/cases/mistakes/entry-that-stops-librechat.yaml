# import fails, like lint, on an entry that makes LibreChat exit.
# lint: 6 error librechat-refused mcpServers.wiki.oauth.client_secret
# import: 1
# says: servers imported: 0 of 1
version: 1.3.17
mcpServers:
  wiki:
    type: streamable-http
    url: https://wiki.example.com/mcp
    oauth: {authorization_url: "https://sso.example.com/a", client_id: chat, client_secret: "${S}"}
