# This LibreChat has no `allowedAddresses`.
kind: ChatUI
spec:
  allowedServers: [{namespace: team-a}]
  librechat: {version: v0.8.5}
---
kind: MCPServer
metadata: {namespace: team-a, name: docs}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
