# What users stored. The keys that signed the license and the CA were thrown away.
apiVersion: v1
data:
  license: ZXlKMGVYQWlPaUpLVjFRaUxDSmhiR2NpT2lKRlpFUlRRU0o5LmV5SnpkV0lpT2lKbWFYaDBkWEpsSWl3aVpYaHdJam8zTWpVNE1URTROREF3TENKbVpXRjBkWEpsY3lJNld5SmlkVzVrYkdWa0xXMWpjQzFqWVhSaGJHOW5JaXdpYldOd0xXOWhkWFJvSWwxOS5nOFMzd2FFeFpjMm8yTjhaZVRJR1FiRlkzcEl3OU5yNkp2TGc0NVFJSmQ2enB6SmFuSFZFbU1mc1RaczVkMHRoZXM0WGJIUFBvRWdjX1E3SlRwS0dDZw==
kind: Secret
metadata:
  name: navique-license
  namespace: navique-system
type: Opaque
---
apiVersion: core.navique.com/v1alpha1
kind: PlatformConfig
metadata:
  name: default
spec:
  mcp:
    admission:
      mode: warn
      namespaces:
        team-a: enforce
    footprint: minimal
    policy:
      allowedHosts:
      - '*.example.com'
      - 203.0.113.9
      exceptions:
      - expires: '2200-01-01T00:00:00Z'
        name: maps
        namespace: team-b
        reason: The vendor has no TLS
        rules:
        - tls-required
      exemptOnlyServices: false
      maxTimeoutMs: 120000
      requireTLS: true
    probes:
      interval: 10m
      namespaces:
      - unused
    security:
      allowLoopback: true
      allowNativeTools: true
      stdioNamespaces:
      - team-a
      tokenHosts:
      - '*.example.com'
---
apiVersion: v1
data:
  X-Secret: ZXhhbXBsZQ==
kind: Secret
metadata:
  name: headers
  namespace: team-a
type: Opaque
---
apiVersion: v1
data:
  client-id: ZXhhbXBsZQ==
  client-secret: ZXhhbXBsZQ==
kind: Secret
metadata:
  name: client
  namespace: team-a
type: Opaque
---
apiVersion: v1
data:
  value: ZXhhbXBsZQ==
kind: Secret
metadata:
  name: key
  namespace: team-a
type: Opaque
---
apiVersion: v1
data:
  value: aHR0cDovL3Byb3h5OjMxMjg=
kind: Secret
metadata:
  name: proxy
  namespace: team-a
type: Opaque
---
apiVersion: v1
data:
  librechat.yaml: |
    version: "1.3.5"
    interface:
      agents: {use: false, create: false}
      mcpServers: {placeholder: Tools, create: true}
    endpoints:
      custom:
        - &local {name: "on", apiKey: "${LOCAL_KEY}", baseURL: "http://llm/v1", models: {default: [small]}}
        - {<<: *local, name: no}
kind: ConfigMap
metadata:
  name: base
  namespace: team-a
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: search
  namespace: team-a
spec:
  catalog: websearch
  mode: catalog
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: files
  namespace: team-a
spec:
  customUserVars:
    ROOT:
      sensitive: false
      title: Folder
  mode: stdio
  stdio:
    args:
    - -y
    - files
    - '{{ROOT}}'
    - '010'
    command: npx
    env:
      DEBUG: 'true'
    envSecretRef:
      name: headers
    initTimeoutMs: 9000
    stderr: 2
    timeoutMs: 5000
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: feed
  namespace: team-a
spec:
  external:
    timeoutMs: 60000
    type: websocket
    url: wss://fd-feed.example.com/ws
  mode: external
  serverInstructions: |
    Line one.
    key: ${NOT_EXPANDED} # nor a comment
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: billing
  namespace: team-a
spec:
  chatMenu: false
  description: 'no'
  displayName: Billing & Invoices
  external:
    apiKey:
      authorizationType: custom
      customHeader: X-Key
      secretRef:
        key: value
        name: key
      source: admin
    inCluster: true
    initTimeoutMs: 20000
    proxySecretRef:
      key: value
      name: proxy
    sseReadTimeoutMs: 900000
    timeoutMs: 60000
    type: sse
    url: https://203.0.113.9:443/sse?user={{LIBRECHAT_USER_ID}}
  iconPath: /assets/billing.svg
  mode: external
  startup: false
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: crm
  namespace: team-a
spec:
  external:
    headers:
      X-Team: '1'
    headersSecretRef:
      name: headers
    oauth:
      interactive:
        audience: crm
        authorizationURL: https://sso.example.com/authorize
        clientSecretRef:
          name: client
        codeChallengeMethods:
        - S256
        grantTypes:
        - authorization_code
        headersSecretRef:
          name: headers
        responseTypes:
        - code
        revocationURL: http://revoke.sso.svc:8080/revoke
        scopes:
        - read
        - write
        sendResourceParameter: false
        skipCodeChallengeCheck: true
        tokenEndpointAuthMethods:
        - client_secret_post
        tokenExchangeMethod: default_post
        tokenURL: https://sso.example.com/token
    proxy: socks5://egress:1080
    timeoutMs: 60000
    type: streamable-http
    url: http://[::ffff:10.0.0.7]/mcp
  mode: external
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: graph
  namespace: team-a
