# requestHeaders stay apart from headers, where a body placeholder would hide the tools.
# import: 0
# silent: warning: mcpServers
# renders: requestHeaders:
version: 1.3.17
mcpServers:
  wiki:
    type: streamable-http
    url: https://wiki.example.com/mcp
    oauth: {redirect_uri: "https://chat.example.com/api/mcp/wiki/oauth/callback"}
    requestHeaders: {X-Message: "{{LIBRECHAT_BODY_MESSAGEID}}"}
