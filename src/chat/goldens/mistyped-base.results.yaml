configRendered: "BaseConfigInvalid: key `librechat.yaml` of ConfigMap `base`: cache: is a string, so LibreChat exits; write true or false, unquoted [base-config]. Until then nothing is written, since there is no last good base"
deployment: NoDeploymentRef
servers:
  chat/docs as docs: "ConfigNotRendered: see the ChatUI's condition ConfigRendered"
mcpSettings: null
mcpServers: null
