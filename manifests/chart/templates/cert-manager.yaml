{{- if include "mcp-gate.certManager" . }}
{{- if lt (include "mcp-gate.lifetimeSeconds" . | int) 3600 }}
{{- fail "certificates.lifetime must be at least 1h with cert-manager, which refuses a shorter one" }}
{{- end }}
{{- /* A CA of its own, so that renewing the serving certificate leaves the caBundle as it is. */}}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "mcp-gate.metadata" "webhook-self-signed" }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "mcp-gate.metadata" "webhook-root" }}
spec:
  isCA: true
  commonName: mcp-gate webhook CA
  secretName: mcp-webhook-root
  duration: 43800h
  # With its key unchanged, a renewed CA still vouches for the certificate being served.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {name: mcp-webhook-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "mcp-gate.metadata" "webhook" }}
spec:
  ca: {secretName: mcp-webhook-root}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "mcp-gate.metadata" "webhook" }}
spec:
  dnsNames: [mcp-webhook.navique-system.svc]
  secretName: mcp-webhook-tls
  duration: {{ .Values.certificates.lifetime }}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {name: mcp-webhook}
{{- end }}
