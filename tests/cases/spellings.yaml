# Other spellings of the faults in admission.yaml, and their harmless neighbours. The format is the same.
# Nothing here is ever connected to. Expected results are model-labelled.

# Tool rules and pins
- {case: tool-patterns, spec: {mode: external, serverName: docs, external: {url: "http://docs/mcp"}, tools: {deny: ["*", "*delete*", files.write], ask: [send-mail]}}, warnings: []}
- {case: tool-pattern-empty, spec: {mode: external, serverName: docs, external: {url: "http://docs/mcp"}, tools: {deny: [""]}}, errors: [tool-pattern], fields: ["spec.tools.deny[0]"]}
- {case: tool-pattern-regex, spec: {mode: external, serverName: docs, external: {url: "http://docs/mcp"}, tools: {ask: [a, "drop_(a|b)"]}}, errors: [tool-pattern], fields: ["spec.tools.ask[1]"]}
- {case: tool-pattern-with-server, spec: {mode: external, serverName: docs, external: {url: "http://docs/mcp"}, tools: {deny: [drop_mcp_docs]}}, errors: [tool-pattern], fields: ["spec.tools.deny[0]"]}
- {case: tool-pattern-slow, spec: {mode: external, serverName: docs, external: {url: "http://docs/mcp"}, tools: {deny: ["*a*b*"]}}, errors: [tool-pattern], fields: ["spec.tools.deny[0]"]}
- {case: tool-digest-shortened, spec: {mode: external, serverName: docs, external: {url: "http://docs/mcp"}, tools: {approved: {search: "sha256:91580374d4e1"}}}, errors: [tool-digest], fields: ["spec.tools.approved[search]"]}
- {case: unwire-without-pins, spec: {mode: external, serverName: docs, external: {url: "http://docs/mcp"}, tools: {onChange: Unwire}}, errors: [tool-digest], fields: [spec.tools.onChange]}

# Forbidden hosts
- {case: loopback-hex, spec: {mode: external, external: {url: "http://0x7f.1/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: loopback-octal, spec: {mode: external, external: {url: "http://0177.0.0.1/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: loopback-upper-case-with-dot, spec: {mode: external, external: {url: "HTTP://LocalHost./mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: loopback-percent-encoded, spec: {mode: external, external: {url: "http://%6cocalhost/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: loopback-full-width, spec: {mode: external, external: {url: "http://１２７。０。０。１/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: loopback-subdomain, spec: {mode: external, external: {url: "http://a.localhost/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: loopback-v6, spec: {mode: external, external: {url: "http://[0:0:0:0:0:0:0:1]/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: link-local-mapped, spec: {mode: external, external: {url: "http://[::ffff:a9fe:a0a]/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: link-local-nat64, spec: {mode: external, external: {url: "http://[64:ff9b::169.254.10.10]/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: link-local-v6, spec: {mode: external, external: {url: "http://[fe80::1]/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: link-local-despite-allow-loopback, platform: {security: {allowLoopback: true}}, spec: {mode: external, external: {url: "http://169.254.10.10/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: unspecified, platform: {security: {allowLoopback: true}}, spec: {mode: external, external: {url: "http://0/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: metadata-name, spec: {mode: external, external: {url: "http://Metadata.Google.Internal./mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: kubernetes-api, spec: {mode: external, external: {url: "https://kubernetes.default.svc.corp.local/mcp"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: catalog-short-name, spec: {mode: external, external: {url: "http://searxng.navique-mcp-system:8080/"}}, errors: [host-forbidden], fields: [spec.external.url]}
- {case: proxy-on-loopback, spec: {mode: external, external: {url: "https://a.example.com/mcp", proxy: "socks5://2130706433:1080"}}, errors: [host-forbidden], fields: [spec.external.proxy]}
- {case: revocation-on-link-local, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {revocationURL: "http://169.254.10.10/"}}}}, errors: [host-forbidden], fields: [spec.external.oauth.interactive.revocationURL]}
- {case: service-called-kubernetes-mcp, spec: {mode: external, external: {url: "http://kubernetes-mcp.default.svc/mcp"}}, warnings: []}
- {case: private-address, spec: {mode: external, external: {url: "http://10.4.0.7:8080/mcp"}}, warnings: []}

