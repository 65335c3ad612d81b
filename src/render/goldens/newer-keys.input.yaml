# Keys of releases that are newer than the schema package, which drops them.
chatUi: {ingress: {host: chat.example.com}}
servers:
  sheets:
    mode: external
    customUserVars: {TEAM: {title: Team, optional: true}}
    external:
      url: https://sheets.example.com/mcp
      headers: {X-Team: "{{TEAM}}"}
      oauth:
        interactive:
          prompt: on_use
          toolCatalog:
            - name: read
              description: Reads cells
              inputSchema:
                type: object
                required: [cells]
                properties:
                  cells: {type: array, description: Cells, enum: [A1], default: A1, items: {type: string, description: A cell, enum: [A1]}}
