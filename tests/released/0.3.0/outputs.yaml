# What the operator stored.
apiVersion: v1
data:
  NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63: Zmlyc3QtdG9rZW4=
immutable: true
kind: Secret
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-60b1049b56
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: 8e5a5d66-cc18-48f9-987e-565de6d65a5e
type: Opaque
---
apiVersion: v1
data:
  parts.json.gz: H4sIAAAAAAAA/8VUXW/aMBT9L9aepgJhDER5A8ZUHgrbCpu0aYqc5FKs2nFm39AyxH/fvUlWGGvHaCctL4l9P3zuOcfZiHgJ8Y3PjeiJThA1g9fnUbsjzkRs04W6Fr2NiKSH/fcusgLnlU2ptFlv1dtUpVIEt5BxmZh7tOYT6Nga2hAL5TzWbqv1dkvpfu6ph+ihy4HOlIM8TTTlprnWFJda21s/kahWMLNWU+ZCag9cebWUDpKfpUWmVh754MQaqVJK/vKVIkniwHuolspPABIuLDoxiqX0l2CiPSAEalUsaQhn+FXu8FcqDfisGFEgSFOTNDdv0pqTi7H6iJKYTe7xQopuzeW4zjjTo6NaGWmoLREzapE7Tfu86DUa1KjXDbpBw8Qcc/AtVzTFtJ/j8r4nKgM2p4k7AT1MV54oSOOKvzOxkk7xEdXoHhBVes1jbR9l7BCBOKBQ7Ad2ZDJv1BRLkaghpOuKf3/DHxykiS+sxwpO5uyd4toSrM8gnv+Bg4XSMFgjg2g2u9QusbH/e2mK7Odr4wkYt6rDnTSZhjp5uVEaO5OkDbkJZFJ5h9WyTn0n/xa35MVm0v84fj8fhZfDd+Gb6fAq7M9nF9MP48/92Xg6CVtvB93R+floOOh2WsNOa8uI/4H44sRzxUlueYgTcfzm/e4WemtACF+GJHlYKPZkAx0Xas9Qr9pB1b4WhUZmx3wV7XxVZB/4qvyJnGor7vQL2v9z9x+C8iQ1nyXdI2Ts/wRa7S09PwAKvvrlwgYAAA==
immutable: true
kind: Secret
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-60b1049b56-parts
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: 8e5a5d66-cc18-48f9-987e-565de6d65a5e
type: Opaque
---
apiVersion: v1
data:
  NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63: Zmlyc3QtdG9rZW4=
kind: Secret
metadata:
  annotations:
    core.navique.com/checksum-salt: 88ca6a6dbae961f9085dc1fd8eb325fa0f9a619f98ed19edc3ebad5deb1cbc12
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-mcp-env
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: 8e5a5d66-cc18-48f9-987e-565de6d65a5e
type: Opaque
---
apiVersion: v1
data:
  librechat.yaml: |
    version: "1.3.5"
    interface:
      customWelcome: first-welcome
      webSearch: false
      runCode: false
      mcpServers:
        use: true
        create: false
        share: false
        public: false
      agents:
        use: true
    endpoints:
      agents:
        capabilities:
          - deferred_tools
          - file_search
          - artifacts
          - subagents
          - actions
          - context
          - skills
          - memory
          - ask_user_question
          - tools
          - chain
          - ocr
        toolApproval:
          enabled: true
          mode: bypass
          deny:
            - delete_*_mcp_docs
    mcpSettings:
      allowedAddresses:
        - crm:8080
    mcpServers:
      crm:
        type: streamable-http
        url: http://crm:8080/mcp
        requiresOAuth: false
        timeout: 60000
      docs:
        type: streamable-http
        url: https://docs.example.com/first-path
        headers:
          Authorization: ${NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63}
        requiresOAuth: false
        timeout: 60000
      team-b_maps:
        type: streamable-http
        url: https://maps.example.com/mcp
        requiresOAuth: false
        timeout: 60000
immutable: true
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-60b1049b56
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: 8e5a5d66-cc18-48f9-987e-565de6d65a5e
---
apiVersion: v1
data:
  librechat.yaml: |
    version: "1.3.5"
    interface:
      customWelcome: first-welcome
      webSearch: false
      runCode: false
      mcpServers:
        use: true
        create: false
        share: false
        public: false
      agents:
        use: true
    endpoints:
      agents:
        capabilities:
          - deferred_tools
          - file_search
          - artifacts
          - subagents
          - actions
          - context
          - skills
          - memory
          - ask_user_question
          - tools
          - chain
          - ocr
        toolApproval:
          enabled: true
          mode: bypass
          deny:
            - delete_*_mcp_docs
    mcpSettings:
      allowedAddresses:
        - crm:8080
    mcpServers:
      crm:
        type: streamable-http
        url: http://crm:8080/mcp
        requiresOAuth: false
        timeout: 60000
      docs:
        type: streamable-http
        url: https://docs.example.com/first-path
        headers:
          Authorization: ${NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63}
        requiresOAuth: false
        timeout: 60000
      team-b_maps:
        type: streamable-http
        url: https://maps.example.com/mcp
        requiresOAuth: false
        timeout: 60000
