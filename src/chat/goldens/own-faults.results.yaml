configRendered: "Rendered: the config is in ConfigMap main-librechat"
deployment: NoDeploymentRef
servers:
  chat/sound as sound: wired
  chat/absent: "ServerNotFound: there is no MCPServer `absent`; create it, or drop the reference"
  chat/invalid as invalid: "InvalidSpec: spec.external.url: the scheme `ftp` does not work for streamable-http; use http or https [url-scheme]"
  chat/no-secret as no-secret: "SecretNotFound: there is no Secret `absent`; create it in this namespace"
  chat/bad-secret as bad-secret: "InvalidSecret: key `X Key` of Secret `broken` is not a valid header name; rename it"
  chat/login as login: "MCPOAuthUnlicensed: spec.external.oauth: this needs the license feature mcp-oauth, but no license is installed; install a license that has it [license-oauth]"
  chat/search as websearch: "MCPCatalogUnlicensed: spec.catalog: this needs the license feature bundled-mcp-catalog, but no license is installed; install a license that has it [license-catalog]"
  chat/disabled as disabled: "Disabled: its spec.disabled is true"
  chat/namesake as sound: "DuplicateServerName: the MCPServer `sound` holds the server name `sound`; set another spec.serverName on this server, or drop that one from spec.mcpRefs"
  chat/huge as huge: "ConfigTooLarge: librechat.yaml would pass a ConfigMap's 1 MB; shorten this server's texts"
  chat/docs as docs: wired
  chat/mcp-docs as mcp_docs: "DuplicateServerName: tool rules cannot tell its tools from those of the server `docs`; set a spec.serverName that does not start with `mcp_`"
mcpSettings:
  allowedDomains:
    - http://sound
    - https://mcp.example.com
  allowedAddresses:
    - sound:80
mcpServers:
  docs:
    type: streamable-http
    url: https://mcp.example.com/mcp
    requiresOAuth: false
    timeout: 60000
  sound:
    type: streamable-http
    url: http://sound/mcp
    headers:
      X-Key: ${NAVIQUE_MCP_SOUND_X_KEY_EF668869E29E1F02}
    requiresOAuth: false
    timeout: 60000
