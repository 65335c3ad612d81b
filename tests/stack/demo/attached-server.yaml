apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: wiki, namespace: team-b}
spec:
  mode: external
  external:
    url: http://wiki.team-b.svc:8080/mcp
  chatUIRefs: [{namespace: default, name: chat}]
