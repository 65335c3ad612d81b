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
            description: The servers to wire, and the LibreChat to wire them into.
              Other fields are kept and ignored.
            properties:
              allowedServers:
                description: The namespaces whose MCPServers may attach themselves
                  with `spec.chatUIRefs`. If several entries admit a namespace, it
                  gets what each of them grants.
                items:
                  description: Admits the servers of some namespaces. Set either `namespace`
                    or `namespaceSelector`.
                  properties:
                    hosts:
                      description: In-cluster hosts that the servers may use outside
                        their own namespace, such as `*.shared-tools.svc`.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 256
                      type: array
                    maxServers:
                      description: How many servers each namespace may attach. The
                        newest are left out. Defaults to 20.
                      format: int64
                      type: integer
                    namespace:
                      description: One namespace, by name.
                      maxLength: 253
                      type: string
                    namespaceSelector:
                      description: Every namespace with these labels. Whoever can
                        label a namespace can join, and `{}` admits all.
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
                    serverNames:
                      description: Server names that the namespace may use as they
                        are. Any other becomes `<namespace>_<name>`. Only beside `namespace`.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 256
                      type: array
                  type: object
                maxItems: 256
                type: array
              ingress:
                description: Where users reach LibreChat. The operator creates no
                  Ingress.
                properties:
                  host:
                    description: A DNS name with an optional port, served over HTTPS.
                      Interactive OAuth redirects to it.
                    maxLength: 8192
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              librechat:
                description: The rest of LibreChat's config, and the Deployment to
                  hand the result to.
                properties:
                  baseConfigRef:
                    description: A ConfigMap with your own librechat.yaml, less `mcpServers`
                      and `mcpSettings`.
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
                  deploymentRef:
                    description: 'An existing LibreChat Deployment to mount the config
                      into. It must consent with the annotation `core.navique.com/chat-ui:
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
                    description: More origins that LibreChat may reach, such as a
                      private identity provider that it finds by discovery.
                    items:
                      maxLength: 8192
                      type: string
                    maxItems: 256
                    type: array
                  rollout:
                    description: How often the Deployment is restarted for changes,
                      and when a change is rolled back.
                    properties:
                      minInterval:
                        description: The least time between two rollouts, such as
                          `10m`. Without it, there are at most five in any ten minutes.
                        maxLength: 32
                        type: string
                      paused:
                        description: Set to true to keep the pods on their current
                          revision, whatever changes.
                        type: boolean
                      timeout:
                        description: How long a new revision may go without an available
                          pod before it is rolled back. Defaults to `5m`.
                        maxLength: 32
                        type: string
                    type: object
                  toolRules:
                    description: Set to true to apply the servers' `tools.deny` and
                      `tools.ask`. They turn on LibreChat's tool approval, which ends
                      eager tool execution and background subagents in every chat.
                      Otherwise a server that has such rules is left out.
                    type: boolean
                type: object
              mcpRefs:
                description: The MCPServers to wire, from the same namespace. A server
                  name stays with the server that holds it. Of two newcomers with
                  the same name, the earlier one gets it.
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
                description: Says that LibreChat's OpenID login is set up, which servers
                  need that use a user's SSO token.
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
            description: What was wired, and why the rest was not.
            properties:
              availableRevision:
                description: The last revision that all pods ran, to which a rollback
                  returns.
                type: string
              conditions:
                description: '`ConfigRendered`: the ConfigMap is current. `MCPWired`:
                  it holds every listed server. `DeploymentWired`: the Deployment
                  uses it. `RolledOut`: the pods run it. `Ready`: all of these hold,
                  not counting attached servers.'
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
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                type: integer
              revision:
                description: The revision that the Deployment's pod template names.
                type: string
              servers:
                description: One entry for each of `spec.mcpRefs`, then one for each
                  attached server that is allowed. If they would not fit in the object,
                  some are left out.
                items:
                  properties:
                    message:
                      description: Why it is not wired, and what to do next.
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
                      description: Why it is not wired, as a stable name for programs.
                      type: string
                    serverName:
                      description: Its key under `mcpServers`.
                      type: string
                    wired:
                      description: Whether the config has the server as it is now
                        declared.
                      type: boolean
                  required:
                  - name
                  - wired
                  type: object
                type: array
              wiredServers:
                description: How many servers are wired, of those that are listed
                  or attached, such as `3/4`.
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
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="InUse")].reason
      name: Chat
      type: string
    - jsonPath: .status.transport
      name: Transport
      type: string
    - jsonPath: .status.url
      name: URL
      type: string
    - jsonPath: .status.conditions[?(@.type=="Reachable")].reason
      name: Reachable
      type: string
    - jsonPath: .status.probe.toolCount
      name: Tools
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: MCPServer declares one Model Context Protocol server. A ChatUI
          of the same namespace uses it by naming it in spec.mcpRefs. To join a ChatUI
          of another namespace, name that in spec.chatUIRefs.
        properties:
          spec:
            description: Where the server runs and how LibreChat shows it.
            properties:
              catalog:
                description: The key of a bundled server, such as `websearch`.
                maxLength: 253
                type: string
              chatMenu:
                description: Set to false to keep the server out of the chat menu,
                  for agents only.
                type: boolean
              chatUIRefs:
                description: ChatUIs to attach this server to. Each must admit this
                  namespace in `spec.allowedServers`. Naming one lets the operator
                  copy the values of this server's Secrets into its namespace.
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
              displayName:
                description: The name that users see. Letters, digits and spaces are
                  kept, and so are `-` and `'` if the ChatUI's `librechat.version`
                  allows. Any other character is shown as a space. Defaults to the
                  server name.
                maxLength: 8192
                type: string
              external:
                description: The endpoint to connect to, in mode `external`.
                properties:
                  apiKey:
                    description: 'A key sent in a header: one for everybody, or each
                      user''s own.'
                    properties:
                      authorizationType:
                        description: '`bearer` and `basic` send `Authorization: Bearer
                          KEY` or `Basic KEY`, with the key as it is. `custom` sends
                          the bare key in `customHeader`.'
                        enum:
                        - bearer
                        - basic
                        - custom
                        type: string
                      customHeader:
                        description: The header's name, for type `custom`.
                        maxLength: 253
                        type: string
                      secretRef:
                        description: Where the key is, for source `admin`.
                        properties:
                          key:
                            description: The key that holds the value.
                            maxLength: 253
                            type: string
                          name:
                            description: A Secret in the same namespace. Whoever changes
                              the spec must be allowed to get it.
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
                    description: Headers sent with each request. Values may hold `{{...}}`
                      placeholders. Anyone who can read this resource sees them, so
                      put credentials in `headersSecretRef`.
                    maxProperties: 256
                    type: object
                  headersSecretRef:
                    description: A Secret whose keys become headers. The values reach
                      LibreChat through its environment and never stand in its config
                      file.
                    properties:
                      name:
                        description: A Secret in the same namespace. Whoever changes
                          the spec must be allowed to get it.
                        maxLength: 253
                        type: string
                    required:
                    - name
                    type: object
                  inCluster:
                    description: Whether the host is private, so that LibreChat must
                      be told to allow it. When omitted, it is detected from the host.
                    type: boolean
                  initTimeoutMs:
                    description: How long connecting may take, in milliseconds.
                    format: int64
                    type: integer
                  oauth:
                    description: OAuth 2.0, by exactly one of two flows. Needs the
                      license feature `mcp-oauth`.
                    properties:
                      interactive:
                        description: Each user signs in once, by authorization code
                          with PKCE. The ChatUI needs `ingress.host`.
                        properties:
                          audience:
                            description: The `audience` parameter, which some providers
                              need.
                            maxLength: 8192
                            type: string
                          authorizationURL:
                            description: The provider's authorization endpoint. Omit
                              it and `tokenURL` to have both discovered.
                            maxLength: 8192
                            type: string
                          clientSecretRef:
                            description: A Secret with the key `client-id` and, for
                              a confidential client, `client-secret`. Omit it to have
                              LibreChat register a client by itself.
                            properties:
                              name:
                                description: A Secret in the same namespace. Whoever
                                  changes the spec must be allowed to get it.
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
                            description: Set to false to leave `audience` out when
                              a token is refreshed, as Cognito requires.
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
                                description: A Secret in the same namespace. Whoever
                                  changes the spec must be allowed to get it.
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
                            description: The ways of client authentication that the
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
                            description: The scopes to ask for.
                            items:
                              maxLength: 8192
                              type: string
                            maxItems: 256
                            type: array
                          sendResourceParameter:
                            description: Set to false to leave out the `resource`
                              parameter, which Entra ID refuses.
                            type: boolean
                          skipCodeChallengeCheck:
                            description: Use PKCE even if the provider does not advertise
                              it.
                            type: boolean
                          tokenEndpointAuthMethods:
                            description: The ways of client authentication that the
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
                        type: object
                      onBehalfOf:
                        description: LibreChat exchanges the user's SSO token, with
                          no prompt. The ChatUI needs `sso`.
                        properties:
                          scopes:
                            description: The scopes of the downstream token, such
                              as `api://<client-id>/Files.Read`. At least one.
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
                    description: The proxy's URL from a Secret, for a proxy that needs
                      a password.
                    properties:
                      key:
                        description: The key that holds the value.
                        maxLength: 253
                        type: string
                      name:
                        description: A Secret in the same namespace. Whoever changes
                          the spec must be allowed to get it.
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
                    description: How long an event stream may stay silent, in milliseconds.
                    format: int64
                    type: integer
                  timeoutMs:
                    description: How long a call may take, in milliseconds. Defaults
                      to 60000.
                    format: int64
                    type: integer
                  type:
                    description: The transport. Defaults to `websocket` for a ws or
                      wss URL, else to `streamable-http`.
                    enum:
                    - streamable-http
                    - sse
                    - websocket
                    type: string
                  url:
                    description: The MCP endpoint, such as `https://docs.example.com/mcp`.
                      LibreChat gets it byte for byte. Its path and query may hold
                      `{{...}}` placeholders, including those of `secretVars`.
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
                description: 'Who runs the server: `catalog` (bundled, deployed by
                  the operator, licensed), `external` (an endpoint that you run) or
                  `stdio` (a process inside LibreChat''s pod). Set the field of the
                  same name, and neither of the other two.'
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
                      description: A Secret in the same namespace. Whoever changes
                        the spec must be allowed to get it.
                      maxLength: 253
                      type: string
                  required:
                  - key
                  - name
                  type: object
                description: Values from Secrets, by name. Write `{{NAME}}` to use
                  one in a header, the URL's path or query, an argument or an environment
                  value. In the URL it is percent-encoded.
                maxProperties: 32
                type: object
              serverInstructions:
                description: 'Guidance for the model: your own text, `true` for the
                  text that the server offers, or `false` for none.'
                maxLength: 262144
                x-kubernetes-preserve-unknown-fields: true
              serverName:
                description: The key under `mcpServers`. Tool names and the OAuth
                  callback hold it, so a change orphans saved agents' tools and users'
                  tokens. Defaults to the catalog key, else to the resource's name
                  with dots as dashes.
                maxLength: 253
                type: string
              startup:
                description: Set to false to connect on first use instead of when
                  LibreChat starts.
                type: boolean
              stdio:
                description: The process to start, in mode `stdio`. The namespace
                  must be listed in the PlatformConfig's `security.stdioNamespaces`.
                properties:
                  args:
                    description: The program's arguments. They may hold `{{...}}`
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
                    description: The program's environment. Values may hold `{{...}}`
                      placeholders.
                    maxProperties: 256
                    type: object
                  envSecretRef:
                    description: A Secret whose keys become environment variables.
                    properties:
                      name:
                        description: A Secret in the same namespace. Whoever changes
                          the spec must be allowed to get it.
                        maxLength: 253
                        type: string
                    required:
                    - name
                    type: object
                  initTimeoutMs:
                    description: How long the start may take, in milliseconds.
                    format: int64
                    type: integer
                  stderr:
                    description: 'Where the program''s error output goes: `inherit`,
                      `pipe`, `ignore` or a file descriptor.'
                    maxLength: 253
                    x-kubernetes-int-or-string: true
                  timeoutMs:
                    description: How long a call may take, in milliseconds. Defaults
                      to 30000.
                    format: int64
                    type: integer
                required:
                - command
                type: object
              tools:
                description: Which of the server's tools may be called, and which
                  definitions of them are approved.
                properties:
                  approved:
                    additionalProperties:
                      maxLength: 253
                      type: string
                    description: The digest of each approved tool's definition, by
                      name, as `kubectl mcp probe --pin` prints them. Probes compare
                      the server's tools with these, so they must be on for the namespace.
                    maxProperties: 1000
                    type: object
                  ask:
                    description: Tools that the user must confirm before each call,
                      written like those of `deny`.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 256
                    type: array
                  deny:
                    description: Tools whose calls LibreChat refuses, by name. `*`
                      stands for any text. The model still sees their descriptions.
                      The ChatUI needs `librechat.toolRules`.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 256
                    type: array
                  onChange:
                    description: What happens when a probe finds a tool that is not
                      in `approved`, or has another digest. `Report` (the default)
                      sets the condition ToolsApproved to False. `Unwire` also takes
                      the server out of every ChatUI.
                    enum:
                    - Report
                    - Unwire
                    type: string
                type: object
            required:
            - mode
            type: object
          status:
            description: What the operator made of the spec.
            properties:
              chatUIs:
                description: One entry for each of `spec.chatUIRefs`, and for each
                  ChatUI that lists the server.
                items:
                  description: What one ChatUI has done with this server.
                  properties:
                    message:
                      description: Why it is not wired, and what to do next.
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
                      description: Why it is not wired, as a stable name for programs.
                      type: string
                    serverName:
                      description: The server's key under that ChatUI's `mcpServers`.
                      type: string
                    wired:
                      description: Whether that ChatUI's config has the server as
                        it is now declared.
                      type: boolean
                  required:
                  - name
                  - namespace
                  - wired
                  type: object
                type: array
              conditions:
                description: '`Accepted`: the server is not refused. `Ready`: ChatUIs
                  can wire the server. `InUse`: one has wired it. Where probes are
                  on, also `Reachable`: it answers as LibreChat needs. `ToolsUsable`:
                  LibreChat and the model providers accept its tools. `ToolsApproved`:
                  they match `spec.tools.approved`.'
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
              inCluster:
                description: Whether the endpoint is put on LibreChat's list of allowed
                  private addresses.
                type: boolean
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                type: integer
              phase:
                description: '`Ready` servers are wired, `Pending` ones wait for something,
                  and `Refused` ones need a change. The Ready condition says which.'
                enum:
                - Ready
                - Pending
                - Refused
                type: string
              probe:
                description: What the server offered when a probe last listed its
                  tools.
                properties:
                  protocolVersion:
                    description: The revision of MCP that the server agreed to.
                    type: string
                  serverInfo:
                    description: What the server calls itself.
                    properties:
                      name:
                        description: The name of the server's software.
                        type: string
                      version:
                        description: Its version.
                        type: string
                    required:
                    - name
                    - version
                    type: object
                  toolCount:
                    description: How many tools it offers.
                    format: int64
                    type: integer
                  tools:
                    description: Its tools, sorted by name.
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
              serverName:
                description: The key under `mcpServers`.
                type: string
              transport:
                description: The transport that LibreChat is given.
                type: string
              url:
                description: The endpoint that LibreChat is given, with `***` for
                  anything that looks like a credential.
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
                        description: '`enforce` (the default) denies it, `warn` admits
                          it with warnings, and `audit` admits it quietly. An unsafe
                          server is not wired in any mode.'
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
                    description: 'The size of the catalog''s releases: `full` (the
                      default) reranks with a model; `minimal` needs no model and
                      far less memory.'
                    enum:
                    - full
                    - minimal
                    type: string
                  policy:
                    description: Your own limits on servers. Tightening them unwires
                      nothing.
                    properties:
                      allowedHosts:
                        description: The only hosts outside the cluster that servers
                          may be on, each exact or like `*.example.com`. Empty allows
                          all.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 4096
                        type: array
                      exceptions:
                        description: Servers that may break some of these limits until
                          a given time.
                        items:
                          properties:
                            expires:
                              description: When the exception ends, such as `2030-03-01T00:00:00Z`.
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
                              description: The ids of the rules that become warnings,
                                such as `tls-required`. Only rules of the class `policy`
                                can be listed.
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
                        description: Exempt only Kubernetes Services and sidecars
                          from `allowedHosts` and `requireTLS`. By default every private
                          host is exempt, including those of your company's network.
                        type: boolean
                      maxTimeoutMs:
                        description: The highest `timeoutMs` that a server may have.
                        format: int64
                        type: integer
                      requireTLS:
                        description: Servers outside the cluster must use https or
                          wss.
                        type: boolean
                    type: object
                  probes:
                    description: Whether the reconciler connects to servers, to see
                      that they work and which tools they have.
                    properties:
                      interval:
                        description: The time between two probes of a working server,
                          such as `90s` or `1h30m`. Defaults to `5m`. A shorter time
                          than `1s` counts as that, and a longer one than `24h` as
                          that.
                        maxLength: 16
                        pattern: ^([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,5}s)?$
                        type: string
                      namespaces:
                        description: The namespaces whose servers are probed, or `*`
                          for all. Empty, the default, turns probes off. The reconciler
                          then connects to the URLs that those namespaces write, with
                          their credentials.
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
                        description: Hosts that may receive users' SSO tokens, each
                          exact or like `*.example.com`. Once the list is not empty,
                          it also limits on-behalf-of servers.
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
                description: '`Licensed`: a license is in force. `Ready`: the license
                  is readable, and every release that is needed is available.'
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
                    description: '`Valid`; `Grace` for 14 days after expiry; `Community`
                      with no license in force; `Invalid` if it is unreadable or badly
                      signed.'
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
        - message: 'metadata.name must be default: a cluster has one PlatformConfig'
          rule: self.metadata.name == 'default'
    served: true
    storage: true
    subresources:
      status: {}
