configRendered: "Rendered: the config is in ConfigMap main-librechat"
deployment: NoDeploymentRef
servers:
  team-a/renamed as wiki: wired
  team-b/wiki as team-b_wiki: wired, but another server has its title, so users see its name; change spec.displayName
  team-b/local as team-b_local: "StdioNotAttachable: a stdio server would run inside the shared LibreChat's pod; run it as a Service in this namespace, and use mode external"
  team-b/graph as team-b_graph: "TokenHostRequired: on-behalf-of OAuth would send users' tokens to `mcp.example.com`; have that host added to the PlatformConfig's security.tokenHosts"
  team-b/fourth as team-b_fourth: "TooManyServers: the ChatUI takes 3 servers from this namespace, the oldest first; detach one, or ask its admin to raise spec.allowedServers[].maxServers"
  team-c/approved as team-c_approved: wired
  team-c/blocked as team-c_blocked: "Blocked: the ChatUI's admin has blocked it (incident 4711)"
  team-c/moved as team-c_moved: "ApprovalRequired: it is approved for another URL; ask the ChatUI's admin to update spec.approvedServers"
  team-c/new as team-c_new: "ApprovalRequired: ask the ChatUI's admin to add this server to spec.approvedServers"
  team-d/invalid as team-d_invalid: "Blocked: the ChatUI's admin has blocked it"
  stranger/docs: "spec.chatUIRefs[0]: it will not be attached (NotAllowedByChatUI); there is no ChatUI `chat/main` that admits this namespace; check the name, and ask its admin to add this namespace to spec.allowedServers [not-attached]"
mcpSettings: null
mcpServers:
  team-b_wiki:
    type: streamable-http
    url: https://mcp.example.com/mcp
    requiresOAuth: false
    timeout: 60000
    startup: false
  team-c_approved:
    type: streamable-http
    url: https://mcp.example.com/mcp
    requiresOAuth: false
    timeout: 60000
    startup: false
  wiki:
    type: streamable-http
    url: https://mcp.example.com/mcp
    requiresOAuth: false
    title: Wiki
    timeout: 60000
