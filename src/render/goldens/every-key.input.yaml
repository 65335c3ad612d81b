# Every field of every transport. every-key.yaml is what the ChatUI renders to.
base: |
  version: "1.3.5"
  interface:
    agents: {use: false, create: false}
    mcpServers: {placeholder: Tools, create: true}
  endpoints:
    custom:
      - &local {name: "on", apiKey: "${LOCAL_KEY}", baseURL: "http://llm/v1", models: {default: [small]}}
      - {<<: *local, name: no}
chatUi:
  ingress: {host: "chat.example.com:8443"}
  sso: {issuer: "https://sso.example.com"}
  librechat: {extraAllowedOrigins: ["https://idp.corp.internal/realms/a"]}
servers:
  search: {mode: catalog, catalog: websearch}
  files:
    mode: stdio
    customUserVars: {ROOT: {title: Folder, sensitive: false}}
    stdio: {command: npx, args: [-y, files, "{{ROOT}}", "010"], env: {DEBUG: "true"}, envSecretRef: {name: headers}, stderr: 2, timeoutMs: 5000, initTimeoutMs: 9000}
  feed:
    mode: external
    serverInstructions: "Line one.\nkey: ${NOT_EXPANDED} # nor a comment\n"
    external: {url: "wss://fd-feed.example.com/ws"}
  billing:
    mode: external
    displayName: Billing & Invoices
    description: "no"
    iconPath: /assets/billing.svg
    chatMenu: false
    startup: false
    external:
      url: https://203.0.113.9:443/sse?user={{LIBRECHAT_USER_ID}}
      type: sse
      inCluster: true
      initTimeoutMs: 20000
      sseReadTimeoutMs: 900000
      proxySecretRef: {name: proxy, key: value}
      apiKey: {source: admin, authorizationType: custom, customHeader: X-Key, secretRef: {name: key, key: value}}
  crm:
    mode: external
    external:
      url: http://[::ffff:10.0.0.7]/mcp
      proxy: socks5://egress:1080
      headers: {X-Team: "1"}
      headersSecretRef: {name: headers}
      oauth:
        interactive:
          authorizationURL: https://sso.example.com/authorize
          tokenURL: https://sso.example.com/token
          revocationURL: http://revoke.sso.svc:8080/revoke
          clientSecretRef: {name: client}
          headersSecretRef: {name: headers}
          scopes: [read, write]
          tokenExchangeMethod: default_post
          audience: crm
          skipCodeChallengeCheck: true
          sendResourceParameter: false
          grantTypes: [authorization_code]
          responseTypes: [code]
          codeChallengeMethods: [S256]
          tokenEndpointAuthMethods: [client_secret_post]
  graph:
    mode: external
    customUserVars: {MCP_API_KEY: {title: Tenant key}}
    external:
      url: https://graph.example.com
      apiKey: {source: user, authorizationType: custom, customHeader: X-Tenant-Key}
      oauth: {onBehalfOf: {scopes: [api://a/Files.Read, offline_access]}}
  hub:
    mode: external
    secretVars: {KEY: {name: key, key: value}}
    external:
      url: https://hub.example.com/mcp?key={{KEY}}
      requestHeaders: {X-Chat: "{{LIBRECHAT_BODY_CONVERSATIONID}}/{{KEY}}"}
      oauth:
        interactive:
          revocationEndpointAuthMethods: [none]
          forwardAudienceOnRefresh: false
          refreshCoordination: true
          refreshWaitTimeoutMs: 20000
          persistenceWaitTimeoutMs: 840000
  tool:
    mode: stdio
    secretVars: {KEY: {name: key, key: value}}
    stdio: {command: tool, cwd: /srv, args: ["{{KEY}}:{{KEY}}"]}
