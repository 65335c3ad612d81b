# LibreChat takes only a few keywords in a declared tool's schema.
# lint: 11 error value-invalid spec.external.oauth.interactive.toolCatalog[0].inputSchema.oneOf
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: sheets}
spec:
  mode: external
  external:
    url: https://sheets.example.com/mcp
    oauth:
      interactive:
        prompt: on_use
        toolCatalog: [{name: read_cells, inputSchema: {type: object, oneOf: []}}]
