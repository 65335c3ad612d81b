- apiVersion: v1
  kind: Secret
  metadata:
    name: websearch-secret
    namespace: navique-mcp-system
    labels: {core.navique.com/catalog: websearch, app.kubernetes.io/managed-by: mcp-gate}
  type: Opaque
  data: {secret: Z2VuZXJhdGVk}

- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    name: websearch
    namespace: navique-mcp-system
    labels: {core.navique.com/catalog: websearch, app.kubernetes.io/managed-by: mcp-gate}
  spec:
    podSelector:
      matchLabels: {core.navique.com/catalog: websearch, app.kubernetes.io/name: websearch}
    policyTypes: [Ingress]
    ingress:
      - ports: [{port: 8080, protocol: TCP}]
        from:
          - namespaceSelector:
              matchExpressions:
                - {key: kubernetes.io/metadata.name, operator: In, values: [team-a, team-b]}

- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    name: searxng
    namespace: navique-mcp-system
    labels: {core.navique.com/catalog: websearch, app.kubernetes.io/managed-by: mcp-gate}
  spec:
    podSelector:
      matchLabels: {core.navique.com/catalog: websearch, app.kubernetes.io/name: searxng}
    policyTypes: [Ingress]
    ingress:
      - ports: [{port: 8080, protocol: TCP}]
        from:
          - podSelector:
              matchLabels: {core.navique.com/catalog: websearch, app.kubernetes.io/name: websearch}

- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: searxng
    namespace: navique-mcp-system
    labels: {core.navique.com/catalog: websearch, app.kubernetes.io/managed-by: mcp-gate}
  data:
    settings.yml: |
      use_default_settings: true
      server:
        # The limiter needs Valkey and refuses clients that are not browsers.
        limiter: false
        public_instance: false
        image_proxy: false
      search:
        formats: [json]
        autocomplete: ""
        # In seconds. By default, one CAPTCHA or block suspends an engine for 1 to 15 days.
        suspended_times:
          cf_SearxEngineCaptcha: 3600
          cf_SearxEngineAccessDenied: 3600
          recaptcha_SearxEngineCaptcha: 3600
      # One default plugin downloads a rule list at start-up.
      plugins: {}
    logging.json: |
      {
        "version": 1,
        "disable_existing_loggers": false,
        "formatters": {
          "granian": {"format": "[%(levelname)s] %(message)s"},
          "no_message": {
            "()": "builtins.str",
            "object": "[{0.levelname}] {0.name} at {0.filename}:{0.lineno} (message withheld)"
          }
        },
        "handlers": {
          "granian": {"class": "logging.StreamHandler", "formatter": "granian"},
          "no_message": {"class": "logging.StreamHandler", "formatter": "no_message"}
        },
        "loggers": {"_granian": {"handlers": ["granian"], "propagate": false}},
        "root": {"level": "WARNING", "handlers": ["no_message"]}
      }

- apiVersion: v1
  kind: Service
  metadata:
    name: websearch
    namespace: navique-mcp-system
    labels: {core.navique.com/catalog: websearch, app.kubernetes.io/managed-by: mcp-gate}
  spec:
    type: ClusterIP
    selector: {core.navique.com/catalog: websearch, app.kubernetes.io/name: websearch}
    ports: [{name: http, port: 8080, targetPort: http, protocol: TCP}]

- apiVersion: v1
  kind: Service
  metadata:
    name: searxng
    namespace: navique-mcp-system
    labels: {core.navique.com/catalog: websearch, app.kubernetes.io/managed-by: mcp-gate}
  spec:
    type: ClusterIP
    selector: {core.navique.com/catalog: websearch, app.kubernetes.io/name: searxng}
    ports: [{name: http, port: 8080, targetPort: http, protocol: TCP}]

- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: websearch
    namespace: navique-mcp-system
    labels: {core.navique.com/catalog: websearch, app.kubernetes.io/managed-by: mcp-gate}
  spec:
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels: {core.navique.com/catalog: websearch, app.kubernetes.io/name: websearch}
    template:
      metadata:
        labels: {core.navique.com/catalog: websearch, app.kubernetes.io/name: websearch}
      spec:
        automountServiceAccountToken: false
        enableServiceLinks: false
        securityContext:
          runAsNonRoot: true
          runAsUser: 65532
          runAsGroup: 65532
          fsGroup: 65532
          seccompProfile: {type: RuntimeDefault}
        containers:
          - name: websearch
            image: mirror.example.com/mcp-websearch:1
            args:
              - --footprint=full
              - --searxng-url=http://searxng.navique-mcp-system.svc:8080
              - --phone-regions=DE,CH
            ports:
              - {name: http, containerPort: 8080, protocol: TCP}
              - {name: probes, containerPort: 8081, protocol: TCP}
            resources:
              requests: {cpu: 500m, memory: 256Mi}
              limits: {memory: 1536Mi}
            startupProbe:
              httpGet: {path: /healthz, port: probes}
              timeoutSeconds: 5
              periodSeconds: 2
              failureThreshold: 90
            livenessProbe:
              httpGet: {path: /healthz, port: probes}
              timeoutSeconds: 5
              failureThreshold: 6
            readinessProbe:
              httpGet: {path: /readyz, port: probes}
              timeoutSeconds: 5
              periodSeconds: 5
            lifecycle: {preStop: {sleep: {seconds: 3}}}
            securityContext:
              allowPrivilegeEscalation: false
              readOnlyRootFilesystem: true
              capabilities: {drop: [ALL]}

- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: searxng
    namespace: navique-mcp-system
    labels: {core.navique.com/catalog: websearch, app.kubernetes.io/managed-by: mcp-gate}
  spec:
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels: {core.navique.com/catalog: websearch, app.kubernetes.io/name: searxng}
    template:
      metadata:
        labels: {core.navique.com/catalog: websearch, app.kubernetes.io/name: searxng}
        annotations:
          core.navique.com/settings-checksum: aiGLFmI5ZQlJJMgkx3LT0QTz0QM8ssivIS2vaGcloRk=
      spec:
        automountServiceAccountToken: false
        enableServiceLinks: false
        securityContext:
          runAsNonRoot: true
          runAsUser: 977
          runAsGroup: 977
          fsGroup: 977
          seccompProfile: {type: RuntimeDefault}
        containers:
          - name: searxng
            image: mirror.example.com/searxng:1
            env:
              - name: SEARXNG_SECRET
                valueFrom: {secretKeyRef: {name: websearch-secret, key: secret}}
              - name: GRANIAN_HOST
                valueFrom: {fieldRef: {apiVersion: v1, fieldPath: status.podIP}}
              - {name: GRANIAN_LOG_CONFIG, value: /etc/searxng/logging.json}
            ports: [{name: http, containerPort: 8080, protocol: TCP}]
            resources:
              requests: {cpu: 50m, memory: 192Mi}
              limits: {memory: 1Gi}
            volumeMounts:
              - {name: settings, mountPath: /etc/searxng, readOnly: true}
              - {name: tmp, mountPath: /tmp}
              - {name: cache, mountPath: /var/cache/searxng}
            startupProbe:
              httpGet: {path: /healthz, port: http}
              timeoutSeconds: 5
              periodSeconds: 2
              failureThreshold: 90
            livenessProbe:
              httpGet: {path: /healthz, port: http}
              timeoutSeconds: 5
              failureThreshold: 6
            readinessProbe:
              httpGet: {path: /healthz, port: http}
              timeoutSeconds: 5
              periodSeconds: 5
            lifecycle: {preStop: {sleep: {seconds: 3}}}
            securityContext:
              allowPrivilegeEscalation: false
              readOnlyRootFilesystem: true
              capabilities: {drop: [ALL]}
        volumes:
          - {name: settings, configMap: {name: searxng}}
          - {name: tmp, emptyDir: {sizeLimit: 256Mi}}
          - {name: cache, emptyDir: {sizeLimit: 256Mi}}
