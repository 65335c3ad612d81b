configRendered: "Rendered: the config is in ConfigMap main-librechat"
deployment: []
servers:
  team-a/direct as team-a_direct: wired
  team-a/erp as team-a_erp: wired
  team-a/proxied as team-a_proxied: wired
  team-b/crm as team-b_crm: wired
  team-b/erp as team-b_erp: "HostOutsideNamespace: `sso.example.com:443` is allowed a private address for another of the ChatUI's servers; use another host, or ask the ChatUI's admin to add that host to spec.allowedServers[].hosts"
mcpSettings:
  allowedAddresses:
    - crm.example.com:443
    - erp.example.com:443
    - mcp.example.com:443
    - sso.example.com:443
mcpServers:
  team-a_direct:
    type: streamable-http
    url: https://direct.example.com/mcp
    requiresOAuth: false
    timeout: 60000
    startup: false
  team-a_erp:
    type: streamable-http
    url: https://erp.example.com/mcp
    requiresOAuth: true
    oauth:
      authorization_url: https://sso.example.com/a
      token_url: https://sso.example.com/t
      redirect_uri: https://chat.example.com/api/mcp/team-a_erp/oauth/callback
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