# URLs
- {case: empty-url, spec: {mode: external, external: {url: ""}}, errors: [url-invalid], fields: [spec.external.url]}
- {case: one-slash, spec: {mode: external, external: {url: "http:/docs/mcp"}}, errors: [url-invalid], fields: [spec.external.url]}
- {case: three-slashes, spec: {mode: external, external: {url: "http:///localhost/mcp"}}, errors: [url-invalid], fields: [spec.external.url]}
- {case: backslash, spec: {mode: external, external: {url: 'https://a.example.com\@localhost/'}}, errors: [url-invalid], fields: [spec.external.url]}
- {case: final-newline, spec: {mode: external, external: {url: "https://a.example.com/mcp\n"}}, errors: [url-invalid], fields: [spec.external.url]}
- {case: wildcard-host, spec: {mode: external, external: {url: "https://*.example.com/mcp"}}, errors: [url-invalid], fields: [spec.external.url]}
- {case: port-too-high, spec: {mode: external, external: {url: "http://docs:65536/mcp"}}, errors: [url-invalid], fields: [spec.external.url]}
- {case: upper-case-websocket, spec: {mode: external, external: {url: "WSS://a.example.com/ws"}}, defaults: {external.type: websocket}}
- {case: oauth-over-ftp, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {revocationURL: "ftp://sso.example.com/"}}}}, errors: [url-scheme], fields: [spec.external.oauth.interactive.revocationURL]}
- {case: user-without-password, spec: {mode: external, external: {url: "https://token@a.example.com/mcp"}}, errors: [url-credentials], fields: [spec.external.url]}
- {case: password-in-proxy, spec: {mode: external, external: {url: "https://a.example.com/mcp", proxy: "http://bob:hunter2@proxy:3128"}}, errors: [url-credentials], fields: [spec.external.proxy]}
- {case: at-sign-in-path, spec: {mode: external, external: {url: "https://a.example.com/@acme/docs/mcp"}}, warnings: []}

# Expansion
- {case: env-in-host, spec: {mode: external, external: {url: "https://${HOST}/mcp"}}, errors: [env-reference], fields: [spec.external.url]}
- {case: env-in-header, spec: {mode: external, external: {url: "http://docs/mcp", headers: {X-K: "a ${OPENAI_API_KEY}"}}}, errors: [env-reference], fields: ["spec.external.headers[X-K]"]}
- {case: env-in-proxy, spec: {mode: external, external: {url: "http://docs/mcp", proxy: "${PROXY}"}}, errors: [env-reference], fields: [spec.external.proxy]}
- {case: env-in-audience, spec: {mode: external, external: {url: "http://docs/mcp", oauth: {interactive: {audience: "${A}"}}}}, errors: [env-reference], fields: [spec.external.oauth.interactive.audience]}
- {case: env-in-argument, platform: &stdio {security: {stdioNamespaces: [team-a], tokenHosts: ["*.example.com"]}}, spec: {mode: stdio, stdio: {command: npx, args: [-y, "${A}"]}}, errors: [env-reference], fields: ["spec.stdio.args[1]"]}
- {case: env-in-env, platform: *stdio, spec: {mode: stdio, stdio: {command: npx, env: {A: "${A}"}}}, errors: [env-reference], fields: ["spec.stdio.env[A]"]}
- {case: json-in-argument, platform: *stdio, spec: {mode: stdio, stdio: {command: npx, args: ['{"a":{"b":1}}']}}, warnings: []}
- {case: dollar-without-brace, spec: {mode: external, external: {url: "https://a.example.com/mcp?$filter=a"}}, warnings: []}
- {case: placeholder-as-port, spec: {mode: external, customUserVars: {P: {title: Port}}, external: {url: "https://a.example.com:{{P}}/mcp"}}, errors: [placeholder-in-host], fields: [spec.external.url]}
- {case: placeholder-after-host, spec: {mode: external, customUserVars: {P: {title: Path}}, external: {url: "https://a.example.com{{P}}"}}, errors: [placeholder-in-host], fields: [spec.external.url]}
- {case: placeholder-with-spaces, spec: {mode: external, external: {url: "http://docs/mcp", headers: {X-U: "{{ LIBRECHAT_USER_ID }}"}}}, errors: [placeholder-unknown], fields: ["spec.external.headers[X-U]"]}
- {case: placeholder-in-placeholder, spec: {mode: external, customUserVars: {E: {title: E}}, external: {url: "http://docs/mcp", headers: {X-U: "{{LIBRECHAT_OPENID_{{E}}TOKEN}}"}}}, errors: [placeholder-unknown], fields: ["spec.external.headers[X-U]"]}
- {case: reserved-variable, spec: {mode: external, customUserVars: {LIBRECHAT_USER_ID: {title: Id}}, external: {url: "http://docs/mcp"}}, errors: [placeholder-unknown], fields: ["spec.customUserVars[LIBRECHAT_USER_ID]"]}
- {case: own-key-in-another-header, spec: {mode: external, external: {url: "http://docs/mcp", apiKey: {source: user, authorizationType: bearer}, headers: {X-Also: "{{MCP_API_KEY}}"}}}, warnings: []}

