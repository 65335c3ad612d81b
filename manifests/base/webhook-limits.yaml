# Generated from manifests/chart by "make generate". Do not edit.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcp-webhook-limits
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
spec:
  matchConstraints:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: navique-system}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE]}
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: [v1]
        resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
        resourceNames: [mcp-gate, mcp-gate-private]
        operations: [UPDATE]
  matchConditions:
    - name: by-the-webhook
      expression: request.userInfo.username == 'system:serviceaccount:navique-system:mcp-webhook'
  variables:
    - {name: new, expression: dyn(object)}
    - {name: old, expression: dyn(oldObject)}
    - {name: isPrivate, expression: request.name == 'mcp-gate-private'}
    - name: writable
      expression: >-
        variables.isPrivate ? 'rules'
        : request.kind.kind == 'ValidatingWebhookConfiguration' ? 'matchConditions' : ''
  validations:
    - message: mcp-webhook may create no Secret but its CA's
      expression: >-
        request.operation != 'CREATE'
        || variables.new.metadata.name == 'mcp-webhook-ca' && variables.new.type == 'kubernetes.io/tls'
    - message: mcp-webhook may change nothing of a webhook but its caBundle, path, rules and match conditions
      expression: >-
        request.operation != 'UPDATE'
        || size(variables.new.webhooks) == size(variables.old.webhooks)
        && variables.new.webhooks.all(new, variables.old.webhooks.exists(old,
        [new, old].all(it, it.all(field,
        field in ['clientConfig', variables.writable] || new[field] == old[field]))
        && new.clientConfig.all(field,
        field in ['caBundle', 'service'] || new.clientConfig[field] == old.clientConfig[field])
        && [new, old].all(it, !has(it.clientConfig.service) || it.clientConfig.service.all(field,
        field == 'path' && variables.isPrivate
        || new.clientConfig.service[field] == old.clientConfig.service[field]))))
    - message: mcp-webhook may register only for the API group core.navique.com
      expression: >-
        !variables.isPrivate || variables.new.webhooks.all(it,
        !has(it.rules) || it.rules.all(rule, rule.apiGroups == ['core.navique.com']))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcp-webhook-limits
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
spec:
  policyName: mcp-webhook-limits
  validationActions: [Deny]
