configRendered: "BaseConfigMismatch: LibreChat may refuse or ignore parts of the base config. cache: is a string, so LibreChat exits; write true or false, unquoted [base-config]"
deployment: NoDeploymentRef
servers:
  chat/docs as docs: wired
mcpSettings: null
mcpServers:
  docs:
    type: streamable-http
    url: https://mcp.example.com/mcp
    requiresOAuth: false
    timeout: 60000
