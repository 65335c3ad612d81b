configRendered: "Rendered: the config is in ConfigMap main-librechat"
deployment: []
servers:
  team-a/direct as team-a_direct: wired
  team-a/proxied as team-a_proxied: wired
  team-b/crm as team-b_crm: wired
mcpSettings:
  allowedAddresses:
    - crm.example.com:443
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
  team-b_crm:
    type: streamable-http
    url: https://crm.example.com/mcp
    requiresOAuth: true
    oauth:
      authorization_url: https://mcp.example.com/a
      token_url: https://mcp.example.com/t
      redirect_uri: https://chat.example.com/api/mcp/team-b_crm/oauth/callback
    timeout: 60000
    startup: false
