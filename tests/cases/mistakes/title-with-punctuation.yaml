# A title that LibreChat accepts is not changed.
# import: 0
# silent: warning: mcpServers
# renders: Bob's how-to
version: 1.3.17
mcpServers:
  wiki: {type: sse, url: "https://wiki.example.com/sse", requiresOAuth: false, title: "Bob's how-to"}
