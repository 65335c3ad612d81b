# What the operator stored.
apiVersion: v1
data:
  state.json: '{"license":{"value":{"sub":"fixture","exp":7258118400,"features":["bundled-mcp-catalog","mcp-oauth"]}},"settings":{"value":{"footprint":"minimal","admission":{"mode":"warn","namespaces":{"team-a":"enforce"}},"security":{"allowLoopback":true,"stdioNamespaces":["team-a"],"tokenHosts":["*.example.com"],"allowNativeTools":true},"policy":{"allowedHosts":["*.example.com","203.0.113.9"],"requireTLS":true,"maxTimeoutMs":120000,"exceptions":[{"namespace":"team-b","name":"maps","rules":["tls-required"],"expires":"2200-01-01T00:00:00Z","reason":"The vendor has no TLS"}]},"probes":{"namespaces":["unused"],"interval":"10m"}}},"available":["websearch"]}'
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: mcp-gate-state
  namespace: navique-system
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
  librechat.yaml: |
    version: "1.3.5"
    interface:
      agents:
        use: true
        create: false
      mcpServers:
        placeholder: Tools
        create: false
        use: true
        share: false
        public: false
    endpoints:
      custom:
        - name: "on"
          apiKey: ${LOCAL_KEY}
          baseURL: http://llm/v1
          models:
            default:
              - small
        - name: "no"
          apiKey: ${LOCAL_KEY}
          baseURL: http://llm/v1
          models:
            default:
              - small
      agents:
        toolApproval:
          enabled: true
          mode: bypass
          deny:
            - delete_*_mcp_hub
          ask:
            - send_mail_mcp_hub
    mcpSettings:
      allowedDomains:
        - http://[::ffff:a00:7]
        - http://maps.example.com
        - http://revoke.sso.svc:8080
        - http://websearch.navique-mcp-system.svc:8080
        - http://wiki.shared-tools.svc
        - https://203.0.113.9
        - https://graph.example.com
        - https://hub.example.com
        - https://idp.corp.internal
        - https://sso.example.com
        - wss://fd-feed.example.com
      allowedAddresses:
        - 10.0.0.7:80
        - fd-feed.example.com:443
        - idp.corp.internal:443
        - revoke.sso.svc:8080
        - websearch.navique-mcp-system.svc:8080
        - wiki.shared-tools.svc:80
    mcpServers:
      billing:
        type: sse
        url: https://203.0.113.9:443/sse?user={{LIBRECHAT_USER_ID}}
        proxy: ${NAVIQUE_MCP_BILLING_VALUE_5D6BC6EE9D54C4A1}
        apiKey:
          source: admin
          authorization_type: custom
          custom_header: X-Key
          key: ${NAVIQUE_MCP_BILLING_VALUE_3A61848E8EA2720C}
        requiresOAuth: false
        sseReadTimeout: 900000
        title: Billing Invoices
        description: "no"
        iconPath: /assets/billing.svg
        timeout: 60000
        initTimeout: 20000
        startup: false
        chatMenu: false
      crm:
        type: streamable-http
        url: http://[::ffff:10.0.0.7]/mcp
        proxy: socks5://egress:1080
        headers:
          X-Team: "1"
          X-Secret: ${NAVIQUE_MCP_CRM_X_SECRET_F7FB9BFBEE239F15}
        requiresOAuth: true
        oauth:
          authorization_url: https://sso.example.com/authorize
          token_url: https://sso.example.com/token
          revocation_endpoint: http://revoke.sso.svc:8080/revoke
          client_id: ${NAVIQUE_MCP_CRM_CLIENT_ID_C55210A40C9512F0}
          client_secret: ${NAVIQUE_MCP_CRM_CLIENT_SECRET_2152F8808573D1F7}
          redirect_uri: https://example.com/chat/api/mcp/crm/oauth/callback
          scope: read write
          token_exchange_method: default_post
          audience: crm
          skip_code_challenge_check: true
          send_resource_parameter: false
          grant_types_supported:
            - authorization_code
          response_types_supported:
            - code
          code_challenge_methods_supported:
            - S256
          token_endpoint_auth_methods_supported:
            - client_secret_post
        oauth_headers:
          X-Secret: ${NAVIQUE_MCP_CRM_X_SECRET_F7FB9BFBEE239F15}
        timeout: 60000
      feed:
        type: websocket
        url: wss://fd-feed.example.com/ws
        requiresOAuth: false
        timeout: 60000
        serverInstructions: |
          Line one.
          key: ${NOT_EXPANDED} # nor a comment
      files:
        type: stdio
        command: npx
        args:
          - -y
          - files
          - "{{ROOT}}"
          - "010"
        env:
          DEBUG: "true"
          X-Secret: ${NAVIQUE_MCP_FILES_X_SECRET_494075AD1F5B61BB}
        stderr: 2
        timeout: 5000
        initTimeout: 9000
        customUserVars:
          ROOT:
            title: Folder
            description: ""
            sensitive: false
      graph:
        type: streamable-http
        url: https://graph.example.com
        headers:
          X-Tenant-Key: "{{MCP_API_KEY}}"
        requiresOAuth: false
        obo:
          scopes: api://a/Files.Read offline_access
        timeout: 60000
        customUserVars:
          MCP_API_KEY:
            title: Tenant key
            description: ""
      hub:
        type: streamable-http
        url: https://hub.example.com/mcp?key=${NAVIQUE_MCP_HUB_VALUE_URL_EE7E77FE3E876AF0}
        requestHeaders:
          X-Chat: "{{LIBRECHAT_BODY_CONVERSATIONID}}/${NAVIQUE_MCP_HUB_VALUE_CB19BFC3A6B37AA2}"
        requiresOAuth: true
        oauth:
          redirect_uri: https://example.com/chat/api/mcp/hub/oauth/callback
          revocation_endpoint_auth_methods_supported:
            - none
          forward_audience_on_refresh: false
        oauthRefreshCoordination: true
        oauthRefreshWaitTimeout: 20000
        oauthPersistenceWaitTimeout: 840000
        timeout: 60000
      team-b_maps:
        type: streamable-http
        url: http://maps.example.com/mcp
        requiresOAuth: false
        timeout: 60000
      tool:
        type: stdio
        command: tool
        args:
          - ${NAVIQUE_MCP_TOOL___KEY_____KEY___335A74217C89CA8B}
        cwd: /srv
        timeout: 30000
      websearch:
        type: streamable-http
        url: http://websearch.navique-mcp-system.svc:8080/mcp
        requiresOAuth: false
        timeout: 60000
        serverInstructions: true
      wiki:
        type: streamable-http
        url: http://wiki.shared-tools.svc/mcp
        headers:
          X-Secret: ${NAVIQUE_MCP_WIKI_X_SECRET_138B62477C7F0D71}
        requiresOAuth: false
        timeout: 60000
