configRendered: "Rendered: the config is in ConfigMap main-librechat"
deployment: NoDeploymentRef
servers:
  chat/search as search: wired
  team-a/alias as team-a_alias: "HostOutsideNamespace: spec.external.url: its Service is an ExternalName for `mcp.example.com`; use a Service with pods of its own, or ask the ChatUI's admin to add that host to spec.allowedServers[].hosts"
  team-a/bare-name as team-a_bare-name: "HostOutsideNamespace: spec.external.url: `search` would be looked up in LibreChat's namespace; write `search.team-a.svc`"
  team-a/behind-proxy as team-a_behind-proxy: "HostOutsideNamespace: spec.external.url: LibreChat checks no address behind a proxy; remove the proxy, or ask the ChatUI's admin to add that host to spec.allowedServers[].hosts"
  team-a/listed as team-a_listed: wired
  team-a/listed-alias as team-a_listed-alias: wired
  team-a/neighbour as team-a_neighbour: "HostOutsideNamespace: spec.external.url: `vendor.tools.svc` is not a Service of this namespace; use `<service>.team-a.svc`, or ask the ChatUI's admin to add that host to spec.allowedServers[].hosts"
  team-a/no-selector as team-a_no-selector: "HostOutsideNamespace: spec.external.url: its Service has no selector, so it can point at any address; use a Service with pods of its own, or ask the ChatUI's admin to add that host to spec.allowedServers[].hosts"
  team-a/no-service-yet as team-a_no-service-yet: wired
  team-a/own-proxy as team-a_own-proxy: wired
  team-a/public as team-a_public: wired
  team-a/public-proxy as team-a_public-proxy: "HostOutsideNamespace: spec.external.proxy: LibreChat does not check a proxy's address, and this is not a Service with pods in this namespace; write it as `<service>.<namespace>.svc`, or ask the ChatUI's admin to add that host to spec.allowedServers[].hosts"
  team-a/service as team-a_service: wired
  team-a/vendor as team-a_vendor: wired
  tools/admins-origin as tools_admins-origin: "HostOutsideNamespace: `sso.example.com:443` is allowed a private address for another of the ChatUI's servers; use another host, or ask the ChatUI's admin to add that host to spec.allowedServers[].hosts"
  tools/ambiguous as tools_ambiguous: "HostOutsideNamespace: spec.external.url: `vendor.tools` is both a Service and a public name; write `vendor.tools.svc`"
  tools/anothers-host as tools_anothers-host: "HostOutsideNamespace: `erp.example.com.:443` is allowed a private address for another of the ChatUI's servers; use another host, or ask the ChatUI's admin to add that host to spec.allowedServers[].hosts"
mcpSettings:
  allowedAddresses:
    - erp.example.com:443
    - erp.team-a.svc:80
    - search:80
    - sso.example.com:443
    - wiki.team-a.svc:8080
mcpServers:
  search:
    type: streamable-http
    url: http://search/mcp
    requiresOAuth: false
    timeout: 60000
  team-a_listed:
    type: streamable-http
    url: https://erp.example.com/mcp
    requiresOAuth: false
    timeout: 60000
    startup: false
  team-a_listed-alias:
    type: streamable-http
    url: http://erp.team-a.svc/mcp
    requiresOAuth: false
    timeout: 60000
    startup: false
  team-a_no-service-yet:
    type: streamable-http
    url: http://later.team-a.svc/mcp
    requiresOAuth: false
    timeout: 60000
    startup: false
  team-a_own-proxy:
    type: streamable-http
    url: https://erp.example.com/mcp
    proxy: http://wiki.team-a.svc:3128
    requiresOAuth: false
    timeout: 60000
    startup: false
  team-a_public:
    type: streamable-http
    url: https://mcp.example.com/mcp
    requiresOAuth: false
    timeout: 60000
    startup: false
  team-a_service:
    type: streamable-http
    url: http://wiki.team-a.svc:8080/mcp
    requiresOAuth: false
    timeout: 60000
    startup: false
  team-a_vendor:
    type: streamable-http
    url: https://vendor.tools/mcp
    requiresOAuth: false
    timeout: 60000
    startup: false
