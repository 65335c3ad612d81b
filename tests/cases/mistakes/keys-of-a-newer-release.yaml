# These keys are newer than the schema package, and are kept.
# import: 0
# silent: dropped
# renders: apps: false
# renders: oauthPrompt: on_use
# renders: name: read_cells
# renders: optional: true
version: 1.3.17
mcpSettings: {apps: false}
mcpServers:
  sheets:
    type: streamable-http
    url: https://sheets.example.com/mcp
    headers: {X-Team: "{{TEAM}}"}
    customUserVars: {TEAM: {title: Team, description: Yours, optional: true}}
    oauth: {redirect_uri: "https://chat.example.com/api/mcp/sheets/oauth/callback"}
    oauthPrompt: on_use
    oauthToolCatalog: [{name: read_cells, inputSchema: {type: object, properties: {range: {type: string}}}}]
