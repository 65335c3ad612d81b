# Only a server without a credential of its own may have relied on OAuth detection.
# import: 0
# says: need OAuth: `open`, `tenant`; run
version: 1.3.17
mcpServers:
  open: {type: sse, url: "https://a.example.com/sse"}
  header: {type: sse, url: "https://b.example.com/sse", headers: {X-Api-Key: "${B}"}}
  query: {type: sse, url: "https://c.example.com/sse?key=${C}"}
  tenant: {type: sse, url: "https://d.example.com/${TENANT_ID}/sse"}