# Tokens
- {case: graph-token-in-query, spec: {mode: external, external: {url: "https://a.example.com/mcp?t={{LIBRECHAT_GRAPH_ACCESS_TOKEN}}"}}, errors: [token-forwarding], fields: [spec.external.url]}
- {case: token-to-lookalike-host, platform: *stdio, spec: {mode: external, external: {url: "https://notexample.com/mcp?t={{LIBRECHAT_OPENID_ID_TOKEN}}"}}, errors: [token-forwarding], fields: [spec.external.url]}
- {case: token-in-cluster, spec: {mode: external, external: {url: "http://docs/mcp?t={{LIBRECHAT_OPENID_TOKEN}}"}}, errors: [token-forwarding], fields: [spec.external.url]}
- {case: token-in-scope, platform: *stdio, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {scopes: ["{{LIBRECHAT_OPENID_TOKEN}}"]}}}}, errors: [token-forwarding], fields: ["spec.external.oauth.interactive.scopes[0]"]}
- {case: token-in-stdio, platform: *stdio, spec: {mode: stdio, stdio: {command: npx, env: {T: "{{LIBRECHAT_OPENID_TOKEN}}"}}}, errors: [token-forwarding], fields: ["spec.stdio.env[T]"]}
- {case: token-beside-hidden-proxy, platform: *stdio, spec: {mode: external, external: {url: "https://a.example.com/mcp?t={{LIBRECHAT_OPENID_TOKEN}}", proxySecretRef: {name: p, key: url}}}, errors: [token-forwarding], fields: [spec.external.url]}
- {case: on-behalf-of-off-the-list, platform: *stdio, spec: {mode: external, external: {url: "https://a.example.org/mcp", oauth: {onBehalfOf: {scopes: [s]}}}}, errors: [token-forwarding], fields: [spec.external.oauth.onBehalfOf]}
- {case: openid-email-is-no-token, spec: {mode: external, external: {url: "http://docs/mcp", headers: {X-U: "{{LIBRECHAT_OPENID_USER_EMAIL}}"}}}, warnings: []}