kind: ConfigMap
metadata:
  annotations:
    core.navique.com/base-tool-approval: 'null'
    core.navique.com/config-digest: 5bceff2ddfbb352d6f08ff5dcacc00619bf40f0cbea1a4e55907b0f1d4c9f20e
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
    uid: d54a9707-cdd9-4c30-8556-101c7920eecb
---
apiVersion: v1
data:
  NAVIQUE_MCP_BILLING_VALUE_3A61848E8EA2720C: ZXhhbXBsZQ==
  NAVIQUE_MCP_BILLING_VALUE_5D6BC6EE9D54C4A1: aHR0cDovL3Byb3h5OjMxMjg=
  NAVIQUE_MCP_CRM_CLIENT_ID_C55210A40C9512F0: ZXhhbXBsZQ==
  NAVIQUE_MCP_CRM_CLIENT_SECRET_2152F8808573D1F7: ZXhhbXBsZQ==
  NAVIQUE_MCP_CRM_X_SECRET_F7FB9BFBEE239F15: ZXhhbXBsZQ==
  NAVIQUE_MCP_FILES_X_SECRET_494075AD1F5B61BB: ZXhhbXBsZQ==
  NAVIQUE_MCP_HUB_VALUE_CB19BFC3A6B37AA2: ZXhhbXBsZQ==
  NAVIQUE_MCP_HUB_VALUE_URL_EE7E77FE3E876AF0: ZXhhbXBsZQ==
  NAVIQUE_MCP_TOOL___KEY_____KEY___335A74217C89CA8B: ZXhhbXBsZTpleGFtcGxl
  NAVIQUE_MCP_WIKI_X_SECRET_138B62477C7F0D71: ZXhhbXBsZQ==
