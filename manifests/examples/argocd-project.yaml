# Has Argo CD sync a team's MCPServers with the team's own rights, so that whoever can merge can use
# only the Secrets that are named below. It does nothing without argocd-impersonation.yaml.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: forge, namespace: argocd}
spec:
  sourceRepos: [https://git.example.com/forge/servers.git]
  destinations:
    - {server: https://kubernetes.default.svc, namespace: forge}
  destinationServiceAccounts:
    - {server: https://kubernetes.default.svc, namespace: forge, defaultServiceAccount: forge-deployer}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: forge-deployer, namespace: forge}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: forge-deployer, namespace: forge}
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
metadata: {name: forge-deployer, namespace: forge}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: forge-deployer}
subjects:
  - {kind: ServiceAccount, name: forge-deployer, namespace: forge}
