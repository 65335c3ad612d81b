# Each case creates one MCPServer (named `name`, default "docs") in namespace team-a, as a cluster admin.
#   license   licensed features; default: both          platform  PlatformConfig's spec.mcp; default: none
#   errors    exactly these rule ids deny; default: admitted
#   fields    the field of each error, in the same order
#   warnings  at least these are returned; `[]` means none at all
#   defaults  values under spec after admission; null means absent
# Nothing here is ever connected to. Expected results are model-labelled from the design.

# The examples of the resource's own documentation
- {case: catalog, name: websearch, spec: {mode: catalog, catalog: websearch}, warnings: [], defaults: {external: null, displayName: null}}
- {case: catalog-unlicensed, license: [mcp-oauth], spec: {mode: catalog, catalog: websearch}, errors: [license-catalog], fields: [spec.catalog]}
- case: external-is-free
  license: []
  spec: {mode: external, external: {url: "http://docs-mcp.team.svc.cluster.local:8080/mcp", headersSecretRef: {name: docs-mcp-auth}}}
  warnings: []
  defaults: {external.type: streamable-http, external.timeoutMs: 60000, external.inCluster: null}
- case: interactive
  spec: &interactive
    mode: external
    external:
      url: https://api.example.com/platform/mcp/v1/
      oauth: {interactive: {authorizationURL: "https://login.example.com/authorize", tokenURL: "https://login.example.com/token", scopes: [mcp_api, refresh_token], clientSecretRef: {name: oauth}}}
  warnings: []
- {case: interactive-unlicensed, license: [bundled-mcp-catalog], spec: *interactive, errors: [license-oauth], fields: [spec.external.oauth]}
- {case: interactive-discovery, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {}}}}, warnings: []}
- {case: on-behalf-of, spec: &obo {mode: external, external: {url: "https://mcp.example.com", oauth: {onBehalfOf: {scopes: ["api://1111/Files.Read"]}}}}, defaults: {external.url: "https://mcp.example.com"}}
- {case: on-behalf-of-unlicensed, license: [], spec: *obo, errors: [license-oauth], fields: [spec.external.oauth]}

# Defaults
- {case: keeps-given-values, spec: {mode: external, external: {url: "http://wiki/sse", type: sse, timeoutMs: 600000}}, warnings: [], defaults: {external.type: sse, external.timeoutMs: 600000}}
- {case: infers-websocket, spec: {mode: external, external: {url: "wss://a.example.com/ws"}}, defaults: {external.type: websocket}}
- {case: keeps-trailing-slash, spec: {mode: external, external: {url: "http://db-mcp:80/db/mcp/"}}, defaults: {external.url: "http://db-mcp:80/db/mcp/"}}

