# A literal credential is noticed in an argument and in a variable.
# lint: 8 warning inline-credential spec.stdio.args[3]
# lint: 9 warning inline-credential spec.stdio.env[WIKI_PASSWORD]
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: wiki}
spec:
  mode: stdio
  stdio:
    command: wiki
    args: [--port, "80", --access-token, Hq7Tn2Vx9Lb4Rw6Zc1Mk8Pd3Yf5Gs0Ja]
    env: {WIKI_PASSWORD: Hq7Tn2Vx9Lb4Rw6Zc1Mk8Pd3Yf5Gs0Ja, LOG_LEVEL: debug}
---
apiVersion: core.navique.com/v1alpha1
kind: PlatformConfig
metadata: {name: default}
spec:
  mcp: {security: {stdioNamespaces: [default]}}
