# Lints deploy/ in each pull request, and shows each finding on its line. Copy it to
# .github/workflows/, and set the repository variable MCP_GATE_REPOSITORY to mcp-gate's Git URL.
name: mcp
on: pull_request
permissions:
  actions: read # upload-sarif needs this in a private repository
  contents: read
  security-events: write
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: cargo install --locked --git "$MCP_GATE_REPOSITORY" --bin kubectl-mcp
        env:
          MCP_GATE_REPOSITORY: ${{ vars.MCP_GATE_REPOSITORY }}
      - run: kubectl-mcp lint deploy/ -o sarif > mcp.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: mcp.sarif
