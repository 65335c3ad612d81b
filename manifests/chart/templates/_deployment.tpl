{{/*
The Deployment of either component. Takes root, component and args, and optionally port (served
behind a Service), metricsPort, hostNetwork and tlsSecret.
*/}}
{{- define "mcp-gate.deployment" -}}
{{- $values := .root.Values }}
{{- $own := get $values .component }}
{{- $labels := include "mcp-gate.labels" .component }}
{{- $licenseKey := $values.license.publicKey }}
{{- $checksums := empty $licenseKey | ternary dict (dict "checksum/license-key" (sha256sum (toString $licenseKey))) }}
{{- $pod := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
{{- $user := empty (include "mcp-gate.openShift" .root) | ternary (dict "runAsUser" 65532 "runAsGroup" 65532) dict }}
{{- $container := dict "allowPrivilegeEscalation" false "readOnlyRootFilesystem" true "capabilities" (dict "drop" (list "ALL")) -}}
apiVersion: apps/v1
kind: Deployment
{{ include "mcp-gate.metadata" .component }}
spec:
  replicas: {{ $own.replicas }}
  strategy:
    {{- if .hostNetwork }}
    {{- /* An extra pod would wait for ever if the old ones hold the ports of every node. */}}
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    {{- else }}
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  selector:
    matchLabels:
      {{- $labels | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "mcp-gate.overlay" (list $values.podLabels (fromYaml $labels)) | nindent 8 }}
      {{- if or $values.podAnnotations $checksums }}
      annotations:
        {{- include "mcp-gate.overlay" (list $values.podAnnotations $checksums) | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: mcp-{{ .component }}
      enableServiceLinks: false
      {{- if .hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      securityContext:
        {{- include "mcp-gate.overlay" (list $pod $user $values.podSecurityContext) | nindent 8 }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- $labels | nindent 14 }}
        {{- end }}
      {{- range $field := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- with $values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: {{ .component }}
          image: {{ printf "%s:%s" $values.image.repository (include "mcp-gate.tag" .root) | quote }}
          imagePullPolicy: {{ $values.image.pullPolicy }}
          command: [mcp-{{ .component }}]
          args:
            - {{ printf "--log-level=%s" $values.logLevel | quote }}
            {{- if $licenseKey }}
            - "--license-public-key=/etc/mcp-gate/license/license.pub"
            {{- end }}
            {{- range concat .args ($own.extraArgs | default list) }}
            - {{ quote . }}
            {{- end }}
          ports:
            {{- with .port }}
            - {name: https, containerPort: {{ . }}}
            {{- end }}
            - {name: metrics, containerPort: {{ .metricsPort | default 8081 }}}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml ($own.resources | default dict) | nindent 12 }}
          securityContext:
            {{- include "mcp-gate.overlay" (list $container $values.securityContext) | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
      {{- if or $licenseKey .tlsSecret }}
          volumeMounts:
            {{- if $licenseKey }}
            - {name: license, mountPath: /etc/mcp-gate/license, readOnly: true}
            {{- end }}
            {{- if .tlsSecret }}
            - {name: tls, mountPath: /etc/mcp-gate/tls, readOnly: true}
            {{- end }}
      volumes:
        {{- if $licenseKey }}
        - {name: license, configMap: {name: mcp-gate-license-key}}
        {{- end }}
        {{- with .tlsSecret }}
        - {name: tls, secret: {secretName: {{ . }}}}
        {{- end }}
      {{- end }}
{{- end }}
