{{- /* Helm keeps its own record in the release's namespace, which must therefore exist already. */}}
{{- range without (list "navique-system" "navique-mcp-system") .Release.Namespace }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: {{ . }}
  labels:
    {{- include "mcp-gate.labels" "" | nindent 4 }}
    {{- /* No lower level allows the host's network. */}}
    pod-security.kubernetes.io/enforce: {{ if and $.Values.webhook.hostNetwork (eq . "navique-system") }}privileged{{ else }}restricted{{ end }}
    pod-security.kubernetes.io/warn: restricted
  annotations:
    {{- include "mcp-gate.keep" $ | nindent 4 }}
{{- end }}
