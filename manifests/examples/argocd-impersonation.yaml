# Without this setting Argo CD ignores destinationServiceAccounts, and the rule secret-access checks
# the rights of Argo CD's own controller. It needs Argo CD 2.13 or later, and applies to every
# AppProject: each then needs destinationServiceAccounts, as in argocd-project.yaml.
#
#   kubectl -n argocd patch configmap argocd-cm --patch-file argocd-impersonation.yaml
data:
  application.sync.impersonation.enabled: "true"
