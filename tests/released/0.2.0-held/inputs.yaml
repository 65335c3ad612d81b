# What users stored. The base, the edit of `docs` and the new `wiki` failed, and are held back.
apiVersion: v1
data:
  Authorization: c2Vjb25kLXRva2Vu
kind: Secret
metadata:
  name: docs-auth
  namespace: team-a
type: Opaque
---
apiVersion: v1
data:
  librechat.yaml: |
    version: 1.3.5
    interface: {customWelcome: second-welcome}
kind: ConfigMap
metadata:
  name: base
  namespace: team-a
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: crm
  namespace: team-a
spec:
  external:
    url: http://crm:8080/mcp
  mode: external
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: docs
  namespace: team-a
spec:
  external:
    headersSecretRef:
      name: docs-auth
    url: https://docs.example.com/second-path
  mode: external
  tools:
    deny:
    - delete_*
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: wiki
  namespace: team-a
spec:
  external:
    url: https://wiki.example.com/mcp
  mode: external
---
apiVersion: core.navique.com/v1alpha1
kind: ChatUI
metadata:
  finalizers:
  - core.navique.com/release-deployment
  name: chat
  namespace: team-a
spec:
  librechat:
    baseConfigRef:
      name: base
    deploymentRef:
      name: librechat
    rollout:
      minInterval: 1s
    toolRules: true
  mcpRefs:
  - name: docs
  - name: crm
  - name: wiki
