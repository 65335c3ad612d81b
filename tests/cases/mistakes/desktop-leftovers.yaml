# Values that worked on a laptop, or were copied from a README.
# lint: 7 warning desktop-host spec.external.url
# lint: 15 warning command-arguments spec.stdio.command
# lint: 23 warning sample-value spec.external.url
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: podman}
spec:
  mode: external
  external:
    url: http://host.containers.internal:8000/mcp
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: joined}
spec:
  mode: stdio
  stdio:
    command: uvx mcp-server-time
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: sample}
spec:
  mode: external
  external:
    url: https://wiki.example.com/mcp?key=YOUR_API_KEY
---
apiVersion: core.navique.com/v1alpha1
kind: PlatformConfig
metadata: {name: default}
spec:
  mcp: {security: {stdioNamespaces: [default]}}