kind: Secret
metadata:
  annotations:
    core.navique.com/checksum-salt: da9122a7dad381a2742bf57158f8b53e61397eab6991e7297b4fb8550dffd9c8
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-mcp-env
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: d54a9707-cdd9-4c30-8556-101c7920eecb
type: Opaque
---
apiVersion: v1
data:
  state.json: '{"names":{"billing":"billing","crm":"crm","feed":"feed","files":"files","graph":"graph","hub":"hub","team-b_maps":"team-b/maps","tool":"tool","websearch":"search","wiki":"team-b/wiki"},"rollout":{"deployment":"librechat","current":{"id":"ec75cc5fbc","isApplied":true,"isComplete":true,"isRollback":false,"isReplacement":false},"good":"ec75cc5fbc","stored":["ec75cc5fbc"],"began":["2026-12-27T13:39:01.594493501Z"],"isUrgent":false,"hasRolledBack":false,"wasStripped":false,"heldServers":[],"requestedAt":"once","access":"6222317f160a"},"ssoExempt":[],"hasUnrevisionedPods":false}'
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
    uid: d54a9707-cdd9-4c30-8556-101c7920eecb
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
  librechat.yaml: |
    version: "1.3.5"
    interface:
      agents:
        use: true
        create: false
      mcpServers:
        placeholder: Tools
        create: false
        use: true
        share: false
        public: false
    endpoints:
      custom:
        - name: "on"
          apiKey: ${LOCAL_KEY}
          baseURL: http://llm/v1
          models:
            default:
              - small
        - name: "no"
          apiKey: ${LOCAL_KEY}
          baseURL: http://llm/v1
          models:
            default:
              - small
      agents:
        toolApproval:
          enabled: true
          mode: bypass
          deny:
            - delete_*_mcp_hub
          ask:
            - send_mail_mcp_hub
    mcpSettings:
      allowedDomains:
        - http://[::ffff:a00:7]
        - http://maps.example.com
        - http://revoke.sso.svc:8080
        - http://websearch.navique-mcp-system.svc:8080
        - http://wiki.shared-tools.svc
        - https://203.0.113.9
        - https://graph.example.com
        - https://hub.example.com
        - https://idp.corp.internal
        - https://sso.example.com
        - wss://fd-feed.example.com
      allowedAddresses:
        - 10.0.0.7:80
        - fd-feed.example.com:443
        - idp.corp.internal:443
        - revoke.sso.svc:8080
        - websearch.navique-mcp-system.svc:8080
        - wiki.shared-tools.svc:80
    mcpServers:
      billing:
        type: sse
        url: https://203.0.113.9:443/sse?user={{LIBRECHAT_USER_ID}}
        proxy: ${NAVIQUE_MCP_BILLING_VALUE_5D6BC6EE9D54C4A1}
        apiKey:
          source: admin
          authorization_type: custom
          custom_header: X-Key
          key: ${NAVIQUE_MCP_BILLING_VALUE_3A61848E8EA2720C}
        requiresOAuth: false
        sseReadTimeout: 900000
        title: Billing Invoices
        description: "no"
        iconPath: /assets/billing.svg
        timeout: 60000
        initTimeout: 20000
        startup: false
        chatMenu: false
      crm:
        type: streamable-http
        url: http://[::ffff:10.0.0.7]/mcp
        proxy: socks5://egress:1080
        headers:
          X-Team: "1"
          X-Secret: ${NAVIQUE_MCP_CRM_X_SECRET_F7FB9BFBEE239F15}
        requiresOAuth: true
        oauth:
          authorization_url: https://sso.example.com/authorize
          token_url: https://sso.example.com/token
          revocation_endpoint: http://revoke.sso.svc:8080/revoke
          client_id: ${NAVIQUE_MCP_CRM_CLIENT_ID_C55210A40C9512F0}
          client_secret: ${NAVIQUE_MCP_CRM_CLIENT_SECRET_2152F8808573D1F7}
          redirect_uri: https://example.com/chat/api/mcp/crm/oauth/callback
          scope: read write
          token_exchange_method: default_post
          audience: crm
          skip_code_challenge_check: true
          send_resource_parameter: false
          grant_types_supported:
            - authorization_code
          response_types_supported:
            - code
          code_challenge_methods_supported:
            - S256
          token_endpoint_auth_methods_supported:
            - client_secret_post
        oauth_headers:
          X-Secret: ${NAVIQUE_MCP_CRM_X_SECRET_F7FB9BFBEE239F15}
        timeout: 60000
      feed:
        type: websocket
        url: wss://fd-feed.example.com/ws
        requiresOAuth: false
        timeout: 60000
        serverInstructions: |
          Line one.
          key: ${NOT_EXPANDED} # nor a comment
      files:
        type: stdio
        command: npx
        args:
          - -y
          - files
          - "{{ROOT}}"
          - "010"
        env:
          DEBUG: "true"
          X-Secret: ${NAVIQUE_MCP_FILES_X_SECRET_494075AD1F5B61BB}
        stderr: 2
        timeout: 5000
        initTimeout: 9000
        customUserVars:
          ROOT:
            title: Folder
            description: ""
            sensitive: false
      graph:
        type: streamable-http
        url: https://graph.example.com
        headers:
          X-Tenant-Key: "{{MCP_API_KEY}}"
        requiresOAuth: false
        obo:
          scopes: api://a/Files.Read offline_access
        timeout: 60000
        customUserVars:
          MCP_API_KEY:
            title: Tenant key
            description: ""
      hub:
        type: streamable-http
        url: https://hub.example.com/mcp?key=${NAVIQUE_MCP_HUB_VALUE_URL_EE7E77FE3E876AF0}
        requestHeaders:
          X-Chat: "{{LIBRECHAT_BODY_CONVERSATIONID}}/${NAVIQUE_MCP_HUB_VALUE_CB19BFC3A6B37AA2}"
        requiresOAuth: true
        oauth:
          redirect_uri: https://example.com/chat/api/mcp/hub/oauth/callback
          revocation_endpoint_auth_methods_supported:
            - none
          forward_audience_on_refresh: false
        oauthRefreshCoordination: true
        oauthRefreshWaitTimeout: 20000
        oauthPersistenceWaitTimeout: 840000
        timeout: 60000
      team-b_maps:
        type: streamable-http
        url: http://maps.example.com/mcp
        requiresOAuth: false
        timeout: 60000
      tool:
        type: stdio
        command: tool
        args:
          - ${NAVIQUE_MCP_TOOL___KEY_____KEY___335A74217C89CA8B}
        cwd: /srv
        timeout: 30000
      websearch:
        type: streamable-http
        url: http://websearch.navique-mcp-system.svc:8080/mcp
        requiresOAuth: false
        timeout: 60000
        serverInstructions: true
      wiki:
        type: streamable-http
        url: http://wiki.shared-tools.svc/mcp
        headers:
          X-Secret: ${NAVIQUE_MCP_WIKI_X_SECRET_138B62477C7F0D71}
        requiresOAuth: false
        timeout: 60000
