# A config is found under any key of a chart's values.
# lint: 8 error librechat-refused mcpServers.wiki.type
# import: 1
# says: <stdin>:8: error: mcpServers.wiki.type
controllers: {main: {replicas: 1}}
configMaps:
  chat:
    data:
      librechat.yaml: |
        version: 1.3.17
        mcpServers:
          wiki: {type: streamableHttp, url: "https://wiki.example.com/mcp"}
