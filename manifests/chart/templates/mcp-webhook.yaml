{{- $port := .Values.webhook.port | int }}
{{- $metricsPort := .Values.webhook.metricsPort | int }}
{{- $hostNetwork := .Values.webhook.hostNetwork }}
{{- if eq $port $metricsPort }}
{{- fail "webhook.port and webhook.metricsPort must differ" }}
{{- end }}
{{- if and $hostNetwork (has 10250 (list $port $metricsPort)) }}
{{- fail "with webhook.hostNetwork, port 10250 is the kubelet's; choose another" }}
{{- end }}
{{- $deployment := dict "root" . "component" "webhook" "port" $port "metricsPort" $metricsPort "hostNetwork" $hostNetwork }}
{{- $args := list (print "--certificate-lifetime=" .Values.certificates.lifetime) }}
{{- if include "mcp-gate.certManager" . }}
{{- $args = list "--tls-cert=/etc/mcp-gate/tls/tls.crt" "--tls-key=/etc/mcp-gate/tls/tls.key" }}
{{- $_ := set $deployment "tlsSecret" "mcp-webhook-tls" }}
{{- end }}
{{- if ne $port 8443 }}
{{- $args = append $args (printf "--listen=[::]:%d" $port) }}
{{- end }}
{{- if ne $metricsPort 8081 }}
{{- $args = append $args (printf "--probe-listen=[::]:%d" $metricsPort) }}
{{- end }}
{{- $_ := set $deployment "args" $args }}
---
{{ include "mcp-gate.deployment" $deployment }}
---
apiVersion: v1
kind: Service
{{ include "mcp-gate.metadata" "webhook" }}
spec:
  selector:
    {{- include "mcp-gate.labels" "webhook" | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "mcp-gate.metadata" "webhook" }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "mcp-gate.labels" "webhook" | nindent 6 }}
