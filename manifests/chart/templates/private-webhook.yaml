{{- /*
Without rules, this matches nothing. The webhook adds a secret path and the rules of the
configuration mcp-gate, and then turns that one off. See src/webhook/caller/registration.rs.
*/}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "mcp-gate.webhooks.metadata" (list . "mcp-gate-private") }}
webhooks:
  - name: validate.core.navique.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ .Values.webhook.failurePolicy }}
    timeoutSeconds: 10
    clientConfig:
      service: {namespace: navique-system, name: mcp-webhook, port: 443}
    matchConditions:
      {{- include "mcp-gate.webhooks.specDiffers" . | nindent 6 }}
