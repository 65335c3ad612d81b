# Only a newer LibreChat accepts this title, and a version that import set would outlive an upgrade.
# import: 0
# silent: warning: mcpServers
# says: warning: the titles of `wiki` show a space for - and '
# renders: Bob s how to
version: 1.3.17
mcpServers:
  wiki: {type: sse, url: "https://wiki.example.com/sse", requiresOAuth: false, title: "Bob's how-to"}
