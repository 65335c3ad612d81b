# A librechat.yaml gets the findings that its servers would get as MCPServers.
# lint: 3 warning transport-mismatch mcpServers.transport.url
# lint: 4 warning timeout-short mcpServers.seconds.initTimeout
# lint: 5 warning value-invalid mcpServers.zero.initTimeout
# lint: 6 warning plaintext-credentials mcpServers.literal.url
# lint: 6 warning inline-credential mcpServers.literal.headers.X-Api-Key
# lint: 8 warning server-name-long mcpServers.the-documentation-of-the-platform-team
version: 1.3.17
mcpServers:
  transport: {type: sse, url: "https://a.example.com/mcp"}
  seconds: {type: sse, url: "https://a.example.com/sse", initTimeout: 30}
  zero: {type: sse, url: "https://a.example.com/sse", initTimeout: 0}
  literal: {type: sse, url: "http://a.example.com/sse", headers: {X-Api-Key: Hq7Tn2Vx9Lb4Rw6Zc1Mk8Pd3Yf5Gs0Ja}}
  lazy: {type: sse, url: "https://a.example.com/sse", startup: false, serverInstructions: true}
  the-documentation-of-the-platform-team: {type: sse, url: "https://a.example.com/sse"}
