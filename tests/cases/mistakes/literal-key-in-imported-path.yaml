# A credential in a URL's path moves to a Secret.
# lint: 3 warning inline-credential mcpServers.hex.url
# lint: 3 warning secret-in-path mcpServers.hex.url
# lint: 4 warning inline-credential mcpServers.letters.url
# lint: 4 warning secret-in-path mcpServers.letters.url
# import: 0
# renders: https://a.example.com/${NAVIQUE_MCP_HEX_
# renders: https://b.example.com/${NAVIQUE_MCP_LETTERS_
version: 1.3.17
mcpServers:
  hex: {type: sse, url: "https://a.example.com/k-0f1e2d3c4b5a69788796a5b4c3d2e1f0/sse"}
  letters: {type: sse, url: "https://b.example.com/hook_QxwRtzPlmVbnKjhGfdSaqW/sse"}
