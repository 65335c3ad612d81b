# What follows from the Deployment. A tag with a suffix counts as its version.
kind: ChatUI
spec:
  mcpRefs: [{name: graph}, {name: ruled}, {name: docs}]
  sso: {issuer: 'https://sso.example.com'}
  librechat: {deploymentRef: {name: librechat}, toolRules: true}
---
kind: Deployment
metadata: {name: librechat, annotations: {core.navique.com/chat-ui: main}}
spec:
  selector: {}
  strategy: {type: Recreate}
  template:
    spec:
      containers:
        - name: librechat
          image: librechat:v0.8.7-custom
          env: [{name: OPENID_SCOPE, value: openid}, {name: PROXY, value: 'http://proxy:3128'}]
---
kind: MCPServer
metadata: {name: graph}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp', oauth: {onBehalfOf: {scopes: [read]}}}}
---
kind: MCPServer
metadata: {name: ruled}
spec: {mode: external, external: {url: 'https://mcp.example.com/mcp'}, tools: {deny: [delete]}}
---
kind: MCPServer
metadata: {name: docs}
spec: {mode: external, external: {url: 'http://docs.chat.svc/mcp'}}
