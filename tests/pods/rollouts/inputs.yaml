# What each chat starts with.
apiVersion: v1
kind: ConfigMap
metadata: {name: base}
data:
  librechat.yaml: |
    version: 1.3.5
    interface: {customWelcome: first-welcome}
---
apiVersion: v1
kind: Secret
metadata: {name: docs-auth}
stringData: {Authorization: first-token}
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: docs}
spec:
  mode: external
  external:
    url: https://docs.example.com/first-path
    headersSecretRef: {name: docs-auth}
