# Has Argo CD sync a team's MCPServers with the team's own rights, so that whoever can merge can use
# only the Secrets that are named below. It does nothing without argocd-impersonation.yaml.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: team-docs, namespace: argocd}
spec:
  sourceRepos: [https://git.example.com/team-docs/servers.git]
  destinations:
    - {server: https://kubernetes.default.svc, namespace: team-docs}
  destinationServiceAccounts:
    - {server: https://kubernetes.default.svc, namespace: team-docs, defaultServiceAccount: team-docs-deployer}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: team-docs-deployer, namespace: team-docs}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: team-docs-deployer, namespace: team-docs}
rules:
  - apiGroups: [core.navique.com]
    resources: [mcpservers]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [docs-headers]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: team-docs-deployer, namespace: team-docs}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: team-docs-deployer}
subjects:
  - {kind: ServiceAccount, name: team-docs-deployer, namespace: team-docs}
