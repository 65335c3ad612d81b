---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: notes, namespace: notes}
spec:
  mode: external
  external:
    url: http://127.0.0.1:PORT/mcp