# Shape and values
- {case: stdio-block-left-over, spec: {mode: external, external: {url: "http://docs/mcp"}, stdio: {command: "${X}"}}, errors: [mode-fields], fields: [spec.stdio]}
- {case: catalog-key-missing, spec: {mode: catalog}, errors: [mode-fields], fields: [spec.catalog]}
- {case: secret-headers-on-websocket, spec: {mode: external, external: {url: "wss://a.example.com/ws", headersSecretRef: {name: s}}}, errors: [transport-field], fields: [spec.external.headersSecretRef]}
- {case: blank-scope, spec: {mode: external, external: {url: "http://docs/mcp", oauth: {interactive: {scopes: [a, " "]}}}}, errors: [oauth-scopes], fields: ["spec.external.oauth.interactive.scopes[1]"]}
- {case: user-key-with-secret, spec: {mode: external, external: {url: "http://docs/mcp", apiKey: {source: user, authorizationType: basic, secretRef: {name: s, key: k}}}}, errors: [api-key], fields: [spec.external.apiKey.secretRef]}
- {case: colon-in-custom-header, spec: {mode: external, external: {url: "http://docs/mcp", apiKey: {source: user, authorizationType: custom, customHeader: "X-Key:"}}}, errors: [header-invalid], fields: [spec.external.apiKey.customHeader]}
- {case: header-and-key, spec: {mode: external, external: {url: "http://docs/mcp", headers: {x-team: a}, apiKey: {source: user, authorizationType: custom, customHeader: X-Team}}}, errors: [auth-conflict], fields: ["spec.external.headers[x-team]"]}
- {case: custom-key-beside-oauth, spec: {mode: external, external: {url: "http://docs/mcp", apiKey: {source: user, authorizationType: custom, customHeader: X-Key}, oauth: {interactive: {}}}}, warnings: []}
- {case: two-proxies, spec: {mode: external, external: {url: "http://docs/mcp", proxy: "http://proxy:3128", proxySecretRef: {name: p, key: url}}}, errors: [auth-conflict], fields: [spec.external.proxySecretRef]}
- {case: dots-become-dashes, name: docs.eu, spec: {mode: external, external: {url: "http://docs/mcp"}}, warnings: []}
- {case: name-too-long, name: a123456789b123456789c123456789d123456789e123456789f12345678, spec: {mode: external, external: {url: "http://docs/mcp"}}, errors: [server-name], fields: [metadata.name]}
- {case: action-prefix, spec: {mode: external, serverName: action_docs, external: {url: "http://docs/mcp"}}, errors: [server-name], fields: [spec.serverName]}
- {case: prototype-key, spec: {mode: external, serverName: __proto__, external: {url: "http://docs/mcp"}}, errors: [server-name], fields: [spec.serverName]}
- {case: timeout-past-32-bits, spec: {mode: external, external: {url: "http://docs/mcp", initTimeoutMs: 2147483648}}, errors: [value-invalid], fields: [spec.external.initTimeoutMs]}
- {case: instructions-as-list, spec: {mode: external, serverInstructions: [a], external: {url: "http://docs/mcp"}}, errors: [value-invalid], fields: [spec.serverInstructions]}
- {case: unknown-stderr, platform: *stdio, spec: {mode: stdio, stdio: {command: npx, stderr: stdout}}, errors: [value-invalid], fields: [spec.stdio.stderr]}
- {case: impossible-secret-name, spec: {mode: external, external: {url: "http://docs/mcp", headersSecretRef: {name: other/secret}}}, errors: [value-invalid], fields: [spec.external.headersSecretRef.name]}

# Policy
- {case: marked-is-not-exempt, platform: {policy: {allowedHosts: [a.example.com], requireTLS: true}}, spec: {mode: external, external: {url: "ws://b.example.com/ws", inCluster: true}}, errors: [host-not-allowed, tls-required], fields: [spec.external.url, spec.external.url]}
- {case: listed-in-another-case, platform: {policy: {allowedHosts: [A.Example.com]}}, spec: {mode: external, external: {url: "https://a.EXAMPLE.com./mcp"}}, warnings: []}
- {case: default-timeout-over-limit, platform: {policy: {maxTimeoutMs: 30000}}, spec: {mode: external, external: {url: "http://docs/mcp"}}, errors: [timeout-limit], fields: [spec.external.timeoutMs]}