kind: ConfigMap
metadata:
  annotations:
    core.navique.com/base-tool-approval: 'null'
    core.navique.com/config-digest: 421ed758a720c0e4b2f74f00af991d6caa3dc389d4494a44df52725e008db19c
    core.navique.com/has-base: 'true'
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-librechat
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: 8e5a5d66-cc18-48f9-987e-565de6d65a5e
---
apiVersion: v1
data:
  state.json: '{"names":{"crm":"crm","docs":"docs"},"rollouts":{"deployment":"librechat","good":"60b1049b56","since":"2026-12-30T09:46:18.350717571Z","available":"60b1049b56","blamed":{"versions":{"team-b_wiki":"fb799c8f41ce"},"owner":"team-b","template":"2399d18b8836","isProvable":true},"queue":{"retries":[],"penalties":{"team-b":{"failures":1,"until":"2026-12-30T09:46:28.595432602Z"}},"wentAlone":false},"holds":{"team-b_wiki":{"reason":"RolloutFailed","version":"fb799c8f41ce"}},"pace":{"last":"2026-12-30T09:46:16.303643367Z","refilledAt":"2026-12-30T09:50:09.455470135Z"},"missing":{},"refused":[],"access":{"chatUi":"5f90048dfd3a","platformConfig":"dcd4534a24e2","license":"04041a39e976"},"causes":[],"isRequested":false,"history":[{"time":"2026-12-30T09:46:09Z","revision":"60b1049b56","result":"Succeeded","changes":"the base config changed; added crm, docs, team-b_maps"},{"time":"2026-12-30T09:46:16Z","revision":"1c01a13c7d","result":"Failed","changes":"added team-b_wiki"}]},"hasRevisions":true}'
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-mcp-state
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: 8e5a5d66-cc18-48f9-987e-565de6d65a5e
---
apiVersion: v1
data:
  librechat.yaml: |
    version: "1.3.5"
    interface:
      customWelcome: first-welcome
      webSearch: false
      runCode: false
      mcpServers:
        use: true
        create: false
        share: false
        public: false
      agents:
        use: true
    endpoints:
      agents:
        capabilities:
          - deferred_tools
          - file_search
          - artifacts
          - subagents
          - actions
          - context
          - skills
          - memory
          - ask_user_question
          - tools
          - chain
          - ocr
    mcpServers: {}
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: librechat-mcp-base
  namespace: team-a
  ownerReferences:
  - apiVersion: apps/v1
    controller: true
    kind: Deployment
    name: librechat
    uid: 98024d09-d408-42fe-99ae-6cd4245ed103
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    core.navique.com/chat-ui: chat
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:core.navique.com/chat-ui: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"librechat"}:
                .: {}
                f:image: {}
                f:name: {}
    manager: kubectl
    operation: Apply
    time: '2026-12-30T09:46:06Z'
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:template:
          f:metadata:
            f:annotations:
              f:core.navique.com/config-checksum: {}
          f:spec:
            f:containers:
              k:{"name":"librechat"}:
                .: {}
                f:env:
                  k:{"name":"CONFIG_PATH"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:secretKeyRef: {}
                f:name: {}
                f:volumeMounts:
                  k:{"mountPath":"/etc/mcp-gate"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
            f:volumes:
              k:{"name":"mcp-gate-config"}:
                .: {}
                f:configMap:
                  f:name: {}
                f:name: {}
    manager: mcp-gate/chat
    operation: Apply
    time: '2026-12-30T09:46:18Z'
  name: librechat
  namespace: team-a
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: librechat
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        core.navique.com/config-checksum: 60b1049b56
      labels:
        app: librechat
    spec:
      containers:
      - env:
        - name: CONFIG_PATH
          value: /etc/mcp-gate/librechat.yaml
        - name: NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63
          valueFrom:
            secretKeyRef:
              key: NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63
              name: chat-60b1049b56
              optional: true
        image: librechat:v0.8.8
        imagePullPolicy: IfNotPresent
        name: librechat
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /etc/mcp-gate
          name: mcp-gate-config
          readOnly: true
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes:
      - configMap:
          defaultMode: 420
          name: chat-60b1049b56
        name: mcp-gate-config
