# Generated from manifests/chart by "make generate". Do not edit.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: mcp-gate-private
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
webhooks:
  - name: validate.core.navique.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 10
    clientConfig:
      service: {namespace: navique-system, name: mcp-webhook, port: 443}
    matchConditions:
      # Label, annotation and finalizer edits need no call, so they work while the webhook is down.
      - name: spec-differs
        expression: >-
          request.operation != 'UPDATE' || !has(object.spec) || !has(oldObject.spec)
          || object.spec != oldObject.spec
