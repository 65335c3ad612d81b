configRendered: "Rendered: the config is in ConfigMap main-librechat"
deployment: NoDeploymentRef
servers:
  team-a/docs as team-a_docs: "LibreChatTooOld: an attached server needs LibreChat v0.8.6-rc1, and this one is v0.8.5; upgrade it, or say what it is in the ChatUI's spec.librechat.version"
mcpSettings: null
mcpServers: {}
