# LibreChat sends these values unchanged, and the server rejects them. The last is correct.
# lint: 8 warning secret-invalid spec.external.apiKey.secretRef
# lint: 17 warning secret-invalid spec.external.apiKey.secretRef
# lint: 26 warning secret-invalid spec.external.headersSecretRef
# lint: 35 warning secret-invalid spec.external.headersSecretRef
# lint: 44 warning secret-invalid spec.external.headersSecretRef
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: twice}
spec:
  mode: external
  external:
    url: https://wiki.example.com/mcp
    apiKey: {source: admin, authorizationType: bearer, secretRef: {name: keys, key: twice}}
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: unencoded}
spec:
  mode: external
  external:
    url: https://wiki.example.com/mcp
    apiKey: {source: admin, authorizationType: basic, secretRef: {name: keys, key: unencoded}}
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: emptied}
spec:
  mode: external
  external:
    url: https://wiki.example.com/mcp
    headersSecretRef: {name: emptied}
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: sample}
spec:
  mode: external
  external:
    url: https://wiki.example.com/mcp
    headersSecretRef: {name: sample}
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: bare}
spec:
  mode: external
  external:
    url: https://wiki.example.com/mcp
    headersSecretRef: {name: bare}
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: correct}
spec:
  mode: external
  external:
    url: https://wiki.example.com/mcp
    headersSecretRef: {name: correct}
---
apiVersion: v1
kind: Secret
metadata: {name: keys}
stringData: {twice: bearer k3y, unencoded: "chat:k3y"}
---
apiVersion: v1
kind: Secret
metadata: {name: emptied}
stringData: {authorization: Bearer null}
---
apiVersion: v1
kind: Secret
metadata: {name: sample}
stringData: {X-Api-Key: changeme}
---
apiVersion: v1
kind: Secret
metadata: {name: bare}
stringData: {Authorization: k3y}
---
apiVersion: v1
kind: Secret
metadata: {name: correct}
stringData: {Authorization: Token k3y}
