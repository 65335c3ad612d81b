# What keeps a listed server out, whichever ChatUI lists it.
kind: ChatUI
spec:
  mcpRefs: [{name: sound}, {name: absent}, {name: invalid}, {name: no-secret}, {name: bad-secret}, {name: login}, {name: search}, {name: disabled}, {name: namesake}, {name: huge}, {name: docs}, {name: mcp-docs}]
  librechat: {toolRules: true}
---
kind: Given
license: []
---
kind: Secret
metadata: {name: auth}
stringData: {X-Key: hunter2}
---
kind: Secret
metadata: {name: broken}
stringData: {'X Key': hunter2}
---
kind: MCPServer
metadata: {name: sound}
spec: {mode: external, external: {url: 'http://sound/mcp', headersSecretRef: {name: auth}}}
---
kind: MCPServer
metadata: {name: invalid}
spec: {mode: external, external: {url: 'ftp://invalid'}}
---
kind: MCPServer
metadata: {name: no-secret}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp', headersSecretRef: {name: absent}}}
---
kind: MCPServer
metadata: {name: bad-secret}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp', headersSecretRef: {name: broken}}}
---
kind: MCPServer
metadata: {name: login}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp', oauth: {interactive: {}}}}
---
kind: MCPServer
metadata: {name: search}
spec: {mode: catalog, catalog: websearch}
---
kind: MCPServer
metadata: {name: disabled}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}, disabled: true}
---
kind: MCPServer
metadata: {name: namesake}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}, serverName: sound}
---
kind: MCPServer
metadata: {name: huge}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp', headers: {A: A_LONG_TEXT}}, description: A_LONG_TEXT, serverInstructions: A_LONG_TEXT, iconPath: A_LONG_TEXT}
---
kind: MCPServer
metadata: {name: docs}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}, tools: {deny: [delete]}}
---
# Its tools would end in `_mcp_docs`, as those of `docs` do.
kind: MCPServer
metadata: {name: mcp-docs}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}, serverName: mcp_docs}
