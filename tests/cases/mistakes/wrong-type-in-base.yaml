# A value of the wrong type outside mcpServers stops LibreChat.
# lint: 2 error librechat-refused cache
# lint: 3 error librechat-refused endpoints.openAI.titleConvo
# import: 1
# says: error: cache: is a string
version: 1.3.17
cache: "true"
endpoints: {openAI: {titleConvo: [yes]}}
mcpServers:
  wiki: {type: sse, url: "https://wiki.example.com/sse", requiresOAuth: false}