# Shape
- {case: external-block-missing, spec: {mode: external}, errors: [mode-fields], fields: [spec.external]}
- {case: catalog-with-external, spec: {mode: catalog, catalog: websearch, external: {url: "https://a.example.com/mcp"}}, errors: [mode-fields], fields: [spec.external]}
- {case: catalog-typo, spec: {mode: catalog, catalog: web-search}, errors: [catalog-unknown], fields: [spec.catalog]}
- {case: no-scheme, spec: {mode: external, external: {url: "docs-mcp:8080/mcp"}}, errors: [url-invalid], fields: [spec.external.url]}
- {case: space-in-url, spec: {mode: external, external: {url: " https://a.example.com/mcp"}}, errors: [url-invalid], fields: [spec.external.url]}
- {case: ftp, spec: {mode: external, external: {url: "ftp://a.example.com/mcp"}}, errors: [url-scheme], fields: [spec.external.url]}
- {case: sse-over-ws, spec: {mode: external, external: {url: "ws://docs:8080", type: sse}}, errors: [url-scheme], fields: [spec.external.url]}
- {case: websocket-over-http, spec: {mode: external, external: {url: "https://a.example.com/ws", type: websocket}}, errors: [url-scheme], fields: [spec.external.url]}
- {case: socks-proxy, spec: {mode: external, external: {url: "https://a.example.com/mcp", proxy: "socks5://proxy.egress.svc:1080"}}}
- {case: ftp-proxy, spec: {mode: external, external: {url: "https://a.example.com/mcp", proxy: "ftp://proxy.egress.svc:21"}}, errors: [url-scheme], fields: [spec.external.proxy]}
- {case: obo-on-websocket, spec: {mode: external, external: {url: "wss://a.example.com/ws", oauth: {onBehalfOf: {scopes: [s]}}}}, errors: [transport-field], fields: [spec.external.oauth.onBehalfOf]}
- {case: both-flows, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {}, onBehalfOf: {scopes: [s]}}}}, errors: [oauth-one-of], fields: [spec.external.oauth]}
- {case: no-flow, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {}}}, errors: [oauth-one-of], fields: [spec.external.oauth]}
- {case: half-the-endpoints, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {tokenURL: "https://sso.example.com/token", clientSecretRef: {name: o}}}}}, errors: [oauth-endpoints], fields: [spec.external.oauth.interactive.authorizationURL]}
- {case: obo-without-scopes, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {onBehalfOf: {scopes: []}}}}, errors: [oauth-scopes], fields: [spec.external.oauth.onBehalfOf.scopes]}
- {case: custom-key-without-header, spec: {mode: external, external: {url: "https://a.example.com/mcp", apiKey: {source: user, authorizationType: custom}}}, errors: [api-key], fields: [spec.external.apiKey.customHeader]}
- {case: header-twice, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {X-Team: a, x-team: b}}}, errors: [header-invalid], fields: ["spec.external.headers[x-team]"]}
- {case: newline-in-header, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {X-Team: "a\r\nX-Admin: 1"}}}, errors: [header-invalid], fields: ["spec.external.headers[X-Team]"]}
- {case: key-and-oauth, spec: {mode: external, external: {url: "https://a.example.com/mcp", apiKey: {source: user, authorizationType: bearer}, oauth: {interactive: {}}}}, errors: [auth-conflict], fields: [spec.external.apiKey]}
- {case: invented-placeholder, spec: {mode: external, external: {url: "http://db-mcp/mcp", headers: {X-User: "{{user.id}}"}}}, errors: [placeholder-unknown], fields: ["spec.external.headers[X-User]"]}
- {case: declared-variable, spec: {mode: external, customUserVars: {PAT: {title: Token}}, external: {url: "https://a.example.com/mcp", headers: {Authorization: "Bearer {{PAT}}"}}}, warnings: []}
- {case: user-in-path, spec: {mode: external, external: {url: "https://a.example.com/users/{{LIBRECHAT_USER_USERNAME}}/stream", type: sse}}, warnings: []}
- {case: delimiter-in-key, spec: {mode: external, serverName: my_mcp_docs, external: {url: "http://docs/mcp"}}, errors: [server-name], fields: [spec.serverName]}
- {case: negative-timeout, spec: {mode: external, external: {url: "http://docs/mcp", timeoutMs: -1}}, errors: [value-invalid], fields: [spec.external.timeoutMs]}
- {case: instructions-as-number, spec: {mode: external, serverInstructions: 3, external: {url: "http://docs/mcp"}}, errors: [value-invalid], fields: [spec.serverInstructions]}
- case: every-fault-at-once
  license: []
  spec: {mode: external, external: {url: "ftp://a.example.com", timeoutMs: -5, oauth: {}}}
  errors: [url-scheme, value-invalid, oauth-one-of, license-oauth]
  fields: [spec.external.url, spec.external.timeoutMs, spec.external.oauth, spec.external.oauth]

