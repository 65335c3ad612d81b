# The Deployment's own proxy carries public hosts, which LibreChat then cannot resolve.
kind: ChatUI
spec:
  ingress: {host: chat.example.com}
  allowedServers: [{namespace: team-a, hosts: [sso.example.com]}, {namespace: team-b}]
  librechat: {deploymentRef: {name: librechat}}
---
kind: Deployment
metadata: {name: librechat, annotations: {core.navique.com/chat-ui: main}}
spec:
  selector: {}
  template:
    spec:
      containers:
        - name: librechat
          image: librechat:v0.8.8
          readinessProbe: {httpGet: {path: /readyz, port: 3080}}
          env:
            - {name: HTTPS_PROXY, value: 'http://proxy:3128'}
            - {name: NO_PROXY, value: '.svc,direct.example.com'}
---
kind: MCPServer
metadata: {namespace: team-a, name: proxied}
spec:
  mode: external
  external: {url: 'https://mcp.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
kind: MCPServer
metadata: {namespace: team-a, name: direct}
spec:
  mode: external
  external: {url: 'https://direct.example.com/mcp'}
  chatUIRefs: [{namespace: chat, name: main}]
---
# It signs in at a host that another team's server has listed, which must not put it out.
kind: MCPServer
metadata: {namespace: team-b, name: crm}
spec:
  mode: external
  external:
    url: https://crm.example.com/mcp
    oauth: {interactive: {authorizationURL: 'https://mcp.example.com/a', tokenURL: 'https://mcp.example.com/t'}}
  chatUIRefs: [{namespace: chat, name: main}]
---
# The proxy carries its URL, and the admin has listed its sign-in host for this team.
kind: MCPServer
metadata: {namespace: team-a, name: erp}
spec:
  mode: external
  external:
    url: https://erp.example.com/mcp
    oauth: {interactive: {authorizationURL: 'https://sso.example.com/a', tokenURL: 'https://sso.example.com/t'}}
  chatUIRefs: [{namespace: chat, name: main}]
---
# That sign-in host is not listed for this team.
kind: MCPServer
metadata: {namespace: team-b, name: erp}
spec:
  mode: external
  external:
    url: https://erp.example.com/mcp
    oauth: {interactive: {authorizationURL: 'https://sso.example.com/a', tokenURL: 'https://sso.example.com/t'}}
  chatUIRefs: [{namespace: chat, name: main}]
