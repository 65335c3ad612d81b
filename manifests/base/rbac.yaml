# Generated from manifests/chart by "make generate". Do not edit.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mcp-webhook
  namespace: navique-system
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mcp-reconciler
  namespace: navique-system
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: reconciler
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcp-webhook
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
rules:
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
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [mcp-gate]
    verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcp-reconciler
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: reconciler
rules:
  - apiGroups: [core.navique.com]
    resources: [platformconfigs]
    verbs: [get, list, watch]
  - apiGroups: [core.navique.com]
    resources: [platformconfigs/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcp-reconciler-teams
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: reconciler
rules:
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcp-gate-view
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: user-roles
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [core.navique.com]
    resources: [mcpservers, chatuis, platformconfigs]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcp-gate-edit
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: user-roles
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [core.navique.com]
    resources: [mcpservers, chatuis]
    verbs: [create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcp-webhook
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mcp-webhook}
subjects:
  - {kind: ServiceAccount, name: mcp-webhook, namespace: navique-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcp-reconciler
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: reconciler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mcp-reconciler}
subjects:
  - {kind: ServiceAccount, name: mcp-reconciler, namespace: navique-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcp-reconciler-teams
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: reconciler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mcp-reconciler-teams}
subjects:
  - {kind: ServiceAccount, name: mcp-reconciler, namespace: navique-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcp-webhook
  namespace: "navique-system"
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [navique-license]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [mcp-webhook-ca]
    verbs: [get, list, watch, update]
  # The admission policy mcp-webhook-limits confines this to the same name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcp-reconciler
  namespace: "navique-system"
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: reconciler
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [navique-license]
    verbs: [get, list, watch]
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcp-reconciler-catalog
  namespace: "navique-mcp-system"
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: reconciler
rules:
  - apiGroups: [""]
    resources: [configmaps, secrets, services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mcp-webhook
  namespace: "navique-system"
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcp-webhook}
subjects:
  - {kind: ServiceAccount, name: mcp-webhook, namespace: navique-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mcp-reconciler
  namespace: "navique-system"
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: reconciler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcp-reconciler}
subjects:
  - {kind: ServiceAccount, name: mcp-reconciler, namespace: navique-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mcp-reconciler-catalog
  namespace: "navique-mcp-system"
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: reconciler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcp-reconciler-catalog}
subjects:
  - {kind: ServiceAccount, name: mcp-reconciler, namespace: navique-system}
