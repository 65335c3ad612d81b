# The base config names a server that the ChatUI does not have.
# lint: 23 warning server-unknown modelSpecs.list[0].mcpServers[1]
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: wiki}
spec:
  mode: external
  external:
    url: https://wiki.example.com/mcp
---
apiVersion: core.navique.com/v1alpha1
kind: ChatUI
metadata: {name: chat}
spec:
  mcpRefs: [{name: wiki}]
  librechat: {baseConfigRef: {name: base}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: base}
data:
  librechat.yaml: |
    version: 1.3.17
    modelSpecs:
      list: [{name: a, label: A, preset: {endpoint: openAI}, mcpServers: [wiki, Wiki]}]
