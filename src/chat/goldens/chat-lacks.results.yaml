configRendered: "Rendered: the config is in ConfigMap main-librechat"
deployment: NoDeploymentRef
servers:
  chat/login as login: "IngressRequired: interactive OAuth redirects users to LibreChat; set the ChatUI's spec.ingress.host to the name that they reach it under"
  chat/graph as graph: "SSORequired: on-behalf-of OAuth exchanges the user's SSO token; set up LibreChat's OpenID login and the ChatUI's spec.sso.issuer"
  chat/ruled as ruled: "ToolRulesDisabled: it has spec.tools.deny or ask, which this ChatUI would not enforce; set the ChatUI's spec.librechat.toolRules to true"
  chat/limited as limited: "AdminAPIRequired: an audience is set through the admin API of LibreChat's pods; set the ChatUI's spec.librechat.adminAPI and deploymentRef"
  chat/search as websearch: "CatalogDeploying: the bundled server is starting; see `kubectl get pods -n navique-mcp-system`"
mcpSettings: null
mcpServers: {}
