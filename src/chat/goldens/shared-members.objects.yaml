# Who may join, under which name and title.
kind: ChatUI
spec:
  sso: {issuer: 'https://sso.example.com'}
  allowedServers:
    - {namespace: team-a, serverNames: [wiki], connectAtStartup: true}
    - {namespace: team-b, maxServers: 3}
    - {namespace: team-c, requireApproval: true}
    - {namespace: team-d}
  approvedServers:
    - {namespace: team-c, name: approved}
    - {namespace: team-c, name: moved, url: 'https://old.example.com/mcp'}
    - {namespace: team-c, name: blocked}
  blockedServers: [{namespace: team-c, name: blocked, reason: incident 4711}, {namespace: team-d}]
status:
  servers: [{namespace: team-a, name: deleted, serverName: wiki, wired: true}]
---
kind: PlatformConfig
spec: {mcp: {security: {stdioNamespaces: [team-b]}}}
---
# It takes over the name of the object that was deleted.
kind: MCPServer
metadata: {namespace: team-a, name: renamed, creationTimestamp: '2026-01-01T00:00:00Z'}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  serverName: wiki
  displayName: Wiki
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-b, name: wiki, creationTimestamp: '2026-01-02T00:00:00Z'}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  displayName: WIKI
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-b, name: local, creationTimestamp: '2026-01-03T00:00:00Z'}
spec:
  mode: stdio
  stdio: {command: server}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-b, name: graph, creationTimestamp: '2026-01-04T00:00:00Z'}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp', oauth: {onBehalfOf: {scopes: [read]}}}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-b, name: fourth, creationTimestamp: '2026-01-05T00:00:00Z'}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-c, name: approved}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-c, name: moved}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-c, name: new}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-c, name: blocked}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
# A block beats every other reason.
kind: MCPServer
metadata: {namespace: team-d, name: invalid}
spec:
  mode: external
  external: {url: 'ftp://invalid'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: stranger, name: docs}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
