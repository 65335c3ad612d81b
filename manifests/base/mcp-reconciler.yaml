# Generated from manifests/chart by "make generate". Do not edit.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mcp-reconciler
  namespace: navique-system
  labels:
    app.kubernetes.io/name: mcp-gate
    app.kubernetes.io/component: reconciler
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: mcp-gate
      app.kubernetes.io/component: reconciler
  template:
    metadata:
      labels:
        app.kubernetes.io/component: reconciler
        app.kubernetes.io/name: mcp-gate
    spec:
      serviceAccountName: mcp-reconciler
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
              app.kubernetes.io/component: reconciler
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: mcp-gate
              app.kubernetes.io/component: reconciler
      containers:
        - name: reconciler
          image: "mcp-gate:0.3.0"
          imagePullPolicy: IfNotPresent
          command: [mcp-reconciler]
          args:
            - "--log-level=info"
            - "--websearch-image=mcp-gate-websearch:0.3.0"
          ports:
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
              memory: 384Mi
            requests:
              cpu: 20m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
