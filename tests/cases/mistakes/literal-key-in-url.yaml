# A literal credential is noticed in a URL's query and path. A project's id is not one.
# lint: 7 warning inline-credential spec.external.url
# lint: 15 warning inline-credential spec.external.url
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: query}
spec:
  mode: external
  external:
    url: https://a.example.com/mcp?profile=eu&exaApiKey=Hq7Tn2Vx9Lb4Rw6Zc1Mk8Pd3Yf5Gs0Ja
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: path}
spec:
  mode: external
  external:
    url: https://a.example.com/s/Hq7Tn2Vx9Lb4Rw6Zc1Mk8Pd3Yf5Gs0Ja/mcp
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: id}
spec:
  mode: external
  external:
    url: https://a.example.com/projects/0f1e2d3c-4b5a-4978-8796-a5b4c3d2e1f0/mcp
