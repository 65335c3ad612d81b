# What the operator stored.
apiVersion: v1
data:
  NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63: Zmlyc3QtdG9rZW4=
  record.json: eyJjaGVja3N1bSI6ImRjNjFjMzQ3YWYxNjc4MTBhOTNlNDllYjMxOTRjM2U3M2RkMzdhNDNiM2VjNDc1NzJjY2Q1OGU3YmIwMzRmMGUiLCJiYXNlIjoiNTAxMWJiMDdmMjA1IiwiYmFzZVRvb2xBcHByb3ZhbCI6Im51bGwiLCJleHRyYU9yaWdpbnMiOltdLCJzZXR0aW5ncyI6e30sInNlcnZlcnMiOnsiY3JtIjp7Im9iamVjdCI6IjRkNWE5MTA4OTZmYiIsImNvbmZpZyI6IjllZjJhYTQxNWNhNyIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJleHRlcm5hbCIsImV4dGVybmFsIjp7InVybCI6Imh0dHA6Ly9jcm06ODA4MC9tY3AifX19fSwiZG9jcyI6eyJvYmplY3QiOiJjOGM3MmRkNjY1MjUiLCJjb25maWciOiJhZjUwODEyZDNhMjgiLCJjcmVkZW50aWFscyI6IjlmZDI3ZDg2YzJiNCIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJleHRlcm5hbCIsImV4dGVybmFsIjp7InVybCI6Imh0dHBzOi8vZG9jcy5leGFtcGxlLmNvbS9maXJzdC1wYXRoIiwiaGVhZGVyc1NlY3JldFJlZiI6eyJuYW1lIjoiZG9jcy1hdXRoIn19LCJ0b29scyI6eyJkZW55IjpbImRlbGV0ZV8qIl19fSwic2VjcmV0cyI6eyJkb2NzLWF1dGgiOnsiYXBpVmVyc2lvbiI6InYxIiwia2luZCI6IlNlY3JldCIsImRhdGEiOnsiQXV0aG9yaXphdGlvbiI6IlptbHljM1F0ZEc5clpXND0ifSwibWV0YWRhdGEiOnt9fX19fSwidGVhbS1iX21hcHMiOnsib2JqZWN0IjoiMTdmMDViM2YxMjM3IiwiYXR0YWNoZWQiOnRydWUsImNvbmZpZyI6IjRiNTk5MDMwZGI2NyIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJleHRlcm5hbCIsImV4dGVybmFsIjp7InVybCI6Imh0dHBzOi8vbWFwcy5leGFtcGxlLmNvbS9tY3AifSwiY2hhdFVJUmVmcyI6W3sibmFtZXNwYWNlIjoidGVhbS1hIiwibmFtZSI6ImNoYXQifV19fX0sInRlYW0tYl93aWtpIjp7Im9iamVjdCI6IjIzOWMwM2MwYjE5MiIsImF0dGFjaGVkIjp0cnVlLCJjb25maWciOiI5NmEwOThmM2FkZWQiLCJpbnB1dHMiOnsic3BlYyI6eyJtb2RlIjoiZXh0ZXJuYWwiLCJleHRlcm5hbCI6eyJ1cmwiOiJodHRwczovL3dpa2kuZXhhbXBsZS5jb20vZmlyc3QtcGF0aCJ9LCJjaGF0VUlSZWZzIjpbeyJuYW1lc3BhY2UiOiJ0ZWFtLWEiLCJuYW1lIjoiY2hhdCJ9XX19fX19
immutable: true
kind: Secret
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-dc61c347af
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: b7bf52df-9b33-4651-b507-e971236011b2
type: Opaque
---
apiVersion: v1
data:
  NAVIQUE_MCP_DOCS_AUTHORIZATION_3FB8E99ECB863C63: Zmlyc3QtdG9rZW4=
kind: Secret
metadata:
  annotations:
    core.navique.com/checksum-salt: 14b2411bd204e930b8c9d23c6cb0d84d74ff5609c96fa56cb9fd23792fad5e69
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-mcp-env
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: b7bf52df-9b33-4651-b507-e971236011b2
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
        - https://maps.example.com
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
      team-b_wiki:
        type: streamable-http
        url: https://wiki.example.com/first-path
        requiresOAuth: false
        timeout: 60000
immutable: true
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-dc61c347af
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: b7bf52df-9b33-4651-b507-e971236011b2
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
        - https://maps.example.com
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
      team-b_wiki:
        type: streamable-http
        url: https://wiki.example.com/second-path
        requiresOAuth: false
        timeout: 60000
kind: ConfigMap
metadata:
  annotations:
    core.navique.com/base-tool-approval: 'null'
    core.navique.com/config-digest: 87ae94560f6ece18206b63038b0b574f4e12e49f8ce758f67ebd88bf36a8f261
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
    uid: b7bf52df-9b33-4651-b507-e971236011b2
---
apiVersion: v1
data:
  state.json: '{"names":{"crm":"crm","docs":"docs","team-b_maps":"team-b/maps","team-b_wiki":"team-b/wiki"},"rollout":{"deployment":"librechat","current":{"id":"dc61c347af","isApplied":true,"isComplete":true,"isRollback":true,"isReplacement":false},"good":"dc61c347af","stored":["dc61c347af"],"began":["2026-12-30T08:53:06.425663804Z","2026-12-30T08:53:13.146639781Z"],"isUrgent":false,"hasRolledBack":false,"wasStripped":false,"heldServers":[{"config":"35aee99373ed"}],"access":"96c7e2038293"},"ssoExempt":[],"hasUnrevisionedPods":false}'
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
    uid: b7bf52df-9b33-4651-b507-e971236011b2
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
    time: '2026-12-30T08:53:02Z'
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
    time: '2026-12-30T08:53:16Z'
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
        core.navique.com/config-checksum: dc61c347af167810a93e49eb3194c3e73dd37a43b3ec47572ccd58e7bb034f0e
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
              name: chat-dc61c347af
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
          name: chat-dc61c347af
        name: mcp-gate-config
