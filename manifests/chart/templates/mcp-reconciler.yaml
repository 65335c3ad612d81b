{{- /* A digest in the operator's tag says nothing about the websearch image. */}}
{{- $tag := include "mcp-gate.tag" . | splitList "@" | first }}
{{- $websearch := .Values.catalog.websearchImage | default (printf "%s-websearch:%s" .Values.image.repository $tag) }}
{{- $args := list (print "--websearch-image=" $websearch) }}
{{- with .Values.catalog.searxngImage }}
{{- $args = append $args (print "--searxng-image=" .) }}
{{- end }}
{{- with .Values.reconciler.watchNamespaces }}
{{- $args = append $args (print "--watch-namespaces=" (join "," .)) }}
{{- end }}
{{- if include "mcp-gate.openShift" . }}
{{- $args = append $args "--platform-assigns-users" }}
{{- end }}
---
{{ include "mcp-gate.deployment" (dict "root" . "component" "reconciler" "args" $args) }}
