configRendered: "Rendered: the config is in ConfigMap main-librechat"
deployment: NoDeploymentRef
servers:
  chat/approved as approved: wired
  chat/changed as changed: "ToolsChanged: spec.tools.approved: the server's tools differ from the approved ones (changed `search`); review them with `kubectl mcp probe --definitions`, and approve them with the block that `--pin` prints, or with `any` in place of a digest that keeps changing [tools-changed]"
  chat/new as new: "ToolsUnchecked: spec.tools.onChange is Unwire, and no probe has listed the tools at this URL yet; see the condition Reachable"
  chat/repointed as repointed: "ToolsUnchecked: spec.tools.onChange is Unwire, and no probe has listed the tools at this URL yet; see the condition Reachable"
  chat/crashed as crashed: "RolloutFailed: LibreChat did not start with this change; edit the server or its Secret to try again"
  chat/edited as edited: wired
  team-a/unprobed as team-a_unprobed: "ToolsUnchecked: spec.tools.onChange is Unwire, and probes are off for this namespace; ask a cluster admin to add it to the PlatformConfig's spec.mcp.probes.namespaces, or set onChange to Report"
mcpSettings: null
mcpServers:
  approved:
    type: streamable-http
    url: https://mcp.example.com/mcp
    requiresOAuth: false
    timeout: 60000
  edited:
    type: streamable-http
    url: https://mcp.example.com/mcp
    requiresOAuth: false
    timeout: 60000
