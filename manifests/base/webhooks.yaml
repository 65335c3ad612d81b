# Generated from manifests/chart by "make generate". Do not edit.
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: mcp-gate
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
webhooks:
  - name: mutate.core.navique.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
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
      # Label, annotation and finalizer edits need no call, so they work while the webhook is down.
      - name: spec-differs
        expression: >-
          request.operation != 'UPDATE' || !has(object.spec) || !has(oldObject.spec)
          || object.spec != oldObject.spec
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
metadata:
  name: mcp-gate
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
      service: {namespace: navique-system, name: mcp-webhook, port: 443, path: /validate}
    rules:
      - apiGroups: [core.navique.com]
        apiVersions: [v1alpha1]
        resources: [mcpservers, chatuis]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    matchConditions:
      # Label, annotation and finalizer edits need no call, so they work while the webhook is down.
      - name: spec-differs
        expression: >-
          request.operation != 'UPDATE' || !has(object.spec) || !has(oldObject.spec)
          || object.spec != oldObject.spec
