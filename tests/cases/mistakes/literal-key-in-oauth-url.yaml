# lint: 8 warning inline-credential mcpServers.a.oauth.token_url
version: 1.3.17
mcpServers:
  a:
    url: https://a.example.com/sse
    oauth:
      client_id: chat
      authorization_url: https://sso.example.com/authorize
      token_url: https://sso.example.com/token?client_secret=abc123xyz
