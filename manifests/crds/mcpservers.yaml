# Generated from src/api by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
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
          description: MCPServer declares one Model Context Protocol server. A ChatUI of the same namespace uses it by naming it in spec.mcpRefs. To attach the server to a ChatUI in another namespace, list that ChatUI in spec.chatUIRefs.
          properties:
            spec:
              description: Where the server runs and how LibreChat shows it.
              properties:
                audience:
                  description: Limits the server to the users who are in any of these groups and roles. The ChatUI must set `librechat.adminAPI`. By default every user has the server.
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
                  description: Set to false to hide the server from the chat menu, so that only agents can use it.
                  type: boolean
                chatUIRefs:
                  description: ChatUIs to attach this server to. Each must allow this namespace in its `spec.allowedServers`. Listing a ChatUI permits the operator to copy the values of this server's Secrets into that ChatUI's namespace.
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
                        description: Help shown below the field. LibreChat shows it as HTML.
                        maxLength: 8192
                        type: string
                      optional:
                        description: Set to true to offer the tools to users who have entered no value. The placeholder is then empty. LibreChat v0.8.8-rc4 and older ignore it.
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
                  description: Values that each user enters in LibreChat, by name. Write `{{NAME}}` to use one in a header, a URL's path or query, an argument or an environment value.
                  maxProperties: 256
                  type: object
                description:
                  description: What the server is for, shown to users.
                  maxLength: 262144
                  type: string
                disabled:
                  description: Set to true to take the server out of every ChatUI. It keeps its server name.
                  type: boolean
                displayName:
                  description: The name that users see. Letters, digits and spaces are kept. `-` and `'` are kept if the ChatUI's `librechat.version` is v0.8.8-rc2 or newer. Any other character is shown as a space. Defaults to the server name.
                  maxLength: 8192
                  type: string
                external:
                  description: The endpoint to connect to, in mode `external`.
                  properties:
                    apiKey:
                      description: An API key to send in a header. It is either shared by all users or entered by each user.
                      properties:
                        authorizationType:
                          description: "`bearer` and `basic` send `Authorization: Bearer KEY` or `Authorization: Basic KEY`. The key is not encoded. `custom` sends only the key, in the header that `customHeader` names."
                          enum:
                            - bearer
                            - basic
                            - custom
                          type: string
                        customHeader:
                          description: The name of the header, if `authorizationType` is `custom`.
                          maxLength: 253
                          type: string
                        secretRef:
                          description: The Secret key that contains the API key, if `source` is `admin`.
                          properties:
                            key:
                              description: The key that holds the value.
                              maxLength: 253
                              type: string
                            name:
                              description: The name of a Secret in the same namespace. The user who creates or changes the spec needs the `get` permission on it.
                              maxLength: 253
                              type: string
                          required:
                            - key
                            - name
                          type: object
                        source:
                          description: "`admin` takes the key from `secretRef`; `user` asks each user for their own."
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
                      description: Headers sent with each request. Values may contain `{{...}}` placeholders. Anyone who can read this resource can see them, so put credentials in `headersSecretRef`.
                      maxProperties: 256
                      type: object
                    headersSecretRef:
                      description: A Secret whose keys become headers. The values are passed to LibreChat as environment variables, and never appear in its config file.
                      properties:
                        name:
                          description: The name of a Secret in the same namespace. The user who creates or changes the spec needs the `get` permission on it.
                          maxLength: 253
                          type: string
                      required:
                        - name
                      type: object
                    inCluster:
                      description: Whether the host has a private address. LibreChat blocks private addresses unless the operator puts them on its allowlist. By default this is detected from the host's name. Set it to true for a public name that resolves to a private address.
                      type: boolean
                    initTimeoutMs:
                      description: The timeout for connecting to the server, in milliseconds.
                      format: int64
                      type: integer
                    oauth:
                      description: OAuth 2.0 settings. Set exactly one of `interactive` and `onBehalfOf`. Requires the license feature `mcp-oauth`.
                      properties:
                        interactive:
                          description: Each user signs in once, using the authorization code flow with PKCE. The ChatUI must set `ingress.host` or `librechat.publicURL`.
                          properties:
                            audience:
                              description: The `audience` parameter, which some providers need.
                              maxLength: 8192
                              type: string
                            authorizationURL:
                              description: The provider's authorization endpoint. If this and `tokenURL` are omitted, LibreChat finds both through OAuth discovery.
                              maxLength: 8192
                              type: string
                            clientSecretRef:
                              description: A Secret with the key `client-id` and, for a confidential client, `client-secret`. If omitted, LibreChat uses dynamic client registration.
                              properties:
                                name:
                                  description: The name of a Secret in the same namespace. The user who creates or changes the spec needs the `get` permission on it.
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
                              description: Set to false to omit `audience` when a token is refreshed, as Cognito requires.
                              type: boolean
                            grantTypes:
                              description: The grant types that the provider supports.
                              items:
                                maxLength: 253
                                type: string
                              maxItems: 256
                              type: array
                            headersSecretRef:
                              description: A Secret whose keys become headers of the requests to the provider.
                              properties:
                                name:
                                  description: The name of a Secret in the same namespace. The user who creates or changes the spec needs the `get` permission on it.
                                  maxLength: 253
                                  type: string
                              required:
                                - name
                              type: object
                            persistenceWaitTimeoutMs:
                              description: How long LibreChat waits for a new token to be stored, in milliseconds. At most 840000.
                              format: int64
                              type: integer
                            prompt:
                              description: "When a user is asked to sign in: `on_start` of a turn (the default), or `on_use` of a tool. `on_use` needs `toolCatalog`, and applies to agents that defer all of this server's tools. LibreChat v0.8.8-rc4 and older ignore it."
                              enum:
                                - on_start
                                - on_use
                              type: string
                            refreshCoordination:
                              description: Set to true to have LibreChat's replicas coordinate when they refresh a token.
                              type: boolean
                            refreshWaitTimeoutMs:
                              description: How long a replica waits for another one's token refresh, in milliseconds.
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
                              description: The client authentication methods that the revocation endpoint supports.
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
                              description: Set to false to omit the `resource` parameter, which Entra ID rejects.
                              type: boolean
                            skipCodeChallengeCheck:
                              description: Use PKCE even if the provider does not advertise it.
                              type: boolean
                            tokenEndpointAuthMethods:
                              description: The client authentication methods that the token endpoint supports.
                              items:
                                maxLength: 253
                                type: string
                              maxItems: 256
                              type: array
                            tokenExchangeMethod:
                              description: "How the client secret is sent: in the body (`default_post`) or in a header (`basic_auth`)."
                              enum:
                                - default_post
                                - basic_auth
                              type: string
                            tokenURL:
                              description: The provider's token endpoint.
                              maxLength: 8192
                              type: string
                            toolCatalog:
                              description: "With `prompt: on_use`, the tools that tool search offers before the user has signed in."
                              items:
                                properties:
                                  description:
                                    description: What the tool does, for the model.
                                    maxLength: 8192
                                    type: string
                                  inputSchema:
                                    description: "A JSON Schema with `type: object`, `properties` and `required`. A property may have `type`, `description`, `enum`, `default` and `items`."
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
                          description: LibreChat exchanges the user's SSO token for a token for this server, without prompting the user. The ChatUI must set `sso`.
                          properties:
                            scopes:
                              description: The scopes of the downstream token, such as `api://<client-id>/Files.Read`. At least one is required.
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
                      description: A Secret key that contains the proxy's URL. Use this for a proxy that needs a password.
                      properties:
                        key:
                          description: The key that holds the value.
                          maxLength: 253
                          type: string
                        name:
                          description: The name of a Secret in the same namespace. The user who creates or changes the spec needs the `get` permission on it.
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
                      description: Headers sent with tool calls only, and not while LibreChat lists the tools. Use this for a `{{LIBRECHAT_BODY_...}}` placeholder. They override `headers`. Needs LibreChat v0.8.8-rc4.
                      maxProperties: 256
                      type: object
                    sseReadTimeoutMs:
                      description: How long an event stream may be idle, in milliseconds. LibreChat applies this only to `streamable-http`.
                      format: int64
                      type: integer
                    timeoutMs:
                      description: The timeout for a tool call, in milliseconds. Defaults to 60000.
                      format: int64
                      type: integer
                    type:
                      description: The transport. Defaults to `websocket` for a ws or wss URL, and to `streamable-http` otherwise.
                      enum:
                        - streamable-http
                        - sse
                        - websocket
                      type: string
                    url:
                      description: The MCP endpoint, such as `https://docs.example.com/mcp`. It is passed to LibreChat unchanged. Its path and query may contain `{{...}}` placeholders, including those of `secretVars`.
                      maxLength: 8192
                      type: string
                  required:
                    - url
                  type: object
                iconPath:
                  description: "The icon in the tool picker: a URL, a data URL or a path in LibreChat's pod."
                  maxLength: 262144
                  type: string
                mode:
                  description: How the server runs. `catalog` is a bundled server that the operator deploys, and requires a license. `external` is an endpoint that you run. `stdio` is a process inside LibreChat's pod. Set the field that has the same name as the mode, and leave the other two unset.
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
                        description: The name of a Secret in the same namespace. The user who creates or changes the spec needs the `get` permission on it.
                        maxLength: 253
                        type: string
                    required:
                      - key
                      - name
                    type: object
                  description: Variables whose values come from Secrets, by name. Write `{{NAME}}` to use one in a header, the URL's path or query, an argument or an environment value. In the URL it is percent-encoded.
                  maxProperties: 32
                  type: object
                serverInstructions:
                  description: Instructions for the model on how to use this server. Set a string for your own text, `true` for the text that the server provides, or `false` for none.
                  maxLength: 262144
                  x-kubernetes-preserve-unknown-fields: true
                serverName:
                  description: The server's key under `mcpServers` in librechat.yaml. It is part of every tool name and of the OAuth callback URL, so after a change saved agents lose these tools and users lose their stored tokens. Defaults to the catalog key in mode `catalog`, and otherwise to `metadata.name` with dots replaced by dashes.
                  maxLength: 253
                  type: string
                startup:
                  description: Set to false to connect on first use instead of when LibreChat starts. For an attached server it is always false, unless the ChatUI sets `connectAtStartup`.
                  type: boolean
                stdio:
                  description: The process to start, in mode `stdio`. The namespace must be listed in the PlatformConfig's `security.stdioNamespaces`.
                  properties:
                    args:
                      description: The program's arguments. They may contain `{{...}}` placeholders.
                      items:
                        maxLength: 8192
                        type: string
                      maxItems: 256
                      type: array
                    command:
                      description: The program to run. It must exist in LibreChat's image.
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
                      description: The program's environment. Values may contain `{{...}}` placeholders.
                      maxProperties: 256
                      type: object
                    envSecretRef:
                      description: A Secret whose keys become environment variables.
                      properties:
                        name:
                          description: The name of a Secret in the same namespace. The user who creates or changes the spec needs the `get` permission on it.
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
                      description: "Where the program's error output goes: `inherit`, `pipe`, `ignore` or a file descriptor."
                      maxLength: 253
                      x-kubernetes-int-or-string: true
                    timeoutMs:
                      description: The timeout for a tool call, in milliseconds. Defaults to 30000.
                      format: int64
                      type: integer
                  required:
                    - command
                  type: object
                tools:
                  description: Restricts which of the server's tools may be called, and pins the approved tool definitions.
                  properties:
                    approved:
                      additionalProperties:
                        maxLength: 253
                        type: string
                      description: The digest of each approved tool's definition, by name, as `kubectl mcp probe --pin` prints them. `any` in place of a digest approves every definition of that tool. Probes compare the server's tools with these, so probes must be enabled for the namespace.
                      maxProperties: 1000
                      type: object
                    ask:
                      description: The names of tools that the user must confirm before each call. The patterns and requirements are the same as for `deny`.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 256
                      type: array
                    deny:
                      description: The names of tools that LibreChat must not call. `*` matches any text. The model still sees their descriptions. The ChatUI must set `librechat.toolRules`.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 256
                      type: array
                    onChange:
                      description: What happens when a probe finds a tool that is not in `approved`, or whose digest has changed. `Report` (the default) sets the condition ToolsApproved to False. `Unwire` also removes the server from every ChatUI, and keeps it out until a probe has listed its tools.
                      enum:
                        - Report
                        - Unwire
                      type: string
                  type: object
              required:
                - mode
              type: object
            status:
              description: The observed state of the server.
              properties:
                chatUIs:
                  description: One entry for each of `spec.chatUIRefs`, and for each ChatUI that lists the server.
                  items:
                    description: The state of this server in one ChatUI.
                    properties:
                      live:
                        description: Whether every pod runs the server's current spec and Secrets. Absent if the ChatUI names no Deployment.
                        type: boolean
                      message:
                        description: A human-readable message that says why the server is not wired, and how to fix it.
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
                        description: A machine-readable reason why the server is not wired.
                        type: string
                      serverName:
                        description: The server's key under that ChatUI's `mcpServers`.
                        type: string
                      wired:
                        description: Whether that ChatUI's config contains the server with its current spec.
                        type: boolean
                    required:
                      - name
                      - namespace
                      - wired
                    type: object
                  type: array
                conditions:
                  description: "`Accepted` means that the server is not refused. `Ready` means that ChatUIs can use it, and `InUse` that at least one does. `Live` means that every pod of each of its ChatUIs runs its current spec and Secrets. `Stalled` is present while somebody must act first. Probes add four more conditions. `Reachable` means that the server responds in the way that LibreChat needs. `ToolsUsable` means that LibreChat and the model providers accept its tools. `ToolsApproved` means that the tools match `spec.tools.approved`. `ToolRulesMatched` means that each entry of `spec.tools.deny` and `spec.tools.ask` matches a tool."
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
                inCluster:
                  description: Whether the endpoint is put on LibreChat's list of allowed private addresses.
                  type: boolean
                observedGeneration:
                  description: The `metadata.generation` that this status is based on.
                  format: int64
                  type: integer
                phase:
                  description: "`Ready` means that ChatUIs can use the server. `Pending` means that it is waiting for something, such as a Secret. `Refused` means that something must be fixed first. The `Ready` condition gives the reason."
                  enum:
                    - Ready
                    - Pending
                    - Refused
                  type: string
                probe:
                  description: The result of the last probe that listed the server's tools.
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
                  description: The value of the annotation `core.navique.com/requested-at` when the Secrets were last read. A script can set a new value and wait for it here, to be sure that the status is current.
                  type: string
                serverName:
                  description: The server's key under `mcpServers` in librechat.yaml.
                  type: string
                summary:
                  description: "`Live`, or the first reason why users do not have the server or why it does not work. `Wired` means that its ChatUI names no Deployment, so the pods are unknown."
                  type: string
                transport:
                  description: The transport that LibreChat uses.
                  type: string
                url:
                  description: The URL that LibreChat connects to, with `***` in place of anything that looks like a credential.
                  type: string
              type: object
              default:
                observedGeneration: -1
          required:
            - spec
          title: McpServer
          type: object
      served: true
      storage: true
      subresources:
        status: {}
