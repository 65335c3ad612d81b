{{- $values := .Values.grafanaDashboard }}
{{- if $values.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: mcp-gate-dashboard
  namespace: navique-system
  labels:
    {{- include "mcp-gate.overlay" (list (include "mcp-gate.labels" "metrics" | fromYaml) $values.labels) | nindent 4 }}
  {{- with $values.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  mcp-gate.json: |
    {{- .Files.Get "monitoring/dashboard.json" | trim | nindent 4 }}
{{- end }}
