# Generated from manifests/chart by "make generate". Do not edit.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mcp-webhook
  namespace: navique-system
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: mcp-gate
      app.kubernetes.io/component: webhook
---
apiVersion: v1
kind: Service
metadata:
  name: mcp-webhook
  namespace: navique-system
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
spec:
  selector:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mcp-webhook
  namespace: navique-system
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: webhook
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: mcp-gate
      app.kubernetes.io/component: webhook
  template:
    metadata:
      labels:
        app.kubernetes.io/component: webhook
        app.kubernetes.io/name: mcp-gate
    spec:
      serviceAccountName: mcp-webhook
      enableServiceLinks: false
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: mcp-gate
              app.kubernetes.io/component: webhook
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: mcp-gate
              app.kubernetes.io/component: webhook
      containers:
        - name: webhook
          image: "mcp-gate:0.3.0"
          imagePullPolicy: IfNotPresent
          command: [mcp-webhook]
          args:
            - "--log-level=info"
            - "--certificate-lifetime=720h"
          ports:
            - {name: https, containerPort: 8443}
            - {name: metrics, containerPort: 8081}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 20m
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
