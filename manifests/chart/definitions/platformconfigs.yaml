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
                          description: "`enforce` (the default) denies it, `warn` admits it with warnings, and `audit` admits it quietly. An unsafe server is not wired in any mode."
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
                          description: Namespaces that have a mode of their own.
                          maxProperties: 4096
                          type: object
                      type: object
                    footprint:
                      description: "The size of the catalog's releases: `full` (the default) reranks with a model; `minimal` needs no model and far less memory."
                      enum:
                        - full
                        - minimal
                      type: string
                    policy:
                      description: Your own limits on servers. Tightening them unwires nothing.
                      properties:
                        allowedHosts:
                          description: The only hosts outside the cluster that servers may be on, each exact or like `*.example.com`. Empty allows all.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 4096
                          type: array
                        exceptions:
                          description: Servers that may break some of these limits until a given time.
                          items:
                            properties:
                              expires:
                                description: When the exception ends, such as `2030-03-01T00:00:00Z`.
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
                                description: The ids of the rules that become warnings, such as `tls-required`. Only rules of the class `policy` can be listed.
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
                          description: Exempt only Kubernetes Services and sidecars from `allowedHosts` and `requireTLS`. By default every private host is exempt, including those of your company's network.
                          type: boolean
                        maxTimeoutMs:
                          description: The highest `timeoutMs` that a server may have.
                          format: int64
                          type: integer
                        requireTLS:
                          description: Servers outside the cluster must use https or wss.
                          type: boolean
                      type: object
                    probes:
                      description: Whether the reconciler connects to servers, to see that they work and which tools they have.
                      properties:
                        interval:
                          description: The time between two probes of a working server, such as `90s` or `1h30m`. Defaults to `5m`. A shorter time than `1s` counts as that, and a longer one than `24h` as that.
                          maxLength: 16
                          pattern: ^([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,5}s)?$
                          type: string
                        namespaces:
                          description: The namespaces whose servers are probed, or `*` for all. Empty, the default, turns probes off. The reconciler then connects to the URLs that those namespaces write, with their credentials.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 4096
                          type: array
                      type: object
                    security:
                      description: Exceptions to the security rules.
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
                          description: Hosts that may receive users' SSO tokens, each exact or like `*.example.com`. Once the list is not empty, it also limits on-behalf-of servers.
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
                        description: Whether its release is available now.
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
                  description: "`Licensed`: a license is in force. `Ready`: the license is readable, and every release that is needed is available."
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: Why, and what to do next.
                        type: string
                      observedGeneration:
                        description: The generation that was judged.
                        format: int64
                        type: integer
                      reason:
                        description: Why, as a stable name for programs.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: What the condition is about.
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
                    state:
                      description: "`Valid`; `Grace` for 14 days after expiry; `Community` with no license in force; `Invalid` if it is unreadable or badly signed."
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
                  description: The generation that this status describes.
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
