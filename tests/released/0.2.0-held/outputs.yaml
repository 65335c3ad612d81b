# What the operator stored.
apiVersion: v1
data:
  NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63: Zmlyc3QtdG9rZW4=
  record.json: eyJjaGVja3N1bSI6IjkzNDM2ZmU3ZWE0ODlhZjU0MWZhM2ExZGViOTgzNDhiYmExYTMyZjkwOWY2OTA0ODU5YzUyMzA0MDBjM2RlNDUiLCJiYXNlIjoiNTAxMWJiMDdmMjA1IiwiYmFzZVRvb2xBcHByb3ZhbCI6Im51bGwiLCJleHRyYU9yaWdpbnMiOltdLCJzZXR0aW5ncyI6e30sInNlcnZlcnMiOnsiY3JtIjp7Im9iamVjdCI6IjA4NzZiMDNmZjNhZiIsImNvbmZpZyI6IjllZjJhYTQxNWNhNyIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJleHRlcm5hbCIsImV4dGVybmFsIjp7InVybCI6Imh0dHA6Ly9jcm06ODA4MC9tY3AifX19fSwiZG9jcyI6eyJvYmplY3QiOiJmZjkyNDRiMzk2NzgiLCJjb25maWciOiJhZjUwODEyZDNhMjgiLCJjcmVkZW50aWFscyI6IjdlYmFhYWM0MmVhZiIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJleHRlcm5hbCIsImV4dGVybmFsIjp7InVybCI6Imh0dHBzOi8vZG9jcy5leGFtcGxlLmNvbS9maXJzdC1wYXRoIiwiaGVhZGVyc1NlY3JldFJlZiI6eyJuYW1lIjoiZG9jcy1hdXRoIn19LCJ0b29scyI6eyJkZW55IjpbImRlbGV0ZV8qIl19fSwic2VjcmV0cyI6eyJkb2NzLWF1dGgiOnsiYXBpVmVyc2lvbiI6InYxIiwia2luZCI6IlNlY3JldCIsImRhdGEiOnsiQXV0aG9yaXphdGlvbiI6IlptbHljM1F0ZEc5clpXND0ifSwibWV0YWRhdGEiOnt9fX19fX19
immutable: true
kind: Secret
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-93436fe7ea
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: 501994d2-b2c2-47fb-9214-5a79f1c8599e
type: Opaque
---
apiVersion: v1
data:
  NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63: c2Vjb25kLXRva2Vu
kind: Secret
metadata:
  annotations:
    core.navique.com/checksum-salt: f9870b311616a040eccd8647d644b8a2bc198516cd1225eafcee4cd8fcb98833
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-mcp-env
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: 501994d2-b2c2-47fb-9214-5a79f1c8599e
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
  name: chat-93436fe7ea
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: 501994d2-b2c2-47fb-9214-5a79f1c8599e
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
        - https://wiki.example.com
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
      wiki:
        type: streamable-http
        url: https://wiki.example.com/mcp
        requiresOAuth: false
        timeout: 60000
kind: ConfigMap
metadata:
  annotations:
    core.navique.com/base-tool-approval: 'null'
    core.navique.com/config-digest: 0110df99f292d50e10d87c17a535ead95a8628a73372f1c2b4cf0f3f0de31ef5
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
    uid: 501994d2-b2c2-47fb-9214-5a79f1c8599e
---
apiVersion: v1
data:
  state.json: '{"names":{"crm":"crm","docs":"docs","wiki":"wiki"},"rollout":{"deployment":"librechat","current":{"id":"93436fe7ea","isApplied":true,"isComplete":true,"isRollback":true,"isReplacement":false},"good":"93436fe7ea","stored":["93436fe7ea"],"began":["2026-12-30T08:52:17.913489463Z","2026-12-30T08:52:26.588094355Z","2026-12-30T08:52:43.590431182Z"],"isUrgent":false,"hasRolledBack":false,"wasStripped":false,"heldBase":"8b04eb413d7e","heldServers":[{"config":"c125ad12d426"},{"config":"f001afe62070","credentials":"a2197858f143"}],"access":"5003ab00a7d9"},"ssoExempt":[],"hasUnrevisionedPods":false}'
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
    uid: 501994d2-b2c2-47fb-9214-5a79f1c8599e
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
    time: '2026-12-30T08:52:13Z'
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
    time: '2026-12-30T08:52:46Z'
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
        core.navique.com/config-checksum: 93436fe7ea489af541fa3a1deb98348bba1a32f909f6904859c5230400c3de45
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
              name: chat-93436fe7ea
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
          name: chat-93436fe7ea
        name: mcp-gate-config
