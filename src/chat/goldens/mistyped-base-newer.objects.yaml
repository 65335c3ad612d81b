# A LibreChat that is newer than our schema may take it.
kind: ChatUI
spec:
  mcpRefs: [{name: docs}]
  librechat: {baseConfigRef: {name: base}, version: v1.0.0}
---
kind: ConfigMap
metadata: {name: base}
data: {librechat.yaml: 'cache: "true"'}
---
kind: MCPServer
metadata: {name: docs}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}}
