# What a server needs, and this ChatUI does not offer.
kind: ChatUI
spec:
  mcpRefs: [{name: login}, {name: graph}, {name: ruled}, {name: limited}, {name: search}]
---
kind: Given
isCatalogStarting: true
---
kind: MCPServer
metadata: {name: login}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp', oauth: {interactive: {}}}}
---
kind: MCPServer
metadata: {name: graph}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp', oauth: {onBehalfOf: {scopes: [read]}}}}
---
kind: MCPServer
metadata: {name: ruled}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}, tools: {ask: [send]}}
---
kind: MCPServer
metadata: {name: limited}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}, audience: {groups: [finance]}}
---
kind: MCPServer
metadata: {name: search}
spec: {mode: catalog, catalog: websearch}
