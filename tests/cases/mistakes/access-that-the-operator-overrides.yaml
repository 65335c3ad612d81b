# The rendered config turns Agents on, and lets nobody add a server.
# import: 0
# says: :2: warning: interface.agents: USERS WILL GET Agents
# says: :2: warning: interface.mcpServers.create: USERS WILL LOSE their own MCP servers
# silent: interface.mcpServers.use
version: 1.3.5
interface: {agents: false, mcpServers: {use: true, create: true}}
mcpServers:
  docs: {type: sse, url: "https://docs.example.com/sse", requiresOAuth: false}
