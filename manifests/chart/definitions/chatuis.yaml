# Generated from src/api by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: chatuis.core.navique.com
spec:
  group: core.navique.com
  names:
    kind: ChatUI
    plural: chatuis
    singular: chatui
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.wiredServers
          name: Servers
          type: string
        - jsonPath: .status.conditions[?(@.type=="RolledOut")].reason
          name: Rollout
          type: string
        - jsonPath: .status.conditions[?(@.type=="ConfigRendered")].status
          name: Rendered
          type: string
        - jsonPath: .status.conditions[?(@.type=="MCPWired")].status
          name: Wired
          type: string
        - jsonPath: .status.conditions[?(@.type=="DeploymentWired")].reason
          name: Deployment
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: ChatUI lists the MCPServers of one LibreChat. The operator renders them into the ConfigMap <name>-librechat and the Secret <name>-mcp-env.
          properties:
            spec:
              description: The MCP servers to add to a LibreChat, and where that LibreChat runs. A server that is in LibreChat's config is called wired. Unknown fields are preserved and ignored, so that another operator can use them.
              properties:
                allowedServers:
                  description: The namespaces whose MCPServers may attach themselves with `spec.chatUIRefs`. If several entries match a namespace, it gets everything that they allow.
                  items:
                    description: Allows MCPServers in other namespaces to attach to this ChatUI. Set either `namespace` or `namespaceSelector`.
                    properties:
                      connectAtStartup:
                        description: Set to true to let LibreChat connect to these servers when it starts. By default it connects on first use, so that a server that hangs delays nobody else.
                        type: boolean
                      hosts:
                        description: Private hosts and proxies that the servers may use besides their own Services, such as `*.shared-tools.svc`. LibreChat does not check which address such a host has.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 256
                        type: array
                      maxServers:
                        description: How many servers each namespace may attach. Beyond this limit, the newest servers are left out. Defaults to 20.
                        format: int64
                        type: integer
                      namespace:
                        description: The name of the namespace to allow.
                        maxLength: 253
                        type: string
                      namespaceSelector:
                        description: Allows every namespace that matches this label selector. Anyone who can label a namespace can then attach servers. An empty selector, `{}`, matches all namespaces.
                        properties:
                          matchExpressions:
                            description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                            items:
                              description: A label selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                              properties:
                                key:
                                  description: key is the label key that the selector applies to.
                                  type: string
                                operator:
                                  description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty. This array is replaced during a strategic merge patch.
                                  items:
                                    type: string
                                  type: array
                              required:
                                - key
                                - operator
                              type: object
                            type: array
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels map is equivalent to an element of matchExpressions, whose key field is "key", the operator is "In", and the values array contains only "value". The requirements are ANDed.
                            type: object
                        type: object
                      requireApproval:
                        description: Set to true to take only the servers that are in `spec.approvedServers`. It has no effect on a namespace that another entry allows without it.
                        type: boolean
                      serverNames:
                        description: Server names that this namespace may use without a prefix. Any other name becomes `<namespace>_<name>`. Can be set only together with `namespace`.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 256
                        type: array
                    type: object
                  maxItems: 256
                  type: array
                approvedServers:
                  description: The servers that may attach from namespaces that have `requireApproval`.
                  items:
                    properties:
                      name:
                        description: The MCPServer's name.
                        maxLength: 253
                        type: string
                      namespace:
                        description: The MCPServer's namespace.
                        maxLength: 253
                        type: string
                      url:
                        description: If set, the approval holds only while the server's `external.url` is exactly this.
                        maxLength: 8192
                        type: string
                    required:
                      - name
                      - namespace
                    type: object
                  maxItems: 4096
                  type: array
                blockedServers:
                  description: Servers that are cut off. Each is removed from the pods at once, even while rollouts are paused, and stays out until its entry is removed.
                  items:
                    properties:
                      name:
                        description: The MCPServer's name. Omit it to block every server of the namespace.
                        maxLength: 253
                        type: string
                      namespace:
                        description: The MCPServer's namespace.
                        maxLength: 253
                        type: string
                      reason:
                        description: Why it is blocked. The server's status shows this to its team.
                        maxLength: 253
                        type: string
                    required:
                      - namespace
                    type: object
                  maxItems: 256
                  type: array
                ingress:
                  description: The host at which users reach LibreChat. The operator does not create an Ingress.
                  properties:
                    host:
                      description: A DNS name with an optional port, served over HTTPS. After an interactive OAuth sign-in, users are redirected to this host.
                      maxLength: 8192
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                librechat:
                  description: The rest of LibreChat's config, and the Deployment that runs LibreChat.
                  properties:
                    adminAPI:
                      description: The account with which the operator gives servers to groups and roles. Required for servers that have an `audience`.
                      properties:
                        credentialsSecretRef:
                          description: A Secret with the keys `email` and `password` of a LibreChat account.
                          properties:
                            name:
                              description: The name of a Secret in the same namespace. The user who creates or changes the spec needs the `get` permission on it.
                              maxLength: 253
                              type: string
                          required:
                            - name
                          type: object
                        port:
                          description: The port on which LibreChat's pods listen. Defaults to 3080.
                          format: int64
                          maximum: 65535.0
                          minimum: 1.0
                          type: integer
                      required:
                        - credentialsSecretRef
                      type: object
                    baseConfigRef:
                      description: A ConfigMap with your own librechat.yaml, called the base config. The operator adds the servers to it, so it must not have `mcpServers`, `mcpSettings.allowedDomains` or `mcpSettings.allowedAddresses`.
                      properties:
                        key:
                          description: The key that holds the file. Defaults to `librechat.yaml`.
                          maxLength: 253
                          type: string
                        name:
                          description: A ConfigMap in the same namespace.
                          maxLength: 253
                          type: string
                      required:
                        - name
                      type: object
                    caBundleRef:
                      description: A ConfigMap with CA certificates in PEM format. LibreChat trusts them for every host, in addition to the public CAs.
                      properties:
                        key:
                          description: The key that holds the certificates. Defaults to `ca.crt`.
                          maxLength: 253
                          type: string
                        name:
                          description: A ConfigMap in the same namespace.
                          maxLength: 253
                          type: string
                      required:
                        - name
                      type: object
                    deploymentRef:
                      description: "An existing LibreChat Deployment to mount the config into. The Deployment must opt in with the annotation `core.navique.com/chat-ui: <this ChatUI's name>`."
                      properties:
                        container:
                          description: LibreChat's container. May be omitted if the pod has only one.
                          maxLength: 253
                          type: string
                        name:
                          description: A Deployment in the same namespace.
                          maxLength: 253
                          type: string
                      required:
                        - name
                      type: object
                    extraAllowedOrigins:
                      description: Additional origins to put on LibreChat's allowlist, such as a private identity provider that LibreChat finds through OAuth discovery.
                      items:
                        maxLength: 8192
                        type: string
                      maxItems: 256
                      type: array
                    publicURL:
                      description: The URL at which users reach LibreChat. Set it if LibreChat is served under a subpath or over plain http. It takes precedence over `ingress.host`.
                      maxLength: 8192
                      type: string
                    rollout:
                      description: How often the Deployment is restarted for changes, and when a change is rolled back.
                      properties:
                        minInterval:
                          description: The minimum time between two rollouts, such as `10m`. If unset, three rollouts may follow each other, and then one every two minutes.
                          maxLength: 32
                          type: string
                        paused:
                          description: Set to true to pause rollouts. Rollbacks still happen, and a server that an admin takes away is still removed.
                          type: boolean
                        timeout:
                          description: How long a new pod may run without becoming available before its revision is rolled back. Defaults to `5m`.
                          maxLength: 32
                          type: string
                        windows:
                          description: If any are given, changes start only while one of these windows is open. Rollbacks and revocations do not wait for one.
                          items:
                            properties:
                              duration:
                                description: How long it stays open, such as `2h`.
                                maxLength: 32
                                type: string
                              schedule:
                                description: When the window opens, as a cron schedule with five fields, such as `0 2 * * *`.
                                maxLength: 253
                                type: string
                              timeZone:
                                description: The schedule's time zone, such as `Europe/Warsaw`. Defaults to `UTC`.
                                maxLength: 253
                                type: string
                            required:
                              - duration
                              - schedule
                            type: object
                          maxItems: 16
                          type: array
                      type: object
                    toolRules:
                      description: Set to true to enforce the servers' `tools.deny` and `tools.ask` lists. Such a list turns on LibreChat's tool approval, which disables eager tool execution and background subagents in every chat. Unless this is true, a server that has such a list is left out of the config.
                      type: boolean
                    version:
                      description: LibreChat's version, such as `v0.8.8-rc4`. Servers that need a newer version are left out of the config. Defaults to the tag of the Deployment's image, if that is a version.
                      maxLength: 253
                      type: string
                  type: object
                mcpRefs:
                  description: The MCPServers to add to LibreChat's config, from the same namespace. If two servers ask for the same server name, the one that already has it keeps it. If neither has it yet, the first in this list gets it.
                  items:
                    properties:
                      name:
                        description: The MCPServer's name.
                        maxLength: 253
                        type: string
                    required:
                      - name
                    type: object
                  maxItems: 4096
                  type: array
                  x-kubernetes-list-map-keys:
                    - name
                  x-kubernetes-list-type: map
                sso:
                  description: Declares that LibreChat's OpenID login is set up. Required for servers that use a user's SSO token.
                  properties:
                    issuer:
                      description: The URL of the OpenID issuer.
                      maxLength: 8192
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              type: object
              x-kubernetes-preserve-unknown-fields: true
            status:
              description: Which servers are in LibreChat's config, why the others are not, and the state of the rollout.
              properties:
                availableRevision:
                  description: The last revision that was rolled out to all pods.
                  type: string
                conditions:
                  description: "`ConfigRendered` means that the rendered ConfigMap is up to date. `MCPWired` means that it contains every server in `spec.mcpRefs`. `DeploymentWired` means that the Deployment uses it, and `RolledOut` that the pods are running it. `Ready` means that all of these are true. Attached servers do not affect `Ready`. `Stalled` is present while the ChatUI cannot become ready by itself. `OverridesApplied` is present while calls to the admin API fail."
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
                history:
                  description: The last ten rollouts, the oldest first.
                  items:
                    description: One rollout that the operator has started.
                    properties:
                      changes:
                        description: What differs from the revision before.
                        type: string
                      result:
                        description: "`Progressing` until there is a verdict, and then `Succeeded` or `Failed`. `Superseded` means that another revision replaced it first."
                        enum:
                          - Progressing
                          - Succeeded
                          - Failed
                          - Superseded
                        type: string
                      revision:
                        description: The revision that was rolled out.
                        type: string
                      time:
                        description: When it started.
                        format: date-time
                        type: string
                    required:
                      - changes
                      - result
                      - revision
                      - time
                    type: object
                  type: array
                observedGeneration:
                  description: The `metadata.generation` that this status is based on.
                  format: int64
                  type: integer
                revision:
                  description: The config revision that the Deployment's pod template uses.
                  type: string
                servers:
                  description: One entry for each of `spec.mcpRefs`, then one for each attached server that is allowed. The list is truncated if it would make the object too large.
                  items:
                    properties:
                      audience:
                        description: The groups and roles that the server is limited to.
                        type: string
                      live:
                        description: Whether every pod runs the server's current spec and Secrets. Absent if the ChatUI names no Deployment.
                        type: boolean
                      message:
                        description: A human-readable message that says why the server is not wired, and how to fix it.
                        type: string
                      name:
                        description: The MCPServer's name.
                        type: string
                      namespace:
                        description: The MCPServer's namespace.
                        type: string
                      oauthCallbackURL:
                        description: The redirect URI to register with the OAuth provider.
                        type: string
                      reason:
                        description: A machine-readable reason why the server is not wired.
                        type: string
                      serverName:
                        description: The server's key under `mcpServers` in librechat.yaml.
                        type: string
                      summary:
                        description: "`Live`, or the first reason why users do not have the server."
                        type: string
                      wired:
                        description: Whether the config contains the server with its current spec.
                        type: boolean
                    required:
                      - name
                      - wired
                    type: object
                  type: array
                wiredServers:
                  description: The number of wired servers out of all listed and attached ones, such as `3/4`.
                  type: string
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
          required:
            - spec
          title: ChatUi
          type: object
      served: true
      storage: true
      subresources:
        status: {}
