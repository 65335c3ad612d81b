# Probes are on in `chat` only.
kind: ChatUI
spec:
  mcpRefs: [{name: approved}, {name: changed}, {name: new}, {name: repointed}, {name: crashed}, {name: edited}]
  allowedServers: [{namespace: team-a}]
---
kind: PlatformConfig
spec: {mcp: {probes: {namespaces: [chat]}}}
---
kind: Given
holds:
  crashed: {reason: RolloutFailed, version: /1}
  edited: {reason: RolloutFailed, version: /1}
---
kind: MCPServer
metadata: {name: approved, generation: 1}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}, tools: {onChange: Unwire, approved: {search: 'sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'}}}
status:
  conditions: [{type: ToolsApproved, status: 'True', reason: A, message: '', observedGeneration: 1, lastTransitionTime: '2026-01-01T00:00:00Z'}]
  probe:
    serverInfo: {name: a, version: '1'}
    protocolVersion: '2025-06-18'
    toolCount: 1
    tools: [{name: search, digest: 'sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'}]
---
kind: MCPServer
metadata: {name: changed, generation: 1}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}, tools: {onChange: Unwire, approved: {search: 'sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'}}}
status:
  conditions: [{type: ToolsApproved, status: 'True', reason: A, message: '', observedGeneration: 1, lastTransitionTime: '2026-01-01T00:00:00Z'}]
  probe:
    serverInfo: {name: a, version: '1'}
    protocolVersion: '2025-06-18'
    toolCount: 1
    tools: [{name: search, digest: 'sha256:bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb'}]
---
kind: MCPServer
metadata: {name: new, generation: 1}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}, tools: {onChange: Unwire, approved: {search: 'sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'}}}
---
kind: MCPServer
metadata: {name: repointed, generation: 1}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}, tools: {onChange: Unwire, approved: {search: 'sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'}}}
status:
  conditions: [{type: ToolsApproved, status: 'True', reason: A, message: '', observedGeneration: 1, lastTransitionTime: '2026-01-01T00:00:00Z'}]
  probe:
    serverInfo: {name: a, version: '1'}
    protocolVersion: '2025-06-18'
    toolCount: 1
    tools: [{name: search, digest: 'sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'}]
    endpoint: another
---
kind: MCPServer
metadata: {namespace: team-a, name: unprobed}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  tools: {onChange: Unwire, approved: {search: 'sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'}}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {name: crashed, generation: 1}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}}
---
kind: MCPServer
metadata: {name: edited, generation: 2}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}}
