{{/*
Object names and the two namespaces are fixed, since the binaries know them and a cluster has one
install. Everything has a component label but the CRDs and the namespaces, so selecting by that
label removes the operator and none of its users' data.
*/}}

{{- define "mcp-gate.labels" -}}
app.kubernetes.io/name: mcp-gate
{{- with . }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{/* The metadata of a component's object in the operator's namespace. */}}
{{- define "mcp-gate.metadata" -}}
metadata:
  name: mcp-{{ . }}
  namespace: navique-system
  labels:
    {{- include "mcp-gate.labels" . | nindent 4 }}
{{- end }}

{{/* Annotations for what holds users' data: neither Helm, Argo CD nor Flux may delete it. */}}
{{- define "mcp-gate.keep" -}}
argocd.argoproj.io/sync-options: Delete=false,Prune=false
helm.sh/resource-policy: keep
kustomize.toolkit.fluxcd.io/prune: disabled
{{- end }}

{{- define "mcp-gate.tag" -}}
{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* Not empty if cert-manager provides the webhook's certificate. */}}
{{- define "mcp-gate.certManager" -}}
{{ if eq .Values.certificates.provider "cert-manager" }}true{{ end }}
{{- end }}

{{/* Not empty if the platform assigns each pod's user and group. */}}
{{- define "mcp-gate.openShift" -}}
{{- if kindIs "bool" .Values.openShift }}
{{- if .Values.openShift }}true{{ end }}
{{- else if .Capabilities.APIVersions.Has "security.openshift.io/v1" }}true{{ end }}
{{- end }}

{{/* certificates.lifetime in seconds. The schema allows one number and one unit. */}}
{{- define "mcp-gate.lifetimeSeconds" -}}
{{- $lifetime := .Values.certificates.lifetime }}
{{- mul (regexFind "[0-9]+" $lifetime) (get (dict "h" 3600 "m" 60 "s" 1) (regexFind "[hms]" $lifetime)) }}
{{- end }}

{{/* Takes a list of maps, and gives one as YAML. A later map's field replaces an earlier one's whole. */}}
{{- define "mcp-gate.overlay" -}}
{{- $result := dict }}
{{- range . }}
{{- range $field, $value := . }}
{{- $_ := set $result $field $value }}
{{- end }}
{{- end }}
{{- toYaml $result }}
{{- end }}
