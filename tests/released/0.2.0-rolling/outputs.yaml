# What the operator stored.
apiVersion: v1
data:
  NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63: c2Vjb25kLXRva2Vu
  record.json: eyJjaGVja3N1bSI6IjMyMGVjMjY5OWNiOGM0NTgwNTFkZThhZTM3NTMwYmI5OTczNmQ2NGQxYWRhMGRiYTU3MTUwYmQ2OWE3NzYzYjAiLCJiYXNlIjoiOGIwNGViNDEzZDdlIiwiYmFzZVRvb2xBcHByb3ZhbCI6Im51bGwiLCJleHRyYU9yaWdpbnMiOltdLCJzZXR0aW5ncyI6e30sInNlcnZlcnMiOnsiY3JtIjp7Im9iamVjdCI6ImU3MDU0MGNmZDUzNiIsImNvbmZpZyI6IjllZjJhYTQxNWNhNyIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJleHRlcm5hbCIsImV4dGVybmFsIjp7InVybCI6Imh0dHA6Ly9jcm06ODA4MC9tY3AifX19fSwiZG9jcyI6eyJvYmplY3QiOiI5YjA5YzI0YjczNjEiLCJjb25maWciOiJmMDAxYWZlNjIwNzAiLCJjcmVkZW50aWFscyI6IjUwMGI0NTMxY2E1ZiIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJleHRlcm5hbCIsImV4dGVybmFsIjp7InVybCI6Imh0dHBzOi8vZG9jcy5leGFtcGxlLmNvbS9zZWNvbmQtcGF0aCIsImhlYWRlcnNTZWNyZXRSZWYiOnsibmFtZSI6ImRvY3MtYXV0aCJ9fSwidG9vbHMiOnsiZGVueSI6WyJkZWxldGVfKiJdfX0sInNlY3JldHMiOnsiZG9jcy1hdXRoIjp7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJTZWNyZXQiLCJkYXRhIjp7IkF1dGhvcml6YXRpb24iOiJjMlZqYjI1a0xYUnZhMlZ1In0sIm1ldGFkYXRhIjp7fX19fX19fQ==
immutable: true
kind: Secret
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-320ec2699c
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: ebe1cda3-cd28-414c-91fd-73962b81f06d
type: Opaque
---
apiVersion: v1
data:
  NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63: Zmlyc3QtdG9rZW4=
  record.json: eyJjaGVja3N1bSI6ImQ0ZTJjNTc2N2IzOTcyZWQzNmIzMzRhMDI5NDkwMjg1OTZmNWJkOTAzYzQ1NTUwZThlOGEzN2ZjZjBlNjBlZTUiLCJiYXNlIjoiNTAxMWJiMDdmMjA1IiwiYmFzZVRvb2xBcHByb3ZhbCI6Im51bGwiLCJleHRyYU9yaWdpbnMiOltdLCJzZXR0aW5ncyI6e30sInNlcnZlcnMiOnsiY3JtIjp7Im9iamVjdCI6ImU3MDU0MGNmZDUzNiIsImNvbmZpZyI6IjllZjJhYTQxNWNhNyIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJleHRlcm5hbCIsImV4dGVybmFsIjp7InVybCI6Imh0dHA6Ly9jcm06ODA4MC9tY3AifX19fSwiZG9jcyI6eyJvYmplY3QiOiI5YjA5YzI0YjczNjEiLCJjb25maWciOiJhZjUwODEyZDNhMjgiLCJjcmVkZW50aWFscyI6IjdlNDQ5NDRkYjVmNiIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJleHRlcm5hbCIsImV4dGVybmFsIjp7InVybCI6Imh0dHBzOi8vZG9jcy5leGFtcGxlLmNvbS9maXJzdC1wYXRoIiwiaGVhZGVyc1NlY3JldFJlZiI6eyJuYW1lIjoiZG9jcy1hdXRoIn19LCJ0b29scyI6eyJkZW55IjpbImRlbGV0ZV8qIl19fSwic2VjcmV0cyI6eyJkb2NzLWF1dGgiOnsiYXBpVmVyc2lvbiI6InYxIiwia2luZCI6IlNlY3JldCIsImRhdGEiOnsiQXV0aG9yaXphdGlvbiI6IlptbHljM1F0ZEc5clpXND0ifSwibWV0YWRhdGEiOnt9fX19fX19
immutable: true
kind: Secret
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-d4e2c5767b
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: ebe1cda3-cd28-414c-91fd-73962b81f06d
type: Opaque
---
apiVersion: v1
data:
  NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63: c2Vjb25kLXRva2Vu
kind: Secret
metadata:
  annotations:
    core.navique.com/checksum-salt: 2f116597669ae96c46d3691a80adec508ff6f0b066de54961d9660a919b1c91c
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-mcp-env
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: ebe1cda3-cd28-414c-91fd-73962b81f06d
type: Opaque
---
apiVersion: v1
data:
  librechat.yaml: |
    version: "1.3.5"
    interface:
      customWelcome: second-welcome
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
      allowedDomains:
        - http://crm:8080
        - https://docs.example.com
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
        url: https://docs.example.com/second-path
        headers:
          Authorization: ${NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63}
        requiresOAuth: false
        timeout: 60000
immutable: true
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-320ec2699c
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: ebe1cda3-cd28-414c-91fd-73962b81f06d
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
      allowedDomains:
        - http://crm:8080
        - https://docs.example.com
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
immutable: true
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-d4e2c5767b
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: ebe1cda3-cd28-414c-91fd-73962b81f06d
---
apiVersion: v1
data:
  librechat.yaml: |
    version: "1.3.5"
    interface:
      customWelcome: second-welcome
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
      allowedDomains:
        - http://crm:8080
        - https://docs.example.com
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
        url: https://docs.example.com/second-path
        headers:
          Authorization: ${NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63}
        requiresOAuth: false
        timeout: 60000
kind: ConfigMap
metadata:
  annotations:
    core.navique.com/base-tool-approval: 'null'
    core.navique.com/config-digest: 9b4e34768bb690ce8da2a28d7f195006801461611046e3359f2cf14a2f71737d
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
    uid: ebe1cda3-cd28-414c-91fd-73962b81f06d
---
apiVersion: v1
data:
  state.json: '{"names":{"crm":"crm","docs":"docs"},"rollout":{"deployment":"librechat","current":{"id":"320ec2699c","isApplied":true,"isComplete":false,"isRollback":false,"isReplacement":false,"startingSince":"2026-12-30T08:52:05.447265757Z"},"good":"d4e2c5767b","stored":["320ec2699c","d4e2c5767b"],"began":["2026-12-30T08:51:49.670406874Z","2026-12-30T08:52:02.350363944Z"],"isUrgent":false,"hasRolledBack":false,"wasStripped":false,"heldServers":[],"access":"926274a6ec0d"},"ssoExempt":[],"hasUnrevisionedPods":false}'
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
    uid: ebe1cda3-cd28-414c-91fd-73962b81f06d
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
    time: '2026-12-30T08:51:42Z'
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
    time: '2026-12-30T08:52:02Z'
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
        core.navique.com/config-checksum: 320ec2699cb8c458051de8ae37530bb99736d64d1ada0dba57150bd69a7763b0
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
              name: chat-320ec2699c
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
          name: chat-320ec2699c
        name: mcp-gate-config
