# A private server's OAuth provider is probably private too, and then blocked.
# lint: 14 warning oauth-provider-unlisted spec.mcpRefs[0]
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: wiki}
spec:
  mode: external
  external:
    url: http://wiki:8080/mcp
    oauth: {interactive: {}}
---
apiVersion: core.navique.com/v1alpha1
kind: ChatUI
metadata: {name: chat}
spec:
  mcpRefs: [{name: wiki}]
  ingress: {host: chat.example.com}
