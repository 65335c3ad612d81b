# Refuses the reconciler one kind of write in each namespace that has the label `refuse`, whose value
# is such as CREATE-secrets. Of ConfigMaps and Secrets, it covers only those of revisions.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: refuse-writes}
spec:
  matchConstraints:
    namespaceSelector:
      matchExpressions: [{key: refuse, operator: Exists}]
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps, secrets], operations: [CREATE, DELETE]}
      - {apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [UPDATE]}
  matchConditions:
    - name: by-the-reconciler
      expression: request.userInfo.username.endsWith(":mcp-reconciler")
    - name: of-a-revision
      expression: request.name.matches("^chat(-[0-9a-f]+)?$")
  validations:
    - expression: namespaceObject.metadata.labels.refuse != request.operation + "-" + request.resource.resource
      message: refused by the test
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: refuse-writes}
spec:
  policyName: refuse-writes
  validationActions: [Deny]
