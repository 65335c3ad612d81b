# Generated from manifests/chart by "make generate". Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: mcp-gate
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
        description: ChatUI lists the MCPServers of one LibreChat. The operator renders
          them into the ConfigMap <name>-librechat and the Secret <name>-mcp-env.
        properties:
          spec:
            description: The MCP servers to add to a LibreChat, and where that LibreChat
              runs. A server that is in LibreChat's config is called wired. Unknown
              fields are preserved and ignored, so that another operator can use them.
            properties:
              allowedServers:
                description: The namespaces whose MCPServers may attach themselves
                  with `spec.chatUIRefs`. If several entries match a namespace, it
                  gets everything that they allow.
                items:
                  description: Allows MCPServers in other namespaces to attach to
                    this ChatUI. Set either `namespace` or `namespaceSelector`.
                  properties:
                    connectAtStartup:
                      description: Set to true to let LibreChat connect to these servers
                        when it starts. By default it connects on first use, so that
                        a server that hangs delays nobody else.
                      type: boolean
                    hosts:
                      description: Private hosts and proxies that the servers may
                        use besides their own Services, such as `*.shared-tools.svc`.
                        LibreChat does not check which address such a host has.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 256
                      type: array
                    maxServers:
                      description: How many servers each namespace may attach. Beyond
                        this limit, the newest servers are left out. Defaults to 20.
                      format: int64
                      type: integer
                    namespace:
                      description: The name of the namespace to allow.
                      maxLength: 253
                      type: string
                    namespaceSelector:
                      description: Allows every namespace that matches this label
                        selector. Anyone who can label a namespace can then attach
                        servers. An empty selector, `{}`, matches all namespaces.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            description: A label selector requirement is a selector
                              that contains values, a key, and an operator that relates
                              the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector
                                  applies to.
                                type: string
                              operator:
                                description: operator represents a key's relationship
                                  to a set of values. Valid operators are In, NotIn,
                                  Exists and DoesNotExist.
                                type: string
                              values:
                                description: values is an array of string values.
                                  If the operator is In or NotIn, the values array
                                  must be non-empty. If the operator is Exists or
                                  DoesNotExist, the values array must be empty. This
                                  array is replaced during a strategic merge patch.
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
                          description: matchLabels is a map of {key,value} pairs.
                            A single {key,value} in the matchLabels map is equivalent
                            to an element of matchExpressions, whose key field is
                            "key", the operator is "In", and the values array contains
                            only "value". The requirements are ANDed.
                          type: object
                      type: object
                    requireApproval:
                      description: Set to true to take only the servers that are in
                        `spec.approvedServers`. It has no effect on a namespace that
                        another entry allows without it.
                      type: boolean
                    serverNames:
                      description: Server names that this namespace may use without
                        a prefix. Any other name becomes `<namespace>_<name>`. Can
                        be set only together with `namespace`.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 256
                      type: array
                  type: object
                maxItems: 256
                type: array
              approvedServers:
                description: The servers that may attach from namespaces that have
                  `requireApproval`.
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
                      description: If set, the approval holds only while the server's
                        `external.url` is exactly this.
                      maxLength: 8192
                      type: string
                  required:
                  - name
                  - namespace
                  type: object
                maxItems: 4096
                type: array
              blockedServers:
                description: Servers that are cut off. Each is removed from the pods
                  at once, even while rollouts are paused, and stays out until its
                  entry is removed.
                items:
                  properties:
                    name:
                      description: The MCPServer's name. Omit it to block every server
                        of the namespace.
                      maxLength: 253
                      type: string
                    namespace:
                      description: The MCPServer's namespace.
                      maxLength: 253
                      type: string
                    reason:
                      description: Why it is blocked. The server's status shows this
                        to its team.
                      maxLength: 253
                      type: string
                  required:
                  - namespace
                  type: object
                maxItems: 256
                type: array
              ingress:
                description: The host at which users reach LibreChat. The operator
                  does not create an Ingress.
                properties:
                  host:
                    description: A DNS name with an optional port, served over HTTPS.
                      After an interactive OAuth sign-in, users are redirected to
                      this host.
                    maxLength: 8192
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              librechat:
                description: The rest of LibreChat's config, and the Deployment that
                  runs LibreChat.
                properties:
                  adminAPI:
                    description: The account with which the operator gives servers
                      to groups and roles. Required for servers that have an `audience`.
                    properties:
                      credentialsSecretRef:
                        description: A Secret with the keys `email` and `password`
                          of a LibreChat account.
                        properties:
                          name:
                            description: The name of a Secret in the same namespace.
                              The user who creates or changes the spec needs the `get`
                              permission on it.
                            maxLength: 253
                            type: string
                        required:
                        - name
                        type: object
                      port:
                        description: The port on which LibreChat's pods listen. Defaults
                          to 3080.
                        format: int64
                        maximum: 65535
                        minimum: 1
                        type: integer
                    required:
                    - credentialsSecretRef
                    type: object
                  baseConfigRef:
                    description: A ConfigMap with your own librechat.yaml, called
                      the base config. The operator adds the servers to it, so it
                      must not have `mcpServers`, `mcpSettings.allowedDomains` or
                      `mcpSettings.allowedAddresses`.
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
                    description: A ConfigMap with CA certificates in PEM format. LibreChat
                      trusts them for every host, in addition to the public CAs.
                    properties:
                      key:
                        description: The key that holds the certificates. Defaults
                          to `ca.crt`.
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
                    description: 'An existing LibreChat Deployment to mount the config
                      into. The Deployment must opt in with the annotation `core.navique.com/chat-ui:
                      <this ChatUI''s name>`.'
                    properties:
                      container:
                        description: LibreChat's container. May be omitted if the
                          pod has only one.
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
                    description: Additional origins to put on LibreChat's allowlist,
                      such as a private identity provider that LibreChat finds through
                      OAuth discovery.
                    items:
                      maxLength: 8192
                      type: string
                    maxItems: 256
                    type: array
                  publicURL:
                    description: The URL at which users reach LibreChat. Set it if
                      LibreChat is served under a subpath or over plain http. It takes
                      precedence over `ingress.host`.
                    maxLength: 8192
                    type: string
                  rollout:
                    description: How often the Deployment is restarted for changes,
                      and when a change is rolled back.
                    properties:
                      minInterval:
                        description: The minimum time between two rollouts, such as
                          `10m`. If unset, three rollouts may follow each other, and
                          then one every two minutes.
                        maxLength: 32
                        type: string
                      paused:
                        description: Set to true to pause rollouts. Rollbacks still
                          happen, and a server that an admin takes away is still removed.
                        type: boolean
                      timeout:
                        description: How long a new pod may run without becoming available
                          before its revision is rolled back. Defaults to `5m`.
                        maxLength: 32
                        type: string
                      windows:
                        description: If any are given, changes start only while one
                          of these windows is open. Rollbacks and revocations do not
                          wait for one.
                        items:
                          properties:
                            duration:
                              description: How long it stays open, such as `2h`.
                              maxLength: 32
                              type: string
                            schedule:
                              description: When the window opens, as a cron schedule
                                with five fields, such as `0 2 * * *`.
                              maxLength: 253
                              type: string
                            timeZone:
                              description: The schedule's time zone, such as `Europe/Warsaw`.
                                Defaults to `UTC`.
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
                    description: Set to true to enforce the servers' `tools.deny`
                      and `tools.ask` lists. Such a list turns on LibreChat's tool
                      approval, which disables eager tool execution and background
                      subagents in every chat. Unless this is true, a server that
                      has such a list is left out of the config.
                    type: boolean
                  version:
                    description: LibreChat's version, such as `v0.8.8-rc4`. Servers
                      that need a newer version are left out of the config. Defaults
                      to the tag of the Deployment's image, if that is a version.
                    maxLength: 253
                    type: string
                type: object
              mcpRefs:
                description: The MCPServers to add to LibreChat's config, from the
                  same namespace. If two servers ask for the same server name, the
                  one that already has it keeps it. If neither has it yet, the first
                  in this list gets it.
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
                description: Declares that LibreChat's OpenID login is set up. Required
                  for servers that use a user's SSO token.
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
            default:
              observedGeneration: -1
            description: Which servers are in LibreChat's config, why the others are
              not, and the state of the rollout.
            properties:
              availableRevision:
                description: The last revision that was rolled out to all pods.
                type: string
              conditions:
                description: '`ConfigRendered` means that the rendered ConfigMap is
                  up to date. `MCPWired` means that it contains every server in `spec.mcpRefs`.
                  `DeploymentWired` means that the Deployment uses it, and `RolledOut`
                  that the pods are running it. `Ready` means that all of these are
                  true. Attached servers do not affect `Ready`. `Stalled` is present
                  while the ChatUI cannot become ready by itself. `OverridesApplied`
                  is present while calls to the admin API fail.'
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: A human-readable message that explains the status
                        and what to do next.
                      type: string
                    observedGeneration:
                      description: The metadata.generation that the condition is based
                        on.
                      format: int64
                      type: integer
                    reason:
                      description: A machine-readable reason for the status.
                      type: string
                    status:
                      description: 'The status of the condition: True, False or Unknown.'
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
                      description: '`Progressing` until there is a verdict, and then
                        `Succeeded` or `Failed`. `Superseded` means that another revision
                        replaced it first.'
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
                description: The config revision that the Deployment's pod template
                  uses.
                type: string
              servers:
                description: One entry for each of `spec.mcpRefs`, then one for each
                  attached server that is allowed. The list is truncated if it would
                  make the object too large.
                items:
                  properties:
                    audience:
                      description: The groups and roles that the server is limited
                        to.
                      type: string
                    live:
                      description: Whether every pod runs the server's current spec
                        and Secrets. Absent if the ChatUI names no Deployment.
                      type: boolean
                    message:
                      description: A human-readable message that says why the server
                        is not wired, and how to fix it.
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
                      description: A machine-readable reason why the server is not
                        wired.
                      type: string
                    serverName:
                      description: The server's key under `mcpServers` in librechat.yaml.
                      type: string
                    summary:
                      description: '`Live`, or the first reason why users do not have
                        the server.'
                      type: string
                    wired:
                      description: Whether the config contains the server with its
                        current spec.
                      type: boolean
                  required:
                  - name
                  - wired
                  type: object
                type: array
              wiredServers:
                description: The number of wired servers out of all listed and attached
                  ones, such as `3/4`.
                type: string
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        title: ChatUi
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: mcp-gate
  name: mcpservers.core.navique.com
