{{- /* No caBundle is rendered: the webhook or cert-manager injects it. */}}
{{- /* Takes a list of the root and the name. */}}
{{- define "mcp-gate.webhooks.metadata" -}}
metadata:
  name: {{ last . }}
  labels:
    {{- include "mcp-gate.labels" "webhook" | nindent 4 }}
  {{- if include "mcp-gate.certManager" (first .) }}
  annotations:
    cert-manager.io/inject-ca-from: navique-system/mcp-webhook
  {{- end }}
{{- end }}

{{- /* The webhook looks for this name, and adds a condition of its own called spec-changed. */}}
{{- define "mcp-gate.webhooks.specDiffers" -}}
# Label, annotation and finalizer edits need no call, so they work while the webhook is down.
- name: spec-differs
  expression: >-
    request.operation != 'UPDATE' || !has(object.spec) || !has(oldObject.spec)
    || object.spec != oldObject.spec
{{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "mcp-gate.webhooks.metadata" (list . "mcp-gate") }}
webhooks:
  - name: mutate.core.navique.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ .Values.webhook.failurePolicy }}
    reinvocationPolicy: IfNeeded
    timeoutSeconds: 10
    clientConfig:
      service: {namespace: navique-system, name: mcp-webhook, port: 443, path: /mutate}
    rules:
      - apiGroups: [core.navique.com]
        apiVersions: [v1alpha1]
        resources: [mcpservers]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    matchConditions:
      {{- include "mcp-gate.webhooks.specDiffers" . | nindent 6 }}
      # This runs before schema validation, so any field may have any type.
      - name: default-missing
        expression: >-
          has(object.spec) && type(object.spec) == map && (
          has(object.spec.external) && type(object.spec.external) == map
          && !(has(object.spec.external.type) && has(object.spec.external.timeoutMs))
          || has(object.spec.stdio) && type(object.spec.stdio) == map
          && !has(object.spec.stdio.timeoutMs))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "mcp-gate.webhooks.metadata" (list . "mcp-gate") }}
webhooks:
  - name: validate.core.navique.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ .Values.webhook.failurePolicy }}
    timeoutSeconds: 10
    clientConfig:
      service: {namespace: navique-system, name: mcp-webhook, port: 443, path: /validate}
    rules:
      - apiGroups: [core.navique.com]
        apiVersions: [v1alpha1]
        resources: [mcpservers, chatuis]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    matchConditions:
      {{- include "mcp-gate.webhooks.specDiffers" . | nindent 6 }}
