configRendered: "Rendered: the config is in ConfigMap main-librechat"
deployment: []
servers:
  team-a/direct as team-a_direct: wired
  team-a/proxied as team-a_proxied: wired
mcpSettings:
  allowedAddresses:
    - mcp.example.com:443
mcpServers:
  team-a_direct:
    type: streamable-http
    url: https://direct.example.com/mcp
    requiresOAuth: false
    timeout: 60000
    startup: false
  team-a_proxied:
    type: streamable-http
    url: https://mcp.example.com/mcp
    requiresOAuth: false
    timeout: 60000
    startup: false
