# LibreChat would exit on this base, and there is no last good one.
kind: ChatUI
spec:
  mcpRefs: [{name: docs}]
  librechat: {baseConfigRef: {name: base}}
---
kind: ConfigMap
metadata: {name: base}
data: {librechat.yaml: 'cache: "true"'}
---
kind: MCPServer
metadata: {name: docs}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}}
