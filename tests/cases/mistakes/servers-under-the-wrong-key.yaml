# LibreChat reads servers only from the top-level mcpServers.
# lint: 4 warning librechat-ignored interface.mcpServers.time
# lint: 7 warning librechat-ignored endpoints.openAI.mcpServers
# import: 0
# says: warning: interface.mcpServers.time
# says: warning: endpoints.openAI.mcpServers
version: 1.3.17
interface:
  mcpServers:
    time: {command: time, args: []}
endpoints:
  openAI:
    mcpServers:
      files: {command: files, args: []}
mcpServers:
  wiki: {type: sse, url: "https://wiki.example.com/sse", requiresOAuth: false}
