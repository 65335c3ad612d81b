# Local models need a dummy key. Only the last key here is a credential.
# import: 0
# says: custom[3].apiKey: this seems to be a credential
# silent: custom[0]
# silent: custom[1]
# silent: custom[2]
version: 1.3.17
endpoints:
  custom:
    - {name: M0, apiKey: ollama, baseURL: "http://models/v1", models: {default: [m]}}
    - {name: M1, apiKey: sk-dummy, baseURL: "http://models/v1", models: {default: [m]}}
    - {name: M2, apiKey: not_needed, baseURL: "http://models/v1", models: {default: [m]}}
    - {name: M3, apiKey: Hq7Tn2Vx9Lb4Rw6Zc1Mk8Pd3Yf5Gs0Ja, baseURL: "http://models/v1", models: {default: [m]}}
mcpServers:
  wiki: {type: sse, url: "https://wiki.example.com/sse", requiresOAuth: false}
