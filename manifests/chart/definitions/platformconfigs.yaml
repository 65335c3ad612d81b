# Generated from src/api by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: platformconfigs.core.navique.com
spec:
  group: core.navique.com
  names:
    kind: PlatformConfig
    plural: platformconfigs
    singular: platformconfig
  scope: Cluster
  versions:
    - additionalPrinterColumns:
        - jsonPath: .spec.mcp.admission.mode
          name: Admission
          type: string
        - jsonPath: .status.license.state
          name: License
          type: string
        - jsonPath: .status.license.expiresAt
          name: Expires
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: PlatformConfig holds the cluster's settings for MCP servers, and reports on the license and the catalog. Its name must be default.
          properties:
            spec:
              description: Settings for the whole cluster.
              properties:
                mcp:
                  description: Settings for MCP servers.
                  properties:
                    admission:
                      description: What the webhook does with a spec that breaks a rule.
                      properties:
                        mode:
                          description: "`enforce`, the default, denies the request. `warn` admits it and returns warnings. `audit` admits it without warnings. In every mode, an unsafe server is left out of LibreChat's config."
                          enum:
                            - enforce
                            - warn
                            - audit
                          type: string
                        namespaces:
                          additionalProperties:
                            enum:
                              - enforce
                              - warn
                              - audit
                            type: string
                          description: Overrides the mode for individual namespaces, by name.
                          maxProperties: 4096
                          type: object
                      type: object
                    footprint:
                      description: How many resources the bundled catalog servers use. `full`, the default, reranks search results with a model. `minimal` needs no model and far less memory.
                      enum:
                        - full
                        - minimal
                      type: string
                    policy:
                      description: Your organization's own limits on servers. Tightening them denies new violations, but does not remove existing servers from LibreChat.
                      properties:
                        allowedHosts:
                          description: The hosts outside the cluster that servers may use. Each entry is an exact host or a wildcard such as `*.example.com`. An empty list allows every host.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 4096
                          type: array
                        exceptions:
                          description: Temporary exceptions to these limits, each for one server or one namespace.
                          items:
                            properties:
                              expires:
                                description: When the exception expires, such as `2030-03-01T00:00:00Z`.
                                format: date-time
                                maxLength: 253
                                type: string
                              name:
                                description: The MCPServer's name. Omit it to cover every server of the namespace.
                                maxLength: 253
                                type: string
                              namespace:
                                description: The MCPServer's namespace.
                                maxLength: 253
                                type: string
                              reason:
                                description: Why the exception was granted.
                                maxLength: 8192
                                type: string
                              rules:
                                description: The ids of the rules to report as warnings instead of errors, such as `tls-required`. Only rules of the class `policy` can be listed.
                                items:
                                  maxLength: 253
                                  type: string
                                maxItems: 256
                                type: array
                            required:
                              - expires
                              - namespace
                              - rules
                            type: object
                          maxItems: 4096
                          type: array
                        exemptOnlyServices:
                          description: By default only Kubernetes Services and sidecars are exempt from `allowedHosts` and `requireTLS`. Set to false to exempt every private host, including your company's.
                          type: boolean
                        maxTimeoutMs:
                          description: The highest `timeoutMs` that a server may have.
                          format: int64
                          type: integer
                        requireTLS:
                          description: Set to true to require https or wss for servers outside the cluster.
                          type: boolean
                      type: object
                    probes:
                      description: Whether the reconciler connects to servers, to check that they work and to see which tools they have.
                      properties:
                        interval:
                          description: The time between two probes of a working server, such as `90s` or `1h30m`. Defaults to `5m`. The value is clamped to between `1s` and `24h`.
                          maxLength: 16
                          pattern: ^([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,5}s)?$
                          type: string
                        namespaces:
                          description: The namespaces whose servers are probed, or `*` for all. The default is an empty list, which disables probes. For each listed namespace, the reconciler connects to the URLs in its MCPServers and sends their credentials.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 4096
                          type: array
                      type: object
                    security:
                      description: Settings that relax the security rules. Tightening them removes the affected servers from LibreChat, so preview a change with `kubectl mcp audit --platform-config`.
                      properties:
                        allowLoopback:
                          description: Allow URLs on localhost, for servers that run as sidecars of LibreChat.
                          type: boolean
                        allowNativeTools:
                          description: Keep each base config's own settings for LibreChat's Web Search and Code Interpreter. By default both are turned off.
                          type: boolean
                        stdioNamespaces:
                          description: Namespaces that may use mode `stdio`, which runs their commands inside LibreChat's pod.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 4096
                          type: array
                        tokenHosts:
                          description: Hosts that may receive users' SSO tokens. Each entry is an exact host or a wildcard such as `*.example.com`. If the list is not empty, servers that use on-behalf-of OAuth must also be on it.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 4096
                          type: array
                      type: object
                  type: object
              type: object
            status:
              description: The state of the license and the catalog.
              properties:
                catalog:
                  description: One entry for each bundled server.
                  items:
                    properties:
                      key:
                        description: The bundled server's key.
                        type: string
                      ready:
                        description: Whether the bundled server is deployed and available.
                        type: boolean
                      references:
                        description: How many accepted MCPServers use it.
                        format: int64
                        type: integer
                    required:
                      - key
                      - ready
                      - references
                    type: object
                  type: array
                conditions:
                  description: "`Licensed` means that a license is in effect. `Ready` means that the license can be read and that every bundled server in use is available."
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: A human-readable message that explains the status and what to do next.
                        type: string
                      observedGeneration:
                        description: The metadata.generation that the condition is based on.
                        format: int64
                        type: integer
                      reason:
                        description: A machine-readable reason for the status.
                        type: string
                      status:
                        description: "The status of the condition: True, False or Unknown."
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: The type of the condition.
                        type: string
                    required:
                      - lastTransitionTime
                      - message
                      - reason
                      - status
                      - type
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                license:
                  description: The license in the Secret navique-system/navique-license.
                  properties:
                    expiresAt:
                      description: When the license expires.
                      format: date-time
                      type: string
                    features:
                      description: The features that new specs may use.
                      items:
                        type: string
                      type: array
                    lacksPublicKey:
                      description: True if a license is installed, and the operator has no public key to verify it with.
                      type: boolean
                    state:
                      description: "`Valid` until the license expires, then `Grace` for 14 days. `Community` if no license is in effect. `Invalid` if the license cannot be read or its signature is wrong."
                      enum:
                        - Valid
                        - Grace
                        - Community
                        - Invalid
                      type: string
                  required:
                    - state
                  type: object
                observedGeneration:
                  description: The `metadata.generation` that this status is based on.
                  format: int64
                  type: integer
              type: object
              x-kubernetes-preserve-unknown-fields: true
          required:
            - spec
          title: PlatformConfig
          type: object
          x-kubernetes-validations:
            - message: "metadata.name must be default: a cluster has one PlatformConfig"
              rule: self.metadata.name == 'default'
      served: true
      storage: true
      subresources:
        status: {}
