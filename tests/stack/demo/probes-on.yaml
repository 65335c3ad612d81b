apiVersion: core.navique.com/v1alpha1
kind: PlatformConfig
metadata: {name: default}
spec:
  mcp:
    security: {allowLoopback: true}
    probes: {namespaces: [notes], interval: 2s}