# Warnings
- {case: mcp-path-over-sse, spec: {mode: external, external: {url: "http://docs/mcp/", type: sse}}, warnings: [transport-mismatch]}
- {case: token-url-over-http, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {authorizationURL: "https://sso.example.com/a", tokenURL: "http://sso.example.com/t"}}}}, warnings: [plaintext-credentials, oauth-endpoints-unused]}
- {case: budget-is-no-token, spec: {mode: external, external: {url: "http://docs/mcp", headers: {X-Token-Budget: "4000"}}}, warnings: []}
- {case: accented-title, spec: {mode: external, displayName: Wyszukiwarka Łódź, external: {url: "http://docs/mcp"}}, warnings: [display-name]}
- {case: newline-in-title, spec: {mode: external, displayName: "Web\nSearch", external: {url: "http://docs/mcp"}}, warnings: [display-name]}
- {case: private-marked-public, spec: {mode: external, external: {url: "http://docs.forge/mcp", inCluster: false}}, warnings: [in-cluster-mismatch]}
- {case: hop-by-hop-header, spec: {mode: external, external: {url: "http://docs/mcp", headers: {transfer-encoding: chunked}}}, warnings: [header-unsendable]}
- {case: sign-in-over-websocket, spec: {mode: external, external: {url: "wss://a.example.com/ws", oauth: {interactive: {}}}}, warnings: [header-unsendable]}
- {case: latin-1-header, spec: {mode: external, external: {url: "http://docs/mcp", headers: {X-Team: Zürich}}}, warnings: []}

# secretVars
- {case: secret-in-query, spec: {mode: external, secretVars: {KEY: {name: hub, key: token}}, serverInstructions: true, external: {url: "https://a.example.com/mcp?key={{KEY}}"}}, warnings: []}
- {case: secret-in-path, spec: {mode: external, secretVars: {KEY: {name: hub, key: token}}, external: {url: "https://a.example.com/{{KEY}}/mcp"}}, warnings: [secret-in-path]}
- {case: secret-in-plaintext, spec: {mode: external, secretVars: {KEY: {name: hub, key: token}}, external: {url: "http://a.example.com/mcp?key={{KEY}}"}}, warnings: [plaintext-credentials]}
- {case: secret-in-host, spec: {mode: external, secretVars: {KEY: {name: hub, key: token}}, external: {url: "https://{{KEY}}.example.com/mcp"}}, errors: [placeholder-in-host], fields: ["spec.external.url"]}
- {case: secret-in-fragment, spec: {mode: external, secretVars: {KEY: {name: hub, key: token}}, external: {url: "https://a.example.com/mcp#{{KEY}}"}}, errors: [secret-var], fields: ["spec.external.url"]}
- {case: secret-in-scope, spec: {mode: external, secretVars: {KEY: {name: hub, key: token}}, external: {url: "https://a.example.com/mcp", oauth: {interactive: {scopes: ["{{KEY}}"]}}}}, errors: [placeholder-unknown], fields: ["spec.external.oauth.interactive.scopes[0]"]}
- {case: secret-unused, spec: {mode: external, secretVars: {KEY: {name: hub, key: token}}, external: {url: "https://a.example.com/mcp"}}, warnings: [variable-unused]}
- {case: secret-named-like-a-user-variable, spec: {mode: external, secretVars: {KEY: {name: hub, key: token}}, customUserVars: {KEY: {title: Key}}, external: {url: "https://a.example.com/mcp", headers: {X: "{{KEY}}"}}}, errors: [secret-var], fields: ["spec.secretVars[KEY]"]}
- {case: secret-named-like-a-token, spec: {mode: external, secretVars: {LIBRECHAT_OPENID_TOKEN: {name: hub, key: token}}, external: {url: "https://a.example.com/mcp"}}, errors: [secret-var], fields: ["spec.secretVars[LIBRECHAT_OPENID_TOKEN]"]}
- {case: secret-with-impossible-key, spec: {mode: external, secretVars: {KEY: {name: hub, key: ".."}}, external: {url: "https://a.example.com/mcp", headers: {X: "{{KEY}}"}}}, errors: [value-invalid], fields: ["spec.secretVars[KEY].key"]}

