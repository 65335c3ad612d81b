{{- $values := .Values.prometheusRule }}
{{- if $values.enabled }}
{{- /* The file's threshold is a quarter of the default lifetime. */}}
{{- $quarter := div (include "mcp-gate.lifetimeSeconds" .) 4 }}
{{- $group := first (.Files.Get "monitoring/alerts.yaml" | replace "180 * 3600" (toString $quarter) | fromYaml).groups }}
{{- $disabled := $values.disabledAlerts | default list }}
{{- $unknown := $disabled }}
{{- $rules := list }}
{{- range $group.rules }}
{{- $unknown = without $unknown .alert }}
{{- if not (has .alert $disabled) }}
{{- $rules = append $rules . }}
{{- end }}
{{- end }}
{{- with $unknown }}
{{- fail (printf "prometheusRule.disabledAlerts: no alert is called %s; see monitoring/alerts.yaml" (first .)) }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: mcp-gate
  namespace: navique-system
  labels:
    {{- include "mcp-gate.overlay" (list (include "mcp-gate.labels" "metrics" | fromYaml) $values.labels) | nindent 4 }}
spec:
  groups:
    - name: {{ $group.name }}
      rules:
        {{- toYaml $rules | nindent 8 }}
{{- end }}
