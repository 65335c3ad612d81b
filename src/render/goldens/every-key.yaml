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
  webSearch: false
  runCode: false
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
mcpSettings:
  allowedDomains:
    - http://[::ffff:a00:7]
    - http://revoke.sso.svc:8080
    - http://websearch.navique-mcp-system.svc:8080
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
      X_Secret: ${NAVIQUE_MCP_CRM_X_SECRET_CEA3FF689AF8B2F5}
    requiresOAuth: true
    oauth:
      authorization_url: https://sso.example.com/authorize
      token_url: https://sso.example.com/token
      revocation_endpoint: http://revoke.sso.svc:8080/revoke
      client_id: ${NAVIQUE_MCP_CRM_CLIENT_ID_C55210A40C9512F0}
      client_secret: ${NAVIQUE_MCP_CRM_CLIENT_SECRET_2152F8808573D1F7}
      redirect_uri: https://chat.example.com:8443/api/mcp/crm/oauth/callback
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
      X_Secret: ${NAVIQUE_MCP_CRM_X_SECRET_CEA3FF689AF8B2F5}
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
      X_Secret: ${NAVIQUE_MCP_FILES_X_SECRET_BBF3D6A9B9E17686}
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
      redirect_uri: https://chat.example.com:8443/api/mcp/hub/oauth/callback
      revocation_endpoint_auth_methods_supported:
        - none
      forward_audience_on_refresh: false
    oauthRefreshCoordination: true
    oauthRefreshWaitTimeout: 20000
    oauthPersistenceWaitTimeout: 840000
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