# Security
- {case: env-in-query, spec: {mode: external, external: {url: "https://a.example.com/mcp?k=${OPENID_CLIENT_SECRET}"}}, errors: [env-reference], fields: [spec.external.url]}
- {case: env-as-url, spec: {mode: external, external: {url: "${CRM_URL}"}}, errors: [env-reference], fields: [spec.external.url]}
- {case: env-in-scope, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {scopes: ["${OPENAI_API_KEY}"]}}}}, errors: [env-reference], fields: ["spec.external.oauth.interactive.scopes[0]"]}
- {case: dollar-in-instructions, spec: {mode: external, serverInstructions: "Write ${name} and {{name}} as they are.", external: {url: "http://docs/mcp"}}, warnings: []}
- {case: user-in-host, spec: {mode: external, external: {url: "https://{{LIBRECHAT_USER_USERNAME}}.example.com/mcp"}}, errors: [placeholder-in-host], fields: [spec.external.url]}
- {case: password-in-url, spec: {mode: external, external: {url: "https://bob:hunter2@a.example.com/mcp"}}, errors: [url-credentials], fields: [spec.external.url]}
- {case: link-local, spec: {mode: external, external: {url: "http://169.254.10.10/mcp", inCluster: true}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: loopback, spec: &loopback {mode: external, external: {url: "http://localhost:3001/sse", type: sse}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: loopback-as-number, spec: {mode: external, external: {url: "http://2130706433/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: loopback-sidecar, platform: {security: {allowLoopback: true}}, spec: *loopback}
- {case: catalog-by-the-back-door, license: [], spec: {mode: external, external: {url: "http://websearch.navique-mcp-system.svc:8080/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: sso-token, spec: &token {mode: external, external: {url: "https://a.example.com/mcp", headers: {Authorization: "Bearer {{LIBRECHAT_OPENID_ACCESS_TOKEN}}"}}}, errors: [token-forwarding], fields: ["spec.external.headers[Authorization]"]}
- {case: sso-token-to-listed-host, platform: {security: {tokenHosts: ["*.example.com"]}}, spec: *token}
- {case: stdio-off, spec: &stdio {mode: stdio, stdio: {command: uvx, args: [mcp-server-time]}}, errors: [stdio-disabled], fields: [spec.mode]}
- {case: stdio-on, platform: {security: {stdioNamespaces: [team-a]}}, spec: *stdio, defaults: {stdio.timeoutMs: 30000}}

# Policy and modes
- {case: host-off-the-list, platform: &strict {policy: {allowedHosts: ["*.example.com"], requireTLS: true, maxTimeoutMs: 120000}}, spec: {mode: external, external: {url: "https://a.example.org/mcp"}}, errors: [host-not-allowed], fields: [spec.external.url]}
- {case: plain-and-slow, platform: *strict, spec: {mode: external, external: {url: "http://a.example.com/mcp", timeoutMs: 120001}}, errors: [tls-required, timeout-limit], fields: [spec.external.url, spec.external.timeoutMs]}
- {case: in-cluster-is-exempt, platform: *strict, spec: {mode: external, external: {url: "http://docs.team-a.svc/mcp"}}}
- {case: warn-mode, platform: {admission: {mode: warn}}, spec: &ftp {mode: external, external: {url: "ftp://a.example.com"}}, warnings: [url-scheme]}
- {case: audit-mode, platform: {admission: {mode: audit}}, spec: *ftp, warnings: []}
- {case: namespace-enforces, platform: {admission: {mode: audit, namespaces: {team-a: enforce}}}, spec: *ftp, errors: [url-scheme], fields: [spec.external.url]}

# Warnings
- {case: seconds-were-meant, spec: {mode: external, external: {url: "http://sql/mcp", timeoutMs: 600}}, warnings: [timeout-short]}
- {case: looks-like-sse, spec: {mode: external, external: {url: "https://a.example.com/sse"}}, warnings: [transport-mismatch]}
- {case: secret-over-http, spec: {mode: external, external: {url: "http://a.example.com/mcp", headersSecretRef: {name: s}}}, warnings: [plaintext-credentials]}
- {case: token-in-spec, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {Authorization: Bearer example-token-0000}}}, warnings: [inline-credential]}
- {case: brackets-in-title, spec: {mode: external, displayName: "Web Search (EU)", external: {url: "http://docs/mcp"}}, warnings: [display-name]}
- {case: long-key, name: platform-infrastructure-documentation, spec: {mode: external, external: {url: "http://docs/mcp"}}, warnings: [server-name-long]}

# Ways round the token rules
- {case: assembled-placeholder, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {X-T: "{{{LIBRECHAT_USER_GOOGLEID}}{LIBRECHAT_OPENID_ACCESS_TOKEN}}"}}}, errors: [placeholder-unknown], fields: ["spec.external.headers[X-T]"]}
- {case: token-through-own-proxy, platform: {security: {tokenHosts: [a.example.com]}}, spec: {mode: external, external: {url: "https://a.example.com/mcp", proxy: "http://proxy.example.org:3128", headers: {Authorization: "Bearer {{LIBRECHAT_OPENID_ACCESS_TOKEN}}"}}}, errors: [token-forwarding], fields: ["spec.external.headers[Authorization]"]}

# Accepted by LibreChat's schema, yet they do not work
- {case: zero-timeout, spec: {mode: external, external: {url: "http://docs/mcp", timeoutMs: 0}}, errors: [value-invalid], fields: [spec.external.timeoutMs]}
- {case: instructions-without-startup, spec: {mode: external, serverInstructions: true, startup: false, external: {url: "http://docs/mcp"}}, warnings: []}
