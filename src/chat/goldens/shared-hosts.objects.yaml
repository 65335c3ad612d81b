# Which hosts a team may have LibreChat call. `tools` is also a top-level domain.
kind: ChatUI
spec:
  mcpRefs: [{name: search}]
  allowedServers: [{namespace: team-a, hosts: [erp.example.com]}, {namespace: tools}]
  librechat: {extraAllowedOrigins: ['https://sso.example.com']}
---
kind: MCPServer
metadata: {name: search}
spec: {mode: external, external: {url: 'http://search/mcp'}}
---
kind: Service
metadata: {namespace: team-a, name: wiki}
spec: {selector: {app: a}}
---
kind: Service
metadata: {namespace: team-a, name: alias}
spec: {type: ExternalName, externalName: mcp.example.com}
---
kind: Service
metadata: {namespace: team-a, name: erp}
spec: {type: ExternalName, externalName: erp.example.com}
---
kind: Service
metadata: {namespace: team-a, name: manual}
spec: {}
---
kind: Service
metadata: {namespace: tools, name: vendor}
spec: {selector: {app: a}}
---
kind: MCPServer
metadata: {namespace: team-a, name: service}
spec:
  mode: external
  external: {url: 'http://wiki.team-a.svc:8080/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
# It is wired and not listed, so LibreChat checks its address.
kind: MCPServer
metadata: {namespace: team-a, name: public}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
# Another team's namespace and Service do not make this name a private one.
kind: MCPServer
metadata: {namespace: team-a, name: vendor}
spec:
  mode: external
  external: {url: 'https://vendor.tools/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-a, name: listed}
spec:
  mode: external
  external: {url: 'https://erp.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-a, name: listed-alias}
spec:
  mode: external
  external: {url: 'http://erp.team-a.svc/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-a, name: no-service-yet}
spec:
  mode: external
  external: {url: 'http://later.team-a.svc/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-a, name: own-proxy}
spec:
  mode: external
  external: {url: 'https://erp.example.com/mcp', proxy: 'http://wiki.team-a.svc:3128'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-a, name: alias}
spec:
  mode: external
  external: {url: 'http://alias.team-a.svc/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-a, name: no-selector}
spec:
  mode: external
  external: {url: 'http://manual.team-a.svc/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-a, name: bare-name}
spec:
  mode: external
  external: {url: 'http://search/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-a, name: neighbour}
spec:
  mode: external
  external: {url: 'http://vendor.tools.svc/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-a, name: public-proxy}
spec:
  mode: external
  external: {url: 'http://wiki.team-a.svc/mcp', proxy: 'http://proxy.example.com'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-a, name: behind-proxy}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp', proxy: 'http://wiki.team-a.svc:3128'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: tools, name: ambiguous}
spec:
  mode: external
  external: {url: 'http://vendor.tools/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: tools, name: anothers-host}
spec:
  mode: external
  external: {url: 'https://ERP.example.com./mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: tools, name: admins-origin}
spec:
  mode: external
  external: {url: 'https://sso.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
