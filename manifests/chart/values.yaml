# No image is published: build one from the Dockerfile and name it here (docs/install.md).
image:
  repository: mcp-gate
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets in navique-system.
  pullSecrets: []

# Turn one off where another operator already owns it.
crds:
  mcpServer: true
  chatUI: true
  platformConfig: true

license:
  # The PEM key that licenses are verified against. Without one, no licensed feature works.
  publicKey: ""

certificates:
  # self-managed: the webhook keeps its own CA. cert-manager: cert-manager does.
  provider: self-managed
  # How long a serving certificate is valid. It is renewed after two thirds of that. cert-manager
  # needs at least 1h.
  lifetime: 720h

webhook:
  replicas: 2
  # Ignore admits specs unchecked while the webhook is down, secret-access included.
  failurePolicy: Fail
  # The pods' HTTPS port. Use 10250 on a private GKE cluster, whose firewall lets the API server
  # reach only that port and 443.
  port: 8443
  # The pods' port for health checks and metrics.
  metricsPort: 8081
  # For an API server that cannot reach pod addresses, as on EKS with a custom CNI. Each replica
  # then needs a node with both ports free, and navique-system must allow privileged pods.
  hostNetwork: false
  # Sized from docs/performance.md. The limit leaves room for the largest reviews. There is no CPU
  # limit, since a throttled webhook slows the API server's clients.
  resources:
    requests: {cpu: 20m, memory: 32Mi}
    limits: {memory: 512Mi}
  extraArgs: []

reconciler:
  # One leads and the others stand by.
  replicas: 2
  # Confines the reconciler and its permissions to these namespaces, which must exist. Empty: all.
  watchNamespaces: []
  # Sized from docs/performance.md. The limit leaves room for 10,000 servers.
  resources:
    requests: {cpu: 20m, memory: 64Mi}
    limits: {memory: 384Mi}
  # Such as --revocation-delay=30m.
  extraArgs: []

catalog:
  # Defaults to <image.repository>-websearch:<image.tag>.
  websearchImage: ""
  # Defaults to the SearXNG release that the reconciler pins. Set it to use a mirror.
  searxngImage: ""

# A level, or a filter such as info,mcp_gate=debug.
logLevel: info

# true leaves every pod's user and group to OpenShift, which refuses pods that name their own. auto
# asks the cluster, which `helm template` cannot do.
openShift: auto

# These apply to the webhook's and the reconciler's pods.
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
# Each field replaces the chart's field of that name. The defaults meet restricted Pod Security.
podSecurityContext: {}
securityContext: {}

# Needs the Prometheus Operator.
serviceMonitor:
  enabled: false
  # The labels that your Prometheus selects ServiceMonitors by.
  labels: {}

# The alerts of monitoring/alerts.yaml. Needs the Prometheus Operator, and the metrics scraped.
prometheusRule:
  enabled: false
  # The labels that your Prometheus selects PrometheusRules by.
  labels: {}
  # Such as [MCPGateToolsNeedReview].
  disabledAlerts: []

# monitoring/dashboard.json, in a ConfigMap for Grafana's dashboard sidecar.
grafanaDashboard:
  enabled: false
  # The labels that the sidecar selects ConfigMaps by.
  labels: {grafana_dashboard: "1"}
  annotations: {}

# Limits who may connect to the operator's pods. Each list holds NetworkPolicy peers, and an empty
# one admits anyone to that port.
networkPolicy:
  enabled: false
  # The API servers, usually as an ipBlock.
  webhookFrom: []
  metricsFrom: []
