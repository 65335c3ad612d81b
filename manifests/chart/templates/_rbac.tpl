{{/*
A role and its binding to a component's ServiceAccount. Takes name, component and rules, and a
namespace unless the role is cluster-wide.
*/}}
{{- define "mcp-gate.grant" -}}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
{{ include "mcp-gate.grant.metadata" . }}
rules:
  {{- include .rules .root | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
{{ include "mcp-gate.grant.metadata" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ .name }}}
subjects:
  - {kind: ServiceAccount, name: mcp-{{ .component }}, namespace: navique-system}
{{- end }}

{{- define "mcp-gate.grant.metadata" -}}
metadata:
  name: {{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "mcp-gate.labels" .component | nindent 4 }}
{{- end }}

{{- define "mcp-gate.rules.license" -}}
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [navique-license]
  verbs: [get, list, watch]
{{- end }}

{{- define "mcp-gate.rules.webhook.cluster" -}}
- apiGroups: [core.navique.com]
  resources: [platformconfigs, chatuis]
  verbs: [get, list, watch]
- apiGroups: [core.navique.com]
  resources: [mcpservers]
  verbs: [get, list]
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get, list, watch]
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
# The admission policy mcp-webhook-limits confines each patch to a few fields.
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingwebhookconfigurations]
  resourceNames: [mcp-gate, mcp-gate-private]
  verbs: [get, list, watch, patch]
{{- if not (include "mcp-gate.certManager" .) }}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations]
  resourceNames: [mcp-gate]
  verbs: [get, list, watch, patch]
{{- end }}
{{- end }}

{{- define "mcp-gate.rules.webhook.home" -}}
{{ include "mcp-gate.rules.license" . }}
- apiGroups: [""]
  resources: [pods]
  verbs: [list]
{{- if not (include "mcp-gate.certManager" .) }}
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [mcp-webhook-ca]
  verbs: [get, list, watch, update]
# The admission policy mcp-webhook-limits confines this to the same name.
- apiGroups: [""]
  resources: [secrets]
  verbs: [create]
{{- end }}
{{- end }}

{{- define "mcp-gate.rules.reconciler.cluster" -}}
- apiGroups: [core.navique.com]
  resources: [platformconfigs]
  verbs: [get, list, watch]
- apiGroups: [core.navique.com]
  resources: [platformconfigs/status]
  verbs: [patch]
{{- if not .Values.reconciler.watchNamespaces }}
- apiGroups: [""]
  resources: [namespaces]
  verbs: [list, watch]
{{- end }}
{{- end }}

{{- define "mcp-gate.rules.reconciler.home" -}}
{{ include "mcp-gate.rules.license" . }}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [mcp-reconciler]
  verbs: [get, update, patch]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [mcp-gate-state]
  verbs: [get, update]
- apiGroups: [""]
  resources: [configmaps]
  verbs: [create]
{{- end }}

{{- define "mcp-gate.rules.reconciler.catalog" -}}
- apiGroups: [""]
  resources: [configmaps, secrets, services]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [apps]
  resources: [deployments]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  verbs: [get, list, watch, create, patch, delete]
{{- end }}

{{- define "mcp-gate.rules.reconciler.teams" -}}
- apiGroups: [core.navique.com]
  resources: [mcpservers]
  verbs: [get, list, watch]
- apiGroups: [core.navique.com]
  resources: [chatuis]
  verbs: [get, list, watch, patch]
- apiGroups: [core.navique.com]
  resources: [mcpservers/status, chatuis/status]
  verbs: [patch]
- apiGroups: [core.navique.com]
  resources: [chatuis/finalizers]
  verbs: [update]
- apiGroups: [""]
  resources: [configmaps, secrets]
  verbs: [get, list, watch, create, update, delete]
- apiGroups: [""]
  resources: [services]
  verbs: [get, list, watch]
- apiGroups: [apps]
  resources: [deployments]
  verbs: [get, list, watch, patch]
- apiGroups: [apps]
  resources: [replicasets]
  verbs: [list]
- apiGroups: [""]
  resources: [pods]
  verbs: [list]
- apiGroups: [wgpolicyk8s.io]
  resources: [policyreports]
  verbs: [get, list, create, update, delete]
- apiGroups: [openreports.io]
  resources: [reports]
  verbs: [get, list, create, update, delete]
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create, patch]
{{- end }}
