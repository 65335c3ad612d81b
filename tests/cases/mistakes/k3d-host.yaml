# This name exists only in a k3d cluster on a laptop.
# lint: 6 warning desktop-host spec.external.url
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: docs}
spec:
  mode: external
  external: {url: "http://host.k3d.internal:8000/mcp"}
