# LibreChat sends each of these as literal text. The last two are correct.
# lint: 9 warning placeholder-syntax spec.external.headers[X-A]
# lint: 10 warning placeholder-syntax spec.external.headers[X-B]
# lint: 11 warning placeholder-syntax spec.external.headers[X-C]
# lint: 12 warning sample-value spec.external.headers[X-D]
# lint: 13 warning sample-value spec.external.headers[X-E]
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: wiki}
spec:
  mode: external
  external:
    url: https://wiki.example.com/mcp
    headers:
      X-A: "{LIBRECHAT_USER_ID}"
      X-B: LIBRECHAT_USER_ID
      X-C: team $(TEAM_NAME)
      X-D: " "
      X-E: <nil>
      X-F: "{{LIBRECHAT_USER_ID}}"
      X-G: US$100