spec:
  customUserVars:
    MCP_API_KEY:
      title: Tenant key
  external:
    apiKey:
      authorizationType: custom
      customHeader: X-Tenant-Key
      source: user
    oauth:
      onBehalfOf:
        scopes:
        - api://a/Files.Read
        - offline_access
    timeoutMs: 60000
    type: streamable-http
    url: https://graph.example.com
  mode: external
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    chat: 'yes'
    kubernetes.io/metadata.name: team-b
  name: team-b
spec:
  finalizers:
  - kubernetes
---
apiVersion: v1
data:
  ca.crt: |
    -----BEGIN CERTIFICATE-----
    MIIBfDCCASGgAwIBAgIUKw+XBVZ2yB54wKeCsK1SMlahbgcwCgYIKoZIzj0EAwIw
    EjEQMA4GA1UEAwwHZml4dHVyZTAgFw0yNjEyMjcxMzM4NDBaGA8yMTkxMDQwNjEz
    Mzg0MFowEjEQMA4GA1UEAwwHZml4dHVyZTBZMBMGByqGSM49AgEGCCqGSM49AwEH
    A0IABLRN6NjhrWhAS97B766zUKD4yGIwCa3jD0DKnAGXvTcHK0h/lBTO1greLKFK
    XGww6YqrKmVF6jrAWFxMKfBdljqjUzBRMB0GA1UdDgQWBBR6U7I/VW24YWXU3Bp9
    JjJaD+aCmjAfBgNVHSMEGDAWgBR6U7I/VW24YWXU3Bp9JjJaD+aCmjAPBgNVHRMB
    Af8EBTADAQH/MAoGCCqGSM49BAMCA0kAMEYCIQDeG9KxwaC9YGXJJ12aqO12WrtP
    NJufUNtAgFSVRuxaRgIhALUCTHJUUhsEbj5UFC5Mo9n67ca/NTXnPtDST7praAnT
    -----END CERTIFICATE-----
kind: ConfigMap
metadata:
  name: ca
  namespace: team-a
---
apiVersion: v1
data:
  X-Secret: ZXhhbXBsZQ==
kind: Secret
metadata:
  name: wiki-auth
  namespace: team-b
type: Opaque
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: hub
  namespace: team-a
spec:
  external:
    oauth:
      interactive:
        forwardAudienceOnRefresh: false
        persistenceWaitTimeoutMs: 840000
        refreshCoordination: true
        refreshWaitTimeoutMs: 20000
        revocationEndpointAuthMethods:
        - none
    requestHeaders:
      X-Chat: '{{LIBRECHAT_BODY_CONVERSATIONID}}/{{KEY}}'
    timeoutMs: 60000
    type: streamable-http
    url: https://hub.example.com/mcp?key={{KEY}}
  mode: external
  secretVars:
    KEY:
      key: value
      name: key
  tools:
    approved:
      search: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    ask:
    - send_mail
    deny:
    - delete_*
    onChange: Report
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: tool
  namespace: team-a
spec:
  mode: stdio
  secretVars:
    KEY:
      key: value
      name: key
  stdio:
    args:
    - '{{KEY}}:{{KEY}}'
    command: tool
    cwd: /srv
    timeoutMs: 30000
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: wiki
  namespace: team-b
spec:
  chatUIRefs:
  - name: chat
    namespace: team-a
  external:
    headersSecretRef:
      name: wiki-auth
    timeoutMs: 60000
    type: streamable-http
    url: http://wiki.shared-tools.svc/mcp
  mode: external
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata:
  name: maps
  namespace: team-b
spec:
  chatUIRefs:
  - name: chat
    namespace: team-a
  external:
    timeoutMs: 60000
    type: streamable-http
    url: http://maps.example.com/mcp
  mode: external
---
apiVersion: core.navique.com/v1alpha1
kind: ChatUI
metadata:
  annotations:
    core.navique.com/requested-at: once
  finalizers:
  - core.navique.com/release-deployment
  name: chat
  namespace: team-a
spec:
  allowedServers:
  - namespaceSelector:
      matchLabels:
        chat: 'yes'
  - hosts:
    - '*.shared-tools.svc'
    maxServers: 5
    namespace: team-b
    serverNames:
    - wiki
  gateway:
    replicas: 2
  ingress:
    host: chat.example.com:8443
  librechat:
    baseConfigRef:
      key: librechat.yaml
      name: base
    caBundleRef:
      key: ca.crt
      name: ca
    deploymentRef:
      container: librechat
      name: librechat
    extraAllowedOrigins:
    - https://idp.corp.internal/realms/a
    publicURL: https://example.com/chat
    rollout:
      minInterval: 10m
      paused: false
      timeout: 4m
    toolRules: true
    version: v0.8.8-rc4
  mcpRefs:
  - name: search
  - name: files
  - name: feed
  - name: billing
  - name: crm
  - name: graph
  - name: hub
  - name: tool
  sso:
    issuer: https://sso.example.com
