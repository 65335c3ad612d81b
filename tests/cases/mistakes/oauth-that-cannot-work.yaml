# LibreChat has no device grant, and a sign-in on several replicas needs Redis.
# lint: 8 warning oauth-unsupported spec.external.oauth.interactive.grantTypes
# lint: 21 warning deployment-unsuitable spec
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: wiki}
spec:
  mode: external
  external:
    url: https://wiki.example.com/mcp
    oauth: {interactive: {grantTypes: [device_code, refresh_token]}}
---
apiVersion: core.navique.com/v1alpha1
kind: ChatUI
metadata: {name: chat}
spec:
  mcpRefs: [{name: wiki}]
  ingress: {host: chat.example.com}
  librechat: {deploymentRef: {name: librechat}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: librechat, annotations: {core.navique.com/chat-ui: chat}}
spec:
  replicas: 2
  selector: {matchLabels: {app: chat}}
  template:
    metadata: {labels: {app: chat}}
    spec: {containers: [{name: chat, image: librechat, readinessProbe: {httpGet: {path: /readyz, port: 3080}}}]}