# requestHeaders get the rules of headers
- {case: request-header-variable, spec: {mode: external, external: {url: "https://a.example.com/mcp", requestHeaders: {X: "${HOME}"}}}, errors: [env-reference], fields: ["spec.external.requestHeaders[X]"]}
- {case: request-header-token, spec: {mode: external, external: {url: "https://a.example.com/mcp", requestHeaders: {X: "{{LIBRECHAT_OPENID_TOKEN}}"}}}, errors: [token-forwarding], fields: ["spec.external.requestHeaders[X]"]}
- {case: request-header-name, spec: {mode: external, external: {url: "https://a.example.com/mcp", requestHeaders: {"X Y": a}}}, errors: [header-invalid], fields: ["spec.external.requestHeaders[X Y]"]}
- {case: request-header-on-websocket, spec: {mode: external, external: {url: "wss://a.example.com", requestHeaders: {X: a}}}, errors: [transport-field], fields: ["spec.external.requestHeaders"]}
- {case: request-header-overrides-header, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {X: a}, requestHeaders: {X: b}}}, warnings: []}
- {case: persistence-wait-too-long, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {persistenceWaitTimeoutMs: 840001}}}}, errors: [value-invalid], fields: ["spec.external.oauth.interactive.persistenceWaitTimeoutMs"]}

# What LibreChat loads and cannot use
- {case: server-named-constructor, spec: {mode: external, serverName: constructor, external: {url: "https://a.example.com/mcp"}}, errors: [server-name], fields: ["spec.serverName"]}
- {case: server-named-toString, spec: {mode: external, serverName: toString, external: {url: "https://a.example.com/mcp"}}, errors: [server-name], fields: ["spec.serverName"]}
- {case: server-named-__defineGetter__, spec: {mode: external, serverName: __defineGetter__, external: {url: "https://a.example.com/mcp"}}, errors: [server-name], fields: ["spec.serverName"]}
- {case: server-named-almost-constructor, spec: {mode: external, serverName: Constructor, external: {url: "https://a.example.com/mcp"}}, warnings: []}
- {case: blocked-port-on-websocket, spec: {mode: external, external: {url: "ws://docs:10080"}}, warnings: [port-blocked]}
- {case: blocked-port-on-proxy, spec: {mode: external, external: {url: "https://a.example.com/mcp", proxy: "http://egress:6000"}}, warnings: []}
- {case: header-mcp-protocol-version, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {MCP-Protocol-Version: "2025-06-18"}}}, warnings: [header-unsendable]}
- {case: header-accept, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {Accept: application/json}}}, warnings: [header-unsendable]}
- {case: header-content-type, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {Content-Type: text/plain}}}, warnings: [header-unsendable]}
- {case: header-host, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {Host: docs}}}, warnings: [header-unsendable]}
- {case: headers-as-librechat-sends-them, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {Accept: "application/json, text/event-stream", Content-Type: application/json}}}, warnings: []}
- {case: pkce-plain, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {codeChallengeMethods: [plain]}}}}, warnings: [oauth-unsupported]}
- {case: pkce-both, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {codeChallengeMethods: [plain, S256]}}}}, warnings: []}
- {case: response-type-token, spec: {mode: external, external: {url: "https://a.example.com/mcp", oauth: {interactive: {responseTypes: [token]}}}}, warnings: [oauth-unsupported]}
- {case: oauth-with-secret-proxy, spec: {mode: external, external: {url: "https://a.example.com/mcp", proxySecretRef: {name: a, key: b}, oauth: {interactive: {}}}}, warnings: [oauth-proxy-bypassed]}
- {case: command-with-space-in-its-path, platform: {security: {stdioNamespaces: [team-a]}}, spec: {mode: stdio, stdio: {command: /opt/My Tools/docs, cwd: /srv, env: {DEBUG: ""}}}, warnings: []}
- {case: shell-expands-its-own-variable, platform: {security: {stdioNamespaces: [team-a]}}, spec: {mode: stdio, stdio: {command: sh, args: [-c, "docs --token $TOKEN"]}}, warnings: []}
- {case: odata-query-and-json-header, spec: {mode: external, external: {url: "https://a.example.com/mcp?$select=name&$top=5", headers: {X-Filter: '{"team": "a"}'}}}, warnings: []}

