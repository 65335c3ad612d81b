# Entra ID refuses `resource` beside `scope`, and issues no refresh token without offline_access.
# lint: 9 warning oauth-entra spec.external.oauth.interactive.sendResourceParameter
# lint: 12 warning oauth-entra spec.external.oauth.interactive.scopes
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: crm}
spec:
  mode: external
  external:
    url: https://crm.example.com/mcp
    oauth:
      interactive:
        authorizationURL: https://login.microsoftonline.com/example.com/oauth2/v2.0/authorize
        tokenURL: https://login.microsoftonline.com/example.com/oauth2/v2.0/token
        scopes: ["api://crm/read"]
        clientSecretRef: {name: crm}
