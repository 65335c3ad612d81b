# A token placeholder needs an SSO login, just as on-behalf-of OAuth does.
# lint: 20 warning ref-unwired spec.mcpRefs[0]
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: wiki}
spec:
  mode: external
  external:
    url: https://wiki.example.com/mcp
    requestHeaders: {X-Graph: "{{LIBRECHAT_GRAPH_ACCESS_TOKEN}}"}
---
apiVersion: core.navique.com/v1alpha1
kind: PlatformConfig
metadata: {name: default}
spec:
  mcp: {security: {tokenHosts: [wiki.example.com]}}
---
apiVersion: core.navique.com/v1alpha1
kind: ChatUI
metadata: {name: chat}
spec:
  mcpRefs: [{name: wiki}]