# exemptOnlyServices
- {case: company-host-not-exempt-by-default, platform: {policy: {requireTLS: true}}, spec: {mode: external, external: {url: "http://erp.acme.corp/mcp"}}, errors: [tls-required], fields: ["spec.external.url"]}
- {case: company-host-not-allowed-by-default, platform: {policy: {allowedHosts: [a.example.com]}}, spec: {mode: external, external: {url: "http://ERP.acme.internal./mcp"}}, errors: [host-not-allowed], fields: ["spec.external.url"]}
- {case: service-exempt-by-default, platform: {policy: {requireTLS: true, allowedHosts: [a.example.com]}}, spec: {mode: external, external: {url: "http://docs.team-a.svc/mcp"}}, warnings: []}
- {case: company-host-exempt-on-request, platform: {policy: {requireTLS: true, exemptOnlyServices: false}}, spec: {mode: external, external: {url: "http://erp.acme.corp/mcp"}}, warnings: []}
- {case: not-a-service-company, platform: {policy: {requireTLS: true, exemptOnlyServices: true}}, spec: {mode: external, external: {url: "http://erp.acme.corp/mcp"}}, errors: [tls-required], fields: ["spec.external.url"]}
- {case: not-a-service-address, platform: {policy: {requireTLS: true, exemptOnlyServices: true}}, spec: {mode: external, external: {url: "http://10.4.0.7/mcp"}}, errors: [tls-required], fields: ["spec.external.url"]}
- {case: not-a-service-svc-inside, platform: {policy: {requireTLS: true, exemptOnlyServices: true}}, spec: {mode: external, external: {url: "http://erp.svc.acme.corp/mcp"}}, errors: [tls-required], fields: ["spec.external.url"]}
- {case: service-short, platform: {policy: {requireTLS: true, exemptOnlyServices: true}}, spec: {mode: external, external: {url: "http://docs/mcp"}}, warnings: []}
- {case: service-svc, platform: {policy: {requireTLS: true, exemptOnlyServices: true}}, spec: {mode: external, external: {url: "http://docs.team-a.svc/mcp"}}, warnings: []}
- {case: service-full, platform: {policy: {requireTLS: true, exemptOnlyServices: true}}, spec: {mode: external, external: {url: "http://docs.team-a.svc.cluster.local./mcp"}}, warnings: []}

# Values that are left over from a desktop, an example or a template
- {case: lower-case-near-miss, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {Authorization: "Bearer {token}"}}}, warnings: [placeholder-syntax]}
- {case: near-miss-in-url, spec: {mode: external, external: {url: "https://a.example.com/{tenant_id}/mcp"}}, warnings: [placeholder-syntax]}
- {case: format-string-in-argument, platform: {security: {stdioNamespaces: [team-a]}}, spec: {mode: stdio, stdio: {command: docs, args: [--format, "{name} <mail>"]}}, warnings: []}
- {case: marker-in-url, spec: {mode: external, external: {url: "https://a.example.com/<workspace>/mcp"}}, warnings: [sample-value]}
- {case: mail-address-in-header, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {From: "Docs <docs@example.com>"}}}, warnings: []}
- {case: sample-key, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {X-Api-Key: REPLACE_WITH_YOUR_KEY}}}, warnings: [sample-value]}
- {case: script-printed-undefined, spec: {mode: external, external: {url: "https://a.example.com/mcp", headers: {Authorization: Bearer undefined}}}, warnings: [sample-value]}
- {case: desktop-host-in-variable, platform: {security: {stdioNamespaces: [team-a]}}, spec: {mode: stdio, stdio: {command: docs, env: {DB: "host.docker.internal:5432"}}}, warnings: [desktop-host]}
- {case: docker-in-a-service-name, platform: {security: {stdioNamespaces: [team-a]}}, spec: {mode: stdio, stdio: {command: docs, env: {DB: "docker.internal.example.com"}}}, warnings: []}
- {case: key-in-url-after-flag, platform: {security: {stdioNamespaces: [team-a]}}, spec: {mode: stdio, stdio: {command: docs, args: ["--url=https://a.example.com/Zk3Q7Lw9Xv2Rt5Yb8Nc1/mcp"]}}, warnings: [inline-credential]}
