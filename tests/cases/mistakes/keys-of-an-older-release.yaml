# LibreChat loads this file, so its old keys get one warning between them.
# lint: 2 warning librechat-ignored interface.endpointsMenu
# import: 0
# says: does not know this key and ignores it, as it does interface.sidePanel
# silent: exits
version: 1.3.5
interface: {endpointsMenu: true, sidePanel: true}
mcpServers:
  docs: {type: sse, url: "https://docs.example.com/sse", requiresOAuth: false}
