# LibreChat hides the tools until each user has entered a value that is never sent.
# lint: 8 warning variable-unused spec.customUserVars[KEY]
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: wiki}
spec:
  mode: external
  customUserVars:
    SPACE: {title: Space}
    KEY: {title: Key}
  external:
    url: https://wiki.example.com/mcp
    headers: {X-Space: "{{SPACE}}"}
