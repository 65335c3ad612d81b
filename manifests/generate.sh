#!/usr/bin/env bash
# Copies manifests/crds into the chart, then renders the chart's defaults as the kustomize base.
# Needs helm on PATH.
#
#   generate.sh [DIR]    work on DIR, a copy of manifests/, instead
set -euo pipefail
cd "${1:-$(dirname "$0")}"

parts=(namespaces crds rbac webhook-limits mcp-webhook mcp-reconciler webhooks private-webhook)
notice='# Generated from manifests/chart by "make generate". Do not edit.'

rm -rf chart/definitions base
mkdir chart/definitions base
cp crds/*.yaml chart/definitions

for part in "${parts[@]}"; do
  {
    echo "$notice"
    helm template mcp-gate chart --namespace default --kube-version 1.34.0 --show-only "templates/$part.yaml" |
      sed -e '/^# Source: /d' -e '/^$/d'
  } >"base/$part.yaml"
done

{
  echo "$notice"
  echo '#'
  echo '# "kubectl delete -k" alone would delete every MCPServer and the license. To remove only the'
  echo '# operator, add "-l app.kubernetes.io/component".'
  echo 'apiVersion: kustomize.config.k8s.io/v1beta1'
  echo 'kind: Kustomization'
  echo 'resources:'
  printf '  - %s.yaml\n' "${parts[@]}"
} >base/kustomization.yaml
