# What users stored. The new `wiki` failed, and is held back.
apiVersion: v1
data:
  Authorization: Zmlyc3QtdG9rZW4=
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
    interface: {customWelcome: first-welcome}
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
    url: https://docs.example.com/first-path
  mode: external
  tools:
    deny:
    - delete_*
---
apiVersion: core.navique.com/v1alpha1
kind: ChatUI
metadata:
  finalizers:
  - core.navique.com/release-deployment
  name: chat
  namespace: team-a
spec:
  allowedServers:
  - connectAtStartup: true
    namespace: team-b
    requireApproval: true
  approvedServers:
  - name: maps
    namespace: team-b
    url: https://maps.example.com/mcp
  - name: wiki
    namespace: team-b
  - name: disabled
    namespace: team-b
  blockedServers:
  - name: blocked
    namespace: team-b
    reason: incident 4711
  librechat:
    baseConfigRef:
      name: base
    deploymentRef:
      name: librechat
    rollout:
      minInterval: 1s
      windows:
      - duration: 2h
        schedule: 0 2 * * *
        timeZone: Europe/Warsaw
    toolRules: true
  mcpRefs:
  - name: docs
  - name: crm
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    kubernetes.io/metadata.name: team-b
  name: team-b
spec:
  finalizers:
  - kubernetes
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: blocked
  namespace: team-b
spec:
  chatUIRefs:
  - name: chat
    namespace: team-a
  external:
    url: https://blocked.example.com/mcp
  mode: external
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: disabled
  namespace: team-b
spec:
  chatUIRefs:
  - name: chat
    namespace: team-a
  disabled: true
  external:
    url: https://disabled.example.com/mcp
  mode: external
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: maps
  namespace: team-b
spec:
  chatUIRefs:
  - name: chat
    namespace: team-a
  external:
    url: https://maps.example.com/mcp
  mode: external
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: unapproved
  namespace: team-b
spec:
  chatUIRefs:
  - name: chat
    namespace: team-a
  external:
    url: https://unapproved.example.com/mcp
  mode: external
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: wiki
  namespace: team-b
spec:
  chatUIRefs:
  - name: chat
    namespace: team-a
  external:
    url: https://wiki.example.com/mcp
  mode: external
