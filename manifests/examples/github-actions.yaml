# Lints deploy/ in each pull request, and shows each finding on its line. Copy it to
# .github/workflows/, and set the repository variables MCP_GATE_PLUGIN_URL and MCP_GATE_PLUGIN_SHA256
# to the address and the checksum of the Linux archive from `make dist`.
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
      - run: |
          cd "$RUNNER_TEMP"
          curl --fail --silent --show-error --location --output plugin.tar.gz "$URL"
          echo "$SHA256  plugin.tar.gz" | sha256sum --check
          mkdir -p mcp-gate
          tar -xzf plugin.tar.gz -C mcp-gate
          echo "$PWD/mcp-gate" >> "$GITHUB_PATH"
        env:
          URL: ${{ vars.MCP_GATE_PLUGIN_URL }}
          SHA256: ${{ vars.MCP_GATE_PLUGIN_SHA256 }}
      - run: kubectl-mcp lint deploy/ -o sarif > mcp.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: mcp.sarif