immutable: true
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-ec75cc5fbc
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: d54a9707-cdd9-4c30-8556-101c7920eecb
---
apiVersion: v1
data:
  NAVIQUE_MCP_BILLING_VALUE_3A61848E8EA2720C: ZXhhbXBsZQ==
  NAVIQUE_MCP_BILLING_VALUE_5D6BC6EE9D54C4A1: aHR0cDovL3Byb3h5OjMxMjg=
  NAVIQUE_MCP_CRM_CLIENT_ID_C55210A40C9512F0: ZXhhbXBsZQ==
  NAVIQUE_MCP_CRM_CLIENT_SECRET_2152F8808573D1F7: ZXhhbXBsZQ==
  NAVIQUE_MCP_CRM_X_SECRET_F7FB9BFBEE239F15: ZXhhbXBsZQ==
  NAVIQUE_MCP_FILES_X_SECRET_494075AD1F5B61BB: ZXhhbXBsZQ==
  NAVIQUE_MCP_HUB_VALUE_CB19BFC3A6B37AA2: ZXhhbXBsZQ==
  NAVIQUE_MCP_HUB_VALUE_URL_EE7E77FE3E876AF0: ZXhhbXBsZQ==
  NAVIQUE_MCP_TOOL___KEY_____KEY___335A74217C89CA8B: ZXhhbXBsZTpleGFtcGxl
  NAVIQUE_MCP_WIKI_X_SECRET_138B62477C7F0D71: ZXhhbXBsZQ==
  record.json: eyJjaGVja3N1bSI6ImVjNzVjYzVmYmNiMzhhYjE3ZDFkZDYyNmNlNDNkMWM3NTJmMWZmNTBmYmM4MWZiM2I2OGJiNmNkMTE4NTc0MzkiLCJiYXNlIjoiNDMzN2IzYjM4MTlmIiwiYmFzZVRvb2xBcHByb3ZhbCI6Im51bGwiLCJleHRyYU9yaWdpbnMiOlsiaHR0cHM6Ly9pZHAuY29ycC5pbnRlcm5hbCJdLCJzZXR0aW5ncyI6eyJET01BSU5fU0VSVkVSIjoiaHR0cHM6Ly9leGFtcGxlLmNvbS9jaGF0IiwiTk9ERV9FWFRSQV9DQV9DRVJUUyI6Ii9ldGMvbWNwLWdhdGUvY2EuY3J0IiwiT1BFTklEX1JFVVNFX1RPS0VOUyI6InRydWUifSwic2VydmVycyI6eyJiaWxsaW5nIjp7Im9iamVjdCI6Ijg4Njg4ZjY2YWMzMCIsImNvbmZpZyI6IjAzOTdkOWVkYzZiYiIsImNyZWRlbnRpYWxzIjoiYzllZDIyMGM0NTIwIiwiaW5wdXRzIjp7InNwZWMiOnsibW9kZSI6ImV4dGVybmFsIiwiZXh0ZXJuYWwiOnsidXJsIjoiaHR0cHM6Ly8yMDMuMC4xMTMuOTo0NDMvc3NlP3VzZXI9e3tMSUJSRUNIQVRfVVNFUl9JRH19IiwidHlwZSI6InNzZSIsImluQ2x1c3RlciI6dHJ1ZSwidGltZW91dE1zIjo2MDAwMCwiaW5pdFRpbWVvdXRNcyI6MjAwMDAsInNzZVJlYWRUaW1lb3V0TXMiOjkwMDAwMCwicHJveHlTZWNyZXRSZWYiOnsibmFtZSI6InByb3h5Iiwia2V5IjoidmFsdWUifSwiYXBpS2V5Ijp7InNvdXJjZSI6ImFkbWluIiwiYXV0aG9yaXphdGlvblR5cGUiOiJjdXN0b20iLCJjdXN0b21IZWFkZXIiOiJYLUtleSIsInNlY3JldFJlZiI6eyJuYW1lIjoia2V5Iiwia2V5IjoidmFsdWUifX19LCJkaXNwbGF5TmFtZSI6IkJpbGxpbmcgJiBJbnZvaWNlcyIsImRlc2NyaXB0aW9uIjoibm8iLCJpY29uUGF0aCI6Ii9hc3NldHMvYmlsbGluZy5zdmciLCJjaGF0TWVudSI6ZmFsc2UsInN0YXJ0dXAiOmZhbHNlfSwic2VjcmV0cyI6eyJrZXkiOnsiYXBpVmVyc2lvbiI6InYxIiwia2luZCI6IlNlY3JldCIsImRhdGEiOnsidmFsdWUiOiJaWGhoYlhCc1pRPT0ifSwibWV0YWRhdGEiOnt9fSwicHJveHkiOnsiYXBpVmVyc2lvbiI6InYxIiwia2luZCI6IlNlY3JldCIsImRhdGEiOnsidmFsdWUiOiJhSFIwY0RvdkwzQnliM2g1T2pNeE1qZz0ifSwibWV0YWRhdGEiOnt9fX19fSwiY3JtIjp7Im9iamVjdCI6IjY5ZjNiMmU5YWIwOSIsImNvbmZpZyI6ImU4MDFlOWFlM2ZkYiIsImNyZWRlbnRpYWxzIjoiYjYwM2ZkM2MwOWRlIiwiaW5wdXRzIjp7InNwZWMiOnsibW9kZSI6ImV4dGVybmFsIiwiZXh0ZXJuYWwiOnsidXJsIjoiaHR0cDovL1s6OmZmZmY6MTAuMC4wLjddL21jcCIsInR5cGUiOiJzdHJlYW1hYmxlLWh0dHAiLCJ0aW1lb3V0TXMiOjYwMDAwLCJoZWFkZXJzIjp7IlgtVGVhbSI6IjEifSwiaGVhZGVyc1NlY3JldFJlZiI6eyJuYW1lIjoiaGVhZGVycyJ9LCJwcm94eSI6InNvY2tzNTovL2VncmVzczoxMDgwIiwib2F1dGgiOnsiaW50ZXJhY3RpdmUiOnsiYXV0aG9yaXphdGlvblVSTCI6Imh0dHBzOi8vc3NvLmV4YW1wbGUuY29tL2F1dGhvcml6ZSIsInRva2VuVVJMIjoiaHR0cHM6Ly9zc28uZXhhbXBsZS5jb20vdG9rZW4iLCJyZXZvY2F0aW9uVVJMIjoiaHR0cDovL3Jldm9rZS5zc28uc3ZjOjgwODAvcmV2b2tlIiwiY2xpZW50U2VjcmV0UmVmIjp7Im5hbWUiOiJjbGllbnQifSwic2NvcGVzIjpbInJlYWQiLCJ3cml0ZSJdLCJ0b2tlbkV4Y2hhbmdlTWV0aG9kIjoiZGVmYXVsdF9wb3N0IiwiaGVhZGVyc1NlY3JldFJlZiI6eyJuYW1lIjoiaGVhZGVycyJ9LCJhdWRpZW5jZSI6ImNybSIsInNraXBDb2RlQ2hhbGxlbmdlQ2hlY2siOnRydWUsInNlbmRSZXNvdXJjZVBhcmFtZXRlciI6ZmFsc2UsImdyYW50VHlwZXMiOlsiYXV0aG9yaXphdGlvbl9jb2RlIl0sInJlc3BvbnNlVHlwZXMiOlsiY29kZSJdLCJjb2RlQ2hhbGxlbmdlTWV0aG9kcyI6WyJTMjU2Il0sInRva2VuRW5kcG9pbnRBdXRoTWV0aG9kcyI6WyJjbGllbnRfc2VjcmV0X3Bvc3QiXX19fX0sInNlY3JldHMiOnsiY2xpZW50Ijp7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJTZWNyZXQiLCJkYXRhIjp7ImNsaWVudC1pZCI6IlpYaGhiWEJzWlE9PSIsImNsaWVudC1zZWNyZXQiOiJaWGhoYlhCc1pRPT0ifSwibWV0YWRhdGEiOnt9fSwiaGVhZGVycyI6eyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiU2VjcmV0IiwiZGF0YSI6eyJYLVNlY3JldCI6IlpYaGhiWEJzWlE9PSJ9LCJtZXRhZGF0YSI6e319fX19LCJmZWVkIjp7Im9iamVjdCI6IjUyYjFhMDdiZDA4NiIsImNvbmZpZyI6ImFhYmNmN2Y4ZDQ0MyIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJleHRlcm5hbCIsImV4dGVybmFsIjp7InVybCI6IndzczovL2ZkLWZlZWQuZXhhbXBsZS5jb20vd3MiLCJ0eXBlIjoid2Vic29ja2V0IiwidGltZW91dE1zIjo2MDAwMH0sInNlcnZlckluc3RydWN0aW9ucyI6IkxpbmUgb25lLlxua2V5OiAke05PVF9FWFBBTkRFRH0gIyBub3IgYSBjb21tZW50XG4ifX19LCJmaWxlcyI6eyJvYmplY3QiOiI5M2UyNjI4ZmFlZTkiLCJjb25maWciOiI4ZjcwOWMwZDBhODQiLCJjcmVkZW50aWFscyI6IjM5N2VhZmI2YjliZCIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJzdGRpbyIsInN0ZGlvIjp7ImNvbW1hbmQiOiJucHgiLCJhcmdzIjpbIi15IiwiZmlsZXMiLCJ7e1JPT1R9fSIsIjAxMCJdLCJlbnYiOnsiREVCVUciOiJ0cnVlIn0sImVudlNlY3JldFJlZiI6eyJuYW1lIjoiaGVhZGVycyJ9LCJzdGRlcnIiOjIsInRpbWVvdXRNcyI6NTAwMCwiaW5pdFRpbWVvdXRNcyI6OTAwMH0sImN1c3RvbVVzZXJWYXJzIjp7IlJPT1QiOnsidGl0bGUiOiJGb2xkZXIiLCJzZW5zaXRpdmUiOmZhbHNlfX19LCJzZWNyZXRzIjp7ImhlYWRlcnMiOnsiYXBpVmVyc2lvbiI6InYxIiwia2luZCI6IlNlY3JldCIsImRhdGEiOnsiWC1TZWNyZXQiOiJaWGhoYlhCc1pRPT0ifSwibWV0YWRhdGEiOnt9fX19fSwiZ3JhcGgiOnsib2JqZWN0IjoiYTU2NDBmYTdjZDM2IiwiY29uZmlnIjoiZmQ1ZWE1NGUzZGQzIiwiaW5wdXRzIjp7InNwZWMiOnsibW9kZSI6ImV4dGVybmFsIiwiZXh0ZXJuYWwiOnsidXJsIjoiaHR0cHM6Ly9ncmFwaC5leGFtcGxlLmNvbSIsInR5cGUiOiJzdHJlYW1hYmxlLWh0dHAiLCJ0aW1lb3V0TXMiOjYwMDAwLCJhcGlLZXkiOnsic291cmNlIjoidXNlciIsImF1dGhvcml6YXRpb25UeXBlIjoiY3VzdG9tIiwiY3VzdG9tSGVhZGVyIjoiWC1UZW5hbnQtS2V5In0sIm9hdXRoIjp7Im9uQmVoYWxmT2YiOnsic2NvcGVzIjpbImFwaTovL2EvRmlsZXMuUmVhZCIsIm9mZmxpbmVfYWNjZXNzIl19fX0sImN1c3RvbVVzZXJWYXJzIjp7Ik1DUF9BUElfS0VZIjp7InRpdGxlIjoiVGVuYW50IGtleSJ9fX19fSwiaHViIjp7Im9iamVjdCI6IjQ4ZjQzODE5Y2FiZSIsImNvbmZpZyI6ImY3NGY4ZTlhOWNmMyIsImNyZWRlbnRpYWxzIjoiOGRmNTBmMDA5ODE3IiwiaW5wdXRzIjp7InNwZWMiOnsibW9kZSI6ImV4dGVybmFsIiwiZXh0ZXJuYWwiOnsidXJsIjoiaHR0cHM6Ly9odWIuZXhhbXBsZS5jb20vbWNwP2tleT17e0tFWX19IiwidHlwZSI6InN0cmVhbWFibGUtaHR0cCIsInRpbWVvdXRNcyI6NjAwMDAsInJlcXVlc3RIZWFkZXJzIjp7IlgtQ2hhdCI6Int7TElCUkVDSEFUX0JPRFlfQ09OVkVSU0FUSU9OSUR9fS97e0tFWX19In0sIm9hdXRoIjp7ImludGVyYWN0aXZlIjp7InJldm9jYXRpb25FbmRwb2ludEF1dGhNZXRob2RzIjpbIm5vbmUiXSwiZm9yd2FyZEF1ZGllbmNlT25SZWZyZXNoIjpmYWxzZSwicmVmcmVzaENvb3JkaW5hdGlvbiI6dHJ1ZSwicmVmcmVzaFdhaXRUaW1lb3V0TXMiOjIwMDAwLCJwZXJzaXN0ZW5jZVdhaXRUaW1lb3V0TXMiOjg0MDAwMH19fSwic2VjcmV0VmFycyI6eyJLRVkiOnsibmFtZSI6ImtleSIsImtleSI6InZhbHVlIn19LCJ0b29scyI6eyJkZW55IjpbImRlbGV0ZV8qIl0sImFzayI6WyJzZW5kX21haWwiXSwiYXBwcm92ZWQiOnsic2VhcmNoIjoic2hhMjU2OjAxMjM0NTY3ODlhYmNkZWYwMTIzNDU2Nzg5YWJjZGVmMDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWYifSwib25DaGFuZ2UiOiJSZXBvcnQifX0sInNlY3JldHMiOnsia2V5Ijp7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJTZWNyZXQiLCJkYXRhIjp7InZhbHVlIjoiWlhoaGJYQnNaUT09In0sIm1ldGFkYXRhIjp7fX19fX0sInRlYW0tYl9tYXBzIjp7Im9iamVjdCI6ImFhMzJmYWQ5MDhiNSIsImF0dGFjaGVkIjp0cnVlLCJjb25maWciOiJiMGE5YTdmNWE0NmQiLCJpbnB1dHMiOnsic3BlYyI6eyJtb2RlIjoiZXh0ZXJuYWwiLCJleHRlcm5hbCI6eyJ1cmwiOiJodHRwOi8vbWFwcy5leGFtcGxlLmNvbS9tY3AiLCJ0eXBlIjoic3RyZWFtYWJsZS1odHRwIiwidGltZW91dE1zIjo2MDAwMH0sImNoYXRVSVJlZnMiOlt7Im5hbWVzcGFjZSI6InRlYW0tYSIsIm5hbWUiOiJjaGF0In1dfX19LCJ0b29sIjp7Im9iamVjdCI6IjlkNGU3ZmM1MjlkMCIsImNvbmZpZyI6ImUwM2Y1ZTBhYzI4YyIsImNyZWRlbnRpYWxzIjoiNWRjZTk4ZWQ2YjllIiwiaW5wdXRzIjp7InNwZWMiOnsibW9kZSI6InN0ZGlvIiwic3RkaW8iOnsiY29tbWFuZCI6InRvb2wiLCJhcmdzIjpbInt7S0VZfX06e3tLRVl9fSJdLCJjd2QiOiIvc3J2IiwidGltZW91dE1zIjozMDAwMH0sInNlY3JldFZhcnMiOnsiS0VZIjp7Im5hbWUiOiJrZXkiLCJrZXkiOiJ2YWx1ZSJ9fX0sInNlY3JldHMiOnsia2V5Ijp7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJTZWNyZXQiLCJkYXRhIjp7InZhbHVlIjoiWlhoaGJYQnNaUT09In0sIm1ldGFkYXRhIjp7fX19fX0sIndlYnNlYXJjaCI6eyJvYmplY3QiOiI2YWY2ZmY1MmUwYTkiLCJjb25maWciOiI4NTVjMGIyMDFhYWYiLCJpbnB1dHMiOnsic3BlYyI6eyJtb2RlIjoiY2F0YWxvZyIsImNhdGFsb2ciOiJ3ZWJzZWFyY2gifX19LCJ3aWtpIjp7Im9iamVjdCI6IjYwNDM3MTQ3ZmVjMCIsImF0dGFjaGVkIjp0cnVlLCJjb25maWciOiJlYTU5NTY2NTM1NzkiLCJjcmVkZW50aWFscyI6IjM5N2VhZmI2YjliZCIsImlucHV0cyI6eyJzcGVjIjp7Im1vZGUiOiJleHRlcm5hbCIsImV4dGVybmFsIjp7InVybCI6Imh0dHA6Ly93aWtpLnNoYXJlZC10b29scy5zdmMvbWNwIiwidHlwZSI6InN0cmVhbWFibGUtaHR0cCIsInRpbWVvdXRNcyI6NjAwMDAsImhlYWRlcnNTZWNyZXRSZWYiOnsibmFtZSI6Indpa2ktYXV0aCJ9fSwiY2hhdFVJUmVmcyI6W3sibmFtZXNwYWNlIjoidGVhbS1hIiwibmFtZSI6ImNoYXQifV19LCJzZWNyZXRzIjp7Indpa2ktYXV0aCI6eyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiU2VjcmV0IiwiZGF0YSI6eyJYLVNlY3JldCI6IlpYaGhiWEJzWlE9PSJ9LCJtZXRhZGF0YSI6e319fX19fX0=
