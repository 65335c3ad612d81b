# Generated from manifests/chart by "make generate". Do not edit.
#
# "kubectl delete -k" alone would delete every MCPServer and the license. To remove only the
# operator, add "-l app.kubernetes.io/component".
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespaces.yaml
  - crds.yaml
  - rbac.yaml
  - webhook-limits.yaml
  - mcp-webhook.yaml
  - mcp-reconciler.yaml
  - webhooks.yaml
  - private-webhook.yaml