spec:
  group: core.navique.com
  names:
    kind: MCPServer
    plural: mcpservers
    shortNames:
    - mcp
    - nmcp
    singular: mcpserver
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.summary
      name: Status
      type: string
    - jsonPath: .status.conditions[?(@.type=="Reachable")].reason
      name: Reachable
      type: string
    - jsonPath: .status.probe.toolCount
      name: Tools
      type: integer
    - jsonPath: .status.url
      name: URL
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.mode
      name: Mode
      priority: 1
      type: string
    - jsonPath: .status.phase
      name: Phase
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="InUse")].reason
      name: Chat
      priority: 1
      type: string
    - jsonPath: .status.transport
      name: Transport
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: MCPServer declares one Model Context Protocol server. A ChatUI
          of the same namespace uses it by naming it in spec.mcpRefs. To attach the
          server to a ChatUI in another namespace, list that ChatUI in spec.chatUIRefs.
        properties:
          spec:
            description: Where the server runs and how LibreChat shows it.
            properties:
              audience:
                description: Limits the server to the users who are in any of these
                  groups and roles. The ChatUI must set `librechat.adminAPI`. By default
                  every user has the server.
                properties:
                  groups:
                    description: LibreChat groups, each by its name or its id.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 32
                    type: array
                  roles:
                    description: LibreChat roles, such as `ADMIN`.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 32
                    type: array
                type: object
              catalog:
                description: The key of a bundled server, such as `websearch`.
                maxLength: 253
                type: string
              chatMenu:
                description: Set to false to hide the server from the chat menu, so
                  that only agents can use it.
                type: boolean
              chatUIRefs:
                description: ChatUIs to attach this server to. Each must allow this
                  namespace in its `spec.allowedServers`. Listing a ChatUI permits
                  the operator to copy the values of this server's Secrets into that
                  ChatUI's namespace.
                items:
                  properties:
                    name:
                      description: The ChatUI's name.
                      maxLength: 253
                      type: string
                    namespace:
                      description: The ChatUI's namespace.
                      maxLength: 253
                      type: string
                  required:
                  - name
                  - namespace
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - namespace
                - name
                x-kubernetes-list-type: map
              customUserVars:
                additionalProperties:
                  description: One value that each user enters.
                  properties:
                    description:
                      description: Help shown below the field. LibreChat shows it
                        as HTML.
                      maxLength: 8192
                      type: string
                    optional:
                      description: Set to true to offer the tools to users who have
                        entered no value. The placeholder is then empty. LibreChat
                        v0.8.8-rc4 and older ignore it.
                      type: boolean
                    sensitive:
                      description: Set to false to show the value while it is typed.
                      type: boolean
                    title:
                      description: The label of the input field.
                      maxLength: 8192
                      type: string
                  required:
                  - title
                  type: object
                description: Values that each user enters in LibreChat, by name. Write
                  `{{NAME}}` to use one in a header, a URL's path or query, an argument
                  or an environment value.
                maxProperties: 256
                type: object
              description:
                description: What the server is for, shown to users.
                maxLength: 262144
                type: string
              disabled:
                description: Set to true to take the server out of every ChatUI. It
                  keeps its server name.
                type: boolean
              displayName:
                description: The name that users see. Letters, digits and spaces are
                  kept. `-` and `'` are kept if the ChatUI's `librechat.version` is
                  v0.8.8-rc2 or newer. Any other character is shown as a space. Defaults
                  to the server name.
                maxLength: 8192
                type: string
              external:
                description: The endpoint to connect to, in mode `external`.
                properties:
                  apiKey:
                    description: An API key to send in a header. It is either shared
                      by all users or entered by each user.
                    properties:
                      authorizationType:
                        description: '`bearer` and `basic` send `Authorization: Bearer
                          KEY` or `Authorization: Basic KEY`. The key is not encoded.
                          `custom` sends only the key, in the header that `customHeader`
                          names.'
                        enum:
                        - bearer
                        - basic
                        - custom
                        type: string
                      customHeader:
                        description: The name of the header, if `authorizationType`
                          is `custom`.
                        maxLength: 253
                        type: string
                      secretRef:
                        description: The Secret key that contains the API key, if
                          `source` is `admin`.
                        properties:
                          key:
                            description: The key that holds the value.
                            maxLength: 253
                            type: string
                          name:
                            description: The name of a Secret in the same namespace.
                              The user who creates or changes the spec needs the `get`
                              permission on it.
                            maxLength: 253
                            type: string
                        required:
                        - key
                        - name
                        type: object
                      source:
                        description: '`admin` takes the key from `secretRef`; `user`
                          asks each user for their own.'
                        enum:
                        - admin
                        - user
                        type: string
                    required:
                    - authorizationType
                    - source
                    type: object
                  headers:
                    additionalProperties:
                      maxLength: 8192
                      type: string
                    description: Headers sent with each request. Values may contain
                      `{{...}}` placeholders. Anyone who can read this resource can
                      see them, so put credentials in `headersSecretRef`.
                    maxProperties: 256
                    type: object
                  headersSecretRef:
                    description: A Secret whose keys become headers. The values are
                      passed to LibreChat as environment variables, and never appear
                      in its config file.
                    properties:
                      name:
                        description: The name of a Secret in the same namespace. The
                          user who creates or changes the spec needs the `get` permission
                          on it.
                        maxLength: 253
                        type: string
                    required:
                    - name
                    type: object
                  inCluster:
                    description: Whether the host has a private address. LibreChat
                      blocks private addresses unless the operator puts them on its
                      allowlist. By default this is detected from the host's name.
                      Set it to true for a public name that resolves to a private
                      address.
                    type: boolean
                  initTimeoutMs:
                    description: The timeout for connecting to the server, in milliseconds.
                    format: int64
                    type: integer
                  oauth:
                    description: OAuth 2.0 settings. Set exactly one of `interactive`
                      and `onBehalfOf`. Requires the license feature `mcp-oauth`.
                    properties:
                      interactive:
                        description: Each user signs in once, using the authorization
                          code flow with PKCE. The ChatUI must set `ingress.host`
                          or `librechat.publicURL`.
                        properties:
                          audience:
                            description: The `audience` parameter, which some providers
                              need.
                            maxLength: 8192
                            type: string
                          authorizationURL:
                            description: The provider's authorization endpoint. If
                              this and `tokenURL` are omitted, LibreChat finds both
                              through OAuth discovery.
                            maxLength: 8192
                            type: string
                          clientSecretRef:
                            description: A Secret with the key `client-id` and, for
                              a confidential client, `client-secret`. If omitted,
                              LibreChat uses dynamic client registration.
                            properties:
                              name:
                                description: The name of a Secret in the same namespace.
                                  The user who creates or changes the spec needs the
                                  `get` permission on it.
                                maxLength: 253
                                type: string
                            required:
                            - name
                            type: object
                          codeChallengeMethods:
                            description: The PKCE methods that the provider supports.
                            items:
                              maxLength: 253
                              type: string
                            maxItems: 256
                            type: array
                          forwardAudienceOnRefresh:
                            description: Set to false to omit `audience` when a token
                              is refreshed, as Cognito requires.
                            type: boolean
                          grantTypes:
                            description: The grant types that the provider supports.
                            items:
                              maxLength: 253
                              type: string
                            maxItems: 256
                            type: array
                          headersSecretRef:
                            description: A Secret whose keys become headers of the
                              requests to the provider.
                            properties:
                              name:
                                description: The name of a Secret in the same namespace.
                                  The user who creates or changes the spec needs the
                                  `get` permission on it.
                                maxLength: 253
                                type: string
                            required:
                            - name
                            type: object
                          persistenceWaitTimeoutMs:
                            description: How long LibreChat waits for a new token
                              to be stored, in milliseconds. At most 840000.
                            format: int64
                            type: integer
                          prompt:
                            description: 'When a user is asked to sign in: `on_start`
                              of a turn (the default), or `on_use` of a tool. `on_use`
                              needs `toolCatalog`, and applies to agents that defer
                              all of this server''s tools. LibreChat v0.8.8-rc4 and
                              older ignore it.'
                            enum:
                            - on_start
                            - on_use
                            type: string
                          refreshCoordination:
                            description: Set to true to have LibreChat's replicas
                              coordinate when they refresh a token.
                            type: boolean
                          refreshWaitTimeoutMs:
                            description: How long a replica waits for another one's
                              token refresh, in milliseconds.
                            format: int64
                            type: integer
                          responseTypes:
                            description: The response types that the provider supports.
                            items:
                              maxLength: 253
                              type: string
                            maxItems: 256
                            type: array
                          revocationEndpointAuthMethods:
                            description: The client authentication methods that the
                              revocation endpoint supports.
                            items:
                              maxLength: 253
                              type: string
                            maxItems: 256
                            type: array
                          revocationURL:
                            description: The provider's revocation endpoint.
                            maxLength: 8192
                            type: string
                          scopes:
                            description: The scopes to request.
                            items:
                              maxLength: 8192
                              type: string
                            maxItems: 256
                            type: array
                          sendResourceParameter:
                            description: Set to false to omit the `resource` parameter,
                              which Entra ID rejects.
                            type: boolean
                          skipCodeChallengeCheck:
                            description: Use PKCE even if the provider does not advertise
                              it.
                            type: boolean
                          tokenEndpointAuthMethods:
                            description: The client authentication methods that the
                              token endpoint supports.
                            items:
                              maxLength: 253
                              type: string
                            maxItems: 256
                            type: array
                          tokenExchangeMethod:
                            description: 'How the client secret is sent: in the body
                              (`default_post`) or in a header (`basic_auth`).'
                            enum:
                            - default_post
                            - basic_auth
                            type: string
                          tokenURL:
                            description: The provider's token endpoint.
                            maxLength: 8192
                            type: string
                          toolCatalog:
                            description: 'With `prompt: on_use`, the tools that tool
                              search offers before the user has signed in.'
                            items:
                              properties:
                                description:
                                  description: What the tool does, for the model.
                                  maxLength: 8192
                                  type: string
                                inputSchema:
                                  description: 'A JSON Schema with `type: object`,
                                    `properties` and `required`. A property may have
                                    `type`, `description`, `enum`, `default` and `items`.'
                                  maxLength: 262144
                                  x-kubernetes-preserve-unknown-fields: true
                                name:
                                  description: The tool's name on the server.
                                  maxLength: 253
                                  type: string
                              required:
                              - name
                              type: object
                            maxItems: 256
                            type: array
                        type: object
                      onBehalfOf:
                        description: LibreChat exchanges the user's SSO token for
                          a token for this server, without prompting the user. The
                          ChatUI must set `sso`.
                        properties:
                          scopes:
                            description: The scopes of the downstream token, such
                              as `api://<client-id>/Files.Read`. At least one is required.
                            items:
                              maxLength: 8192
                              type: string
                            maxItems: 256
                            type: array
                        type: object
                    type: object
                  proxy:
                    description: The URL of an http, https, socks or socks5 proxy.
                    maxLength: 8192
                    type: string
                  proxySecretRef:
                    description: A Secret key that contains the proxy's URL. Use this
                      for a proxy that needs a password.
                    properties:
                      key:
                        description: The key that holds the value.
                        maxLength: 253
                        type: string
                      name:
                        description: The name of a Secret in the same namespace. The
                          user who creates or changes the spec needs the `get` permission
                          on it.
                        maxLength: 253
                        type: string
                    required:
                    - key
                    - name
                    type: object
                  requestHeaders:
                    additionalProperties:
                      maxLength: 8192
                      type: string
                    description: Headers sent with tool calls only, and not while
                      LibreChat lists the tools. Use this for a `{{LIBRECHAT_BODY_...}}`
                      placeholder. They override `headers`. Needs LibreChat v0.8.8-rc4.
                    maxProperties: 256
                    type: object
                  sseReadTimeoutMs:
                    description: How long an event stream may be idle, in milliseconds.
                      LibreChat applies this only to `streamable-http`.
                    format: int64
                    type: integer
                  timeoutMs:
                    description: The timeout for a tool call, in milliseconds. Defaults
                      to 60000.
                    format: int64
                    type: integer
                  type:
                    description: The transport. Defaults to `websocket` for a ws or
                      wss URL, and to `streamable-http` otherwise.
                    enum:
                    - streamable-http
                    - sse
                    - websocket
                    type: string
                  url:
                    description: The MCP endpoint, such as `https://docs.example.com/mcp`.
                      It is passed to LibreChat unchanged. Its path and query may
                      contain `{{...}}` placeholders, including those of `secretVars`.
                    maxLength: 8192
                    type: string
                required:
                - url
                type: object
              iconPath:
                description: 'The icon in the tool picker: a URL, a data URL or a
                  path in LibreChat''s pod.'
                maxLength: 262144
                type: string
              mode:
                description: How the server runs. `catalog` is a bundled server that
                  the operator deploys, and requires a license. `external` is an endpoint
                  that you run. `stdio` is a process inside LibreChat's pod. Set the
                  field that has the same name as the mode, and leave the other two
                  unset.
                enum:
                - catalog
                - external
                - stdio
                type: string
              secretVars:
                additionalProperties:
                  properties:
                    key:
                      description: The key that holds the value.
                      maxLength: 253
                      type: string
                    name:
                      description: The name of a Secret in the same namespace. The
                        user who creates or changes the spec needs the `get` permission
                        on it.
                      maxLength: 253
                      type: string
                  required:
                  - key
                  - name
                  type: object
                description: Variables whose values come from Secrets, by name. Write
                  `{{NAME}}` to use one in a header, the URL's path or query, an argument
                  or an environment value. In the URL it is percent-encoded.
                maxProperties: 32
                type: object
              serverInstructions:
                description: Instructions for the model on how to use this server.
                  Set a string for your own text, `true` for the text that the server
                  provides, or `false` for none.
                maxLength: 262144
                x-kubernetes-preserve-unknown-fields: true
              serverName:
                description: The server's key under `mcpServers` in librechat.yaml.
                  It is part of every tool name and of the OAuth callback URL, so
                  after a change saved agents lose these tools and users lose their
                  stored tokens. Defaults to the catalog key in mode `catalog`, and
                  otherwise to `metadata.name` with dots replaced by dashes.
                maxLength: 253
                type: string
              startup:
                description: Set to false to connect on first use instead of when
                  LibreChat starts. For an attached server it is always false, unless
                  the ChatUI sets `connectAtStartup`.
                type: boolean
              stdio:
                description: The process to start, in mode `stdio`. The namespace
                  must be listed in the PlatformConfig's `security.stdioNamespaces`.
                properties:
                  args:
                    description: The program's arguments. They may contain `{{...}}`
                      placeholders.
                    items:
                      maxLength: 8192
                      type: string
                    maxItems: 256
                    type: array
                  command:
                    description: The program to run. It must exist in LibreChat's
                      image.
                    maxLength: 8192
                    type: string
                  cwd:
                    description: The program's working directory, in LibreChat's pod.
                    maxLength: 8192
                    type: string
                  env:
                    additionalProperties:
                      maxLength: 8192
                      type: string
                    description: The program's environment. Values may contain `{{...}}`
                      placeholders.
                    maxProperties: 256
                    type: object
                  envSecretRef:
                    description: A Secret whose keys become environment variables.
                    properties:
                      name:
                        description: The name of a Secret in the same namespace. The
                          user who creates or changes the spec needs the `get` permission
                          on it.
                        maxLength: 253
                        type: string
                    required:
                    - name
                    type: object
                  initTimeoutMs:
                    description: The timeout for starting the program, in milliseconds.
                    format: int64
                    type: integer
                  stderr:
                    description: 'Where the program''s error output goes: `inherit`,
                      `pipe`, `ignore` or a file descriptor.'
                    maxLength: 253
                    x-kubernetes-int-or-string: true
                  timeoutMs:
                    description: The timeout for a tool call, in milliseconds. Defaults
                      to 30000.
                    format: int64
                    type: integer
                required:
                - command
                type: object
              tools:
                description: Restricts which of the server's tools may be called,
                  and pins the approved tool definitions.
                properties:
                  approved:
                    additionalProperties:
                      maxLength: 253
                      type: string
                    description: The digest of each approved tool's definition, by
                      name, as `kubectl mcp probe --pin` prints them. `any` in place
                      of a digest approves every definition of that tool. Probes compare
                      the server's tools with these, so probes must be enabled for
                      the namespace.
                    maxProperties: 1000
                    type: object
                  ask:
                    description: The names of tools that the user must confirm before
                      each call. The patterns and requirements are the same as for
                      `deny`.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 256
                    type: array
                  deny:
                    description: The names of tools that LibreChat must not call.
                      `*` matches any text. The model still sees their descriptions.
                      The ChatUI must set `librechat.toolRules`.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 256
                    type: array
                  onChange:
                    description: What happens when a probe finds a tool that is not
                      in `approved`, or whose digest has changed. `Report` (the default)
                      sets the condition ToolsApproved to False. `Unwire` also removes
                      the server from every ChatUI, and keeps it out until a probe
                      has listed its tools.
                    enum:
                    - Report
                    - Unwire
                    type: string
                type: object
            required:
            - mode
            type: object
          status:
            default:
              observedGeneration: -1
            description: The observed state of the server.
            properties:
              chatUIs:
                description: One entry for each of `spec.chatUIRefs`, and for each
                  ChatUI that lists the server.
                items:
                  description: The state of this server in one ChatUI.
                  properties:
                    live:
                      description: Whether every pod runs the server's current spec
                        and Secrets. Absent if the ChatUI names no Deployment.
                      type: boolean
                    message:
                      description: A human-readable message that says why the server
                        is not wired, and how to fix it.
                      type: string
                    name:
                      description: The ChatUI's name.
                      type: string
                    namespace:
                      description: The ChatUI's namespace.
                      type: string
                    oauthCallbackURL:
                      description: The redirect URI to register with the OAuth provider.
                      type: string
                    reason:
                      description: A machine-readable reason why the server is not
                        wired.
                      type: string
                    serverName:
                      description: The server's key under that ChatUI's `mcpServers`.
                      type: string
                    wired:
                      description: Whether that ChatUI's config contains the server
                        with its current spec.
                      type: boolean
                  required:
                  - name
                  - namespace
                  - wired
                  type: object
                type: array
              conditions:
                description: '`Accepted` means that the server is not refused. `Ready`
                  means that ChatUIs can use it, and `InUse` that at least one does.
                  `Live` means that every pod of each of its ChatUIs runs its current
                  spec and Secrets. `Stalled` is present while somebody must act first.
                  Probes add four more conditions. `Reachable` means that the server
                  responds in the way that LibreChat needs. `ToolsUsable` means that
                  LibreChat and the model providers accept its tools. `ToolsApproved`
                  means that the tools match `spec.tools.approved`. `ToolRulesMatched`
                  means that each entry of `spec.tools.deny` and `spec.tools.ask`
                  matches a tool.'
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: A human-readable message that explains the status
                        and what to do next.
                      type: string
                    observedGeneration:
                      description: The metadata.generation that the condition is based
                        on.
                      format: int64
                      type: integer
                    reason:
                      description: A machine-readable reason for the status.
                      type: string
                    status:
                      description: 'The status of the condition: True, False or Unknown.'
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
              inCluster:
                description: Whether the endpoint is put on LibreChat's list of allowed
                  private addresses.
                type: boolean
              observedGeneration:
                description: The `metadata.generation` that this status is based on.
                format: int64
                type: integer
              phase:
                description: '`Ready` means that ChatUIs can use the server. `Pending`
                  means that it is waiting for something, such as a Secret. `Refused`
                  means that something must be fixed first. The `Ready` condition
                  gives the reason.'
                enum:
                - Ready
                - Pending
                - Refused
                type: string
              probe:
                description: The result of the last probe that listed the server's
                  tools.
                properties:
                  endpoint:
                    description: A digest of the URL and the proxy that were probed.
                    type: string
                  protocolVersion:
                    description: The MCP protocol version that was negotiated.
                    type: string
                  serverInfo:
                    description: The name and version that the server reports.
                    properties:
                      name:
                        description: The name of the server's software.
                        type: string
                      version:
                        description: The version of the server's software.
                        type: string
                    required:
                    - name
                    - version
                    type: object
                  toolCount:
                    description: How many tools the server offers.
                    format: int64
                    type: integer
                  tools:
                    description: The server's tools, sorted by name.
                    items:
                      properties:
                        digest:
                          description: The SHA-256 digest of its whole definition.
                          type: string
                        name:
                          description: The tool's name on the server.
                          type: string
                      required:
                      - digest
                      - name
                      type: object
                    type: array
                required:
                - protocolVersion
                - serverInfo
                - toolCount
                type: object
              requestedAt:
                description: The value of the annotation `core.navique.com/requested-at`
                  when the Secrets were last read. A script can set a new value and
                  wait for it here, to be sure that the status is current.
                type: string
              serverName:
                description: The server's key under `mcpServers` in librechat.yaml.
                type: string
              summary:
                description: '`Live`, or the first reason why users do not have the
                  server or why it does not work. `Wired` means that its ChatUI names
                  no Deployment, so the pods are unknown.'
                type: string
              transport:
                description: The transport that LibreChat uses.
                type: string
              url:
                description: The URL that LibreChat connects to, with `***` in place
                  of anything that looks like a credential.
                type: string
            type: object
        required:
        - spec
        title: McpServer
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: mcp-gate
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
        description: PlatformConfig holds the cluster's settings for MCP servers,
          and reports on the license and the catalog. Its name must be default.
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
                        description: '`enforce`, the default, denies the request.
                          `warn` admits it and returns warnings. `audit` admits it
                          without warnings. In every mode, an unsafe server is left
                          out of LibreChat''s config.'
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
                        description: Overrides the mode for individual namespaces,
                          by name.
                        maxProperties: 4096
                        type: object
                    type: object
                  footprint:
                    description: How many resources the bundled catalog servers use.
                      `full`, the default, reranks search results with a model. `minimal`
                      needs no model and far less memory.
                    enum:
                    - full
                    - minimal
                    type: string
                  policy:
                    description: Your organization's own limits on servers. Tightening
                      them denies new violations, but does not remove existing servers
                      from LibreChat.
                    properties:
                      allowedHosts:
                        description: The hosts outside the cluster that servers may
                          use. Each entry is an exact host or a wildcard such as `*.example.com`.
                          An empty list allows every host.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 4096
                        type: array
                      exceptions:
                        description: Temporary exceptions to these limits, each for
                          one server or one namespace.
                        items:
                          properties:
                            expires:
                              description: When the exception expires, such as `2030-03-01T00:00:00Z`.
                              format: date-time
                              maxLength: 253
                              type: string
                            name:
                              description: The MCPServer's name. Omit it to cover
                                every server of the namespace.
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
                              description: The ids of the rules to report as warnings
                                instead of errors, such as `tls-required`. Only rules
                                of the class `policy` can be listed.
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
                        description: By default only Kubernetes Services and sidecars
                          are exempt from `allowedHosts` and `requireTLS`. Set to
                          false to exempt every private host, including your company's.
                        type: boolean
                      maxTimeoutMs:
                        description: The highest `timeoutMs` that a server may have.
                        format: int64
                        type: integer
                      requireTLS:
                        description: Set to true to require https or wss for servers
                          outside the cluster.
                        type: boolean
                    type: object
                  probes:
                    description: Whether the reconciler connects to servers, to check
                      that they work and to see which tools they have.
                    properties:
                      interval:
                        description: The time between two probes of a working server,
                          such as `90s` or `1h30m`. Defaults to `5m`. The value is
                          clamped to between `1s` and `24h`.
                        maxLength: 16
                        pattern: ^([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,5}s)?$
                        type: string
                      namespaces:
                        description: The namespaces whose servers are probed, or `*`
                          for all. The default is an empty list, which disables probes.
                          For each listed namespace, the reconciler connects to the
                          URLs in its MCPServers and sends their credentials.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 4096
                        type: array
                    type: object
                  security:
                    description: Settings that relax the security rules. Tightening
                      them removes the affected servers from LibreChat, so preview
                      a change with `kubectl mcp audit --platform-config`.
                    properties:
                      allowLoopback:
                        description: Allow URLs on localhost, for servers that run
                          as sidecars of LibreChat.
                        type: boolean
                      allowNativeTools:
                        description: Keep each base config's own settings for LibreChat's
                          Web Search and Code Interpreter. By default both are turned
                          off.
                        type: boolean
                      stdioNamespaces:
                        description: Namespaces that may use mode `stdio`, which runs
                          their commands inside LibreChat's pod.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 4096
                        type: array
                      tokenHosts:
                        description: Hosts that may receive users' SSO tokens. Each
                          entry is an exact host or a wildcard such as `*.example.com`.
                          If the list is not empty, servers that use on-behalf-of
                          OAuth must also be on it.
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
                description: '`Licensed` means that a license is in effect. `Ready`
                  means that the license can be read and that every bundled server
                  in use is available.'
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: A human-readable message that explains the status
                        and what to do next.
                      type: string
                    observedGeneration:
                      description: The metadata.generation that the condition is based
                        on.
                      format: int64
                      type: integer
                    reason:
                      description: A machine-readable reason for the status.
                      type: string
                    status:
                      description: 'The status of the condition: True, False or Unknown.'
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
                    description: True if a license is installed, and the operator
                      has no public key to verify it with.
                    type: boolean
                  state:
                    description: '`Valid` until the license expires, then `Grace`
                      for 14 days. `Community` if no license is in effect. `Invalid`
                      if the license cannot be read or its signature is wrong.'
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
        - message: 'metadata.name must be default: a cluster has one PlatformConfig'
          rule: self.metadata.name == 'default'
    served: true
    storage: true
    subresources:
      status: {}
