configRendered: "Rendered: the config is in ConfigMap main-librechat"
deployment:
  - ProxyCatchesServices
  - RecreateStrategy
  - ReadinessProbeMissing
servers:
  chat/graph as graph: "OfflineAccessRequired: it needs OPENID_REUSE_TOKENS, which can fail every SSO login unless the provider issues refresh tokens; add offline_access to the Deployment's OPENID_SCOPE, or set OPENID_REUSE_TOKENS=true there yourself"
  chat/ruled as ruled: "LibreChatTooOld: spec.tools.deny or ask needs LibreChat v0.8.8-rc1, and this one is v0.8.7; upgrade it, or say what it is in the ChatUI's spec.librechat.version"
  chat/docs as docs: wired
mcpSettings:
  allowedDomains:
    - http://docs.chat.svc
  allowedAddresses:
    - docs.chat.svc:80
mcpServers:
  docs:
    type: streamable-http
    url: http://docs.chat.svc/mcp
    requiresOAuth: false
    timeout: 60000