immutable: true
kind: Secret
metadata:
  labels:
    app.kubernetes.io/managed-by: mcp-gate
  name: chat-ec75cc5fbc
  namespace: team-a
  ownerReferences:
  - apiVersion: core.navique.com/v1alpha1
    controller: true
    kind: ChatUI
    name: chat
    uid: d54a9707-cdd9-4c30-8556-101c7920eecb
type: Opaque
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
                f:env:
                  k:{"name":"OPENID_SCOPE"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                f:image: {}
                f:name: {}
    manager: kubectl
    operation: Apply
    time: '2026-12-27T13:38:40Z'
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
                  k:{"name":"DOMAIN_SERVER"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"NAVIQUE_MCP_BILLING_VALUE_3A61848E8EA2720C"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:secretKeyRef: {}
                  k:{"name":"NAVIQUE_MCP_BILLING_VALUE_5D6BC6EE9D54C4A1"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:secretKeyRef: {}
                  k:{"name":"NAVIQUE_MCP_CRM_CLIENT_ID_C55210A40C9512F0"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:secretKeyRef: {}
                  k:{"name":"NAVIQUE_MCP_CRM_CLIENT_SECRET_2152F8808573D1F7"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:secretKeyRef: {}
                  k:{"name":"NAVIQUE_MCP_CRM_X_SECRET_F7FB9BFBEE239F15"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:secretKeyRef: {}
                  k:{"name":"NAVIQUE_MCP_FILES_X_SECRET_494075AD1F5B61BB"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:secretKeyRef: {}
                  k:{"name":"NAVIQUE_MCP_HUB_VALUE_CB19BFC3A6B37AA2"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:secretKeyRef: {}
                  k:{"name":"NAVIQUE_MCP_HUB_VALUE_URL_EE7E77FE3E876AF0"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:secretKeyRef: {}
                  k:{"name":"NAVIQUE_MCP_TOOL___KEY_____KEY___335A74217C89CA8B"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:secretKeyRef: {}
                  k:{"name":"NAVIQUE_MCP_WIKI_X_SECRET_138B62477C7F0D71"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:secretKeyRef: {}
                  k:{"name":"NODE_EXTRA_CA_CERTS"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"OPENID_REUSE_TOKENS"}:
                    .: {}
                    f:name: {}
                    f:value: {}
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
    time: '2026-12-27T13:39:01Z'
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
        core.navique.com/config-checksum: ec75cc5fbcb38ab17d1dd626ce43d1c752f1ff50fbc81fb3b68bb6cd11857439
      labels:
        app: librechat
    spec:
      containers:
      - env:
        - name: OPENID_SCOPE
          value: openid offline_access
        - name: CONFIG_PATH
          value: /etc/mcp-gate/librechat.yaml
        - name: DOMAIN_SERVER
          value: https://example.com/chat
        - name: NODE_EXTRA_CA_CERTS
          value: /etc/mcp-gate/ca.crt
        - name: OPENID_REUSE_TOKENS
          value: 'true'
        - name: NAVIQUE_MCP_BILLING_VALUE_3A61848E8EA2720C
          valueFrom:
            secretKeyRef:
              key: NAVIQUE_MCP_BILLING_VALUE_3A61848E8EA2720C
              name: chat-ec75cc5fbc
              optional: true
        - name: NAVIQUE_MCP_BILLING_VALUE_5D6BC6EE9D54C4A1
          valueFrom:
            secretKeyRef:
              key: NAVIQUE_MCP_BILLING_VALUE_5D6BC6EE9D54C4A1
              name: chat-ec75cc5fbc
              optional: true
        - name: NAVIQUE_MCP_CRM_CLIENT_ID_C55210A40C9512F0
          valueFrom:
            secretKeyRef:
              key: NAVIQUE_MCP_CRM_CLIENT_ID_C55210A40C9512F0
              name: chat-ec75cc5fbc
              optional: true
        - name: NAVIQUE_MCP_CRM_CLIENT_SECRET_2152F8808573D1F7
          valueFrom:
            secretKeyRef:
              key: NAVIQUE_MCP_CRM_CLIENT_SECRET_2152F8808573D1F7
              name: chat-ec75cc5fbc
              optional: true
        - name: NAVIQUE_MCP_CRM_X_SECRET_F7FB9BFBEE239F15
          valueFrom:
            secretKeyRef:
              key: NAVIQUE_MCP_CRM_X_SECRET_F7FB9BFBEE239F15
              name: chat-ec75cc5fbc
              optional: true
        - name: NAVIQUE_MCP_FILES_X_SECRET_494075AD1F5B61BB
          valueFrom:
            secretKeyRef:
              key: NAVIQUE_MCP_FILES_X_SECRET_494075AD1F5B61BB
              name: chat-ec75cc5fbc
              optional: true
        - name: NAVIQUE_MCP_HUB_VALUE_CB19BFC3A6B37AA2
          valueFrom:
            secretKeyRef:
              key: NAVIQUE_MCP_HUB_VALUE_CB19BFC3A6B37AA2
              name: chat-ec75cc5fbc
              optional: true
        - name: NAVIQUE_MCP_HUB_VALUE_URL_EE7E77FE3E876AF0
          valueFrom:
            secretKeyRef:
              key: NAVIQUE_MCP_HUB_VALUE_URL_EE7E77FE3E876AF0
              name: chat-ec75cc5fbc
              optional: true
        - name: NAVIQUE_MCP_TOOL___KEY_____KEY___335A74217C89CA8B
          valueFrom:
            secretKeyRef:
              key: NAVIQUE_MCP_TOOL___KEY_____KEY___335A74217C89CA8B
              name: chat-ec75cc5fbc
              optional: true
        - name: NAVIQUE_MCP_WIKI_X_SECRET_138B62477C7F0D71
          valueFrom:
            secretKeyRef:
              key: NAVIQUE_MCP_WIKI_X_SECRET_138B62477C7F0D71
              name: chat-ec75cc5fbc
              optional: true
        image: librechat:v0.8.8-rc4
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
          name: chat-ec75cc5fbc
        name: mcp-gate-config
