# LibreChat's pod has no Docker, no Windows shell and none of a laptop's folders. The last token is a masked sample.
# lint: 6 warning desktop-host spec.stdio.command
# lint: 13 warning desktop-host spec.stdio.command
# lint: 20 warning desktop-host spec.stdio.args[2]
# lint: 27 warning desktop-host spec.stdio.args[1]
# lint: 34 warning secret-invalid spec.stdio.envSecretRef
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: container}
spec:
  mode: stdio
  stdio: {command: docker, args: [run, -i, --rm, example.com/server]}
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: windows}
spec:
  mode: stdio
  stdio: {command: cmd, args: [/c, npx, files]}
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: laptop}
spec:
  mode: stdio
  stdio: {command: npx, args: [-y, files, /Users/me/Documents]}
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: sample-path}
spec:
  mode: stdio
  stdio: {command: java, args: [-jar, /path/to/server.jar]}
---
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: masked}
spec:
  mode: stdio
  stdio: {command: npx, args: [notes], envSecretRef: {name: notes}}
---
apiVersion: v1
kind: Secret
metadata: {name: notes}
stringData: {NOTES_TOKEN: "nt_****"}
---
apiVersion: core.navique.com/v1alpha1
kind: PlatformConfig
metadata: {name: default}
spec: {mcp: {security: {stdioNamespaces: [default]}}}
