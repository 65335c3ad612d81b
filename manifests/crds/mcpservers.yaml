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
          description: MCPServer declares one Model Context Protocol server. A ChatUI of the same namespace uses it by naming it in spec.mcpRefs. To join a ChatUI of another namespace, name that in spec.chatUIRefs.
          properties:
            spec:
              description: Where the server runs and how LibreChat shows it.
              properties:
                catalog:
                  description: The key of a bundled server, such as `websearch`.
                  maxLength: 253
                  type: string
                chatMenu:
                  description: Set to false to keep the server out of the chat menu, for agents only.
                  type: boolean
                chatUIRefs:
                  description: ChatUIs to attach this server to. Each must admit this namespace in `spec.allowedServers`. Naming one lets the operator copy the values of this server's Secrets into its namespace.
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
                displayName:
                  description: The name that users see. Letters, digits and spaces are kept, and so are `-` and `'` if the ChatUI's `librechat.version` allows. Any other character is shown as a space. Defaults to the server name.
                  maxLength: 8192
                  type: string
                external:
                  description: The endpoint to connect to, in mode `external`.
                  properties:
                    apiKey:
                      description: "A key sent in a header: one for everybody, or each user's own."
                      properties:
                        authorizationType:
                          description: "`bearer` and `basic` send `Authorization: Bearer KEY` or `Basic KEY`, with the key as it is. `custom` sends the bare key in `customHeader`."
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
                              description: A Secret in the same namespace. Whoever changes the spec must be allowed to get it.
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
                      description: Headers sent with each request. Values may hold `{{...}}` placeholders. Anyone who can read this resource sees them, so put credentials in `headersSecretRef`.
                      maxProperties: 256
                      type: object
                    headersSecretRef:
                      description: A Secret whose keys become headers. The values reach LibreChat through its environment and never stand in its config file.
                      properties:
                        name:
                          description: A Secret in the same namespace. Whoever changes the spec must be allowed to get it.
                          maxLength: 253
                          type: string
                      required:
                        - name
                      type: object
                    inCluster:
                      description: Whether the host is private, so that LibreChat must be told to allow it. When omitted, it is detected from the host.
                      type: boolean
                    initTimeoutMs:
                      description: How long connecting may take, in milliseconds.
                      format: int64
                      type: integer
                    oauth:
                      description: OAuth 2.0, by exactly one of two flows. Needs the license feature `mcp-oauth`.
                      properties:
                        interactive:
                          description: Each user signs in once, by authorization code with PKCE. The ChatUI needs `ingress.host`.
                          properties:
                            audience:
                              description: The `audience` parameter, which some providers need.
                              maxLength: 8192
                              type: string
                            authorizationURL:
                              description: The provider's authorization endpoint. Omit it and `tokenURL` to have both discovered.
                              maxLength: 8192
                              type: string
                            clientSecretRef:
                              description: A Secret with the key `client-id` and, for a confidential client, `client-secret`. Omit it to have LibreChat register a client by itself.
                              properties:
                                name:
                                  description: A Secret in the same namespace. Whoever changes the spec must be allowed to get it.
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
                              description: Set to false to leave `audience` out when a token is refreshed, as Cognito requires.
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
                                  description: A Secret in the same namespace. Whoever changes the spec must be allowed to get it.
                                  maxLength: 253
                                  type: string
                              required:
                                - name
                              type: object
                            persistenceWaitTimeoutMs:
                              description: How long LibreChat waits for a new token to be stored, in milliseconds. At most 840000.
                              format: int64
                              type: integer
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
                              description: The ways of client authentication that the revocation endpoint supports.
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
                              description: Set to false to leave out the `resource` parameter, which Entra ID refuses.
                              type: boolean
                            skipCodeChallengeCheck:
                              description: Use PKCE even if the provider does not advertise it.
                              type: boolean
                            tokenEndpointAuthMethods:
                              description: The ways of client authentication that the token endpoint supports.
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
                          type: object
                        onBehalfOf:
                          description: LibreChat exchanges the user's SSO token, with no prompt. The ChatUI needs `sso`.
                          properties:
                            scopes:
                              description: The scopes of the downstream token, such as `api://<client-id>/Files.Read`. At least one.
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
                      description: The proxy's URL from a Secret, for a proxy that needs a password.
                      properties:
                        key:
                          description: The key that holds the value.
                          maxLength: 253
                          type: string
                        name:
                          description: A Secret in the same namespace. Whoever changes the spec must be allowed to get it.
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
                      description: How long an event stream may stay silent, in milliseconds.
                      format: int64
                      type: integer
                    timeoutMs:
                      description: How long a call may take, in milliseconds. Defaults to 60000.
                      format: int64
                      type: integer
                    type:
                      description: The transport. Defaults to `websocket` for a ws or wss URL, else to `streamable-http`.
                      enum:
                        - streamable-http
                        - sse
                        - websocket
                      type: string
                    url:
                      description: The MCP endpoint, such as `https://docs.example.com/mcp`. LibreChat gets it byte for byte. Its path and query may hold `{{...}}` placeholders, including those of `secretVars`.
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
                  description: "Who runs the server: `catalog` (bundled, deployed by the operator, licensed), `external` (an endpoint that you run) or `stdio` (a process inside LibreChat's pod). Set the field of the same name, and neither of the other two."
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
                        description: A Secret in the same namespace. Whoever changes the spec must be allowed to get it.
                        maxLength: 253
                        type: string
                    required:
                      - key
                      - name
                    type: object
                  description: Values from Secrets, by name. Write `{{NAME}}` to use one in a header, the URL's path or query, an argument or an environment value. In the URL it is percent-encoded.
                  maxProperties: 32
                  type: object
                serverInstructions:
                  description: "Guidance for the model: your own text, `true` for the text that the server offers, or `false` for none."
                  maxLength: 262144
                  x-kubernetes-preserve-unknown-fields: true
                serverName:
                  description: The key under `mcpServers`. Tool names and the OAuth callback hold it, so a change orphans saved agents' tools and users' tokens. Defaults to the catalog key, else to the resource's name with dots as dashes.
                  maxLength: 253
                  type: string
                startup:
                  description: Set to false to connect on first use instead of when LibreChat starts.
                  type: boolean
                stdio:
                  description: The process to start, in mode `stdio`. The namespace must be listed in the PlatformConfig's `security.stdioNamespaces`.
                  properties:
                    args:
                      description: The program's arguments. They may hold `{{...}}` placeholders.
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
                      description: The program's environment. Values may hold `{{...}}` placeholders.
                      maxProperties: 256
                      type: object
                    envSecretRef:
                      description: A Secret whose keys become environment variables.
                      properties:
                        name:
                          description: A Secret in the same namespace. Whoever changes the spec must be allowed to get it.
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
                      description: "Where the program's error output goes: `inherit`, `pipe`, `ignore` or a file descriptor."
                      maxLength: 253
                      x-kubernetes-int-or-string: true
                    timeoutMs:
                      description: How long a call may take, in milliseconds. Defaults to 30000.
                      format: int64
                      type: integer
                  required:
                    - command
                  type: object
                tools:
                  description: Which of the server's tools may be called, and which definitions of them are approved.
                  properties:
                    approved:
                      additionalProperties:
                        maxLength: 253
                        type: string
                      description: The digest of each approved tool's definition, by name, as `kubectl mcp probe --pin` prints them. Probes compare the server's tools with these, so they must be on for the namespace.
                      maxProperties: 1000
                      type: object
                    ask:
                      description: Tools that the user must confirm before each call, written like those of `deny`.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 256
                      type: array
                    deny:
                      description: Tools whose calls LibreChat refuses, by name. `*` stands for any text. The model still sees their descriptions. The ChatUI needs `librechat.toolRules`.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 256
                      type: array
                    onChange:
                      description: What happens when a probe finds a tool that is not in `approved`, or has another digest. `Report` (the default) sets the condition ToolsApproved to False. `Unwire` also takes the server out of every ChatUI.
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
                  description: One entry for each of `spec.chatUIRefs`, and for each ChatUI that lists the server.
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
                        description: Whether that ChatUI's config has the server as it is now declared.
                        type: boolean
                    required:
                      - name
                      - namespace
                      - wired
                    type: object
                  type: array
                conditions:
                  description: "`Accepted`: the server is not refused. `Ready`: ChatUIs can wire the server. `InUse`: one has wired it. Where probes are on, also `Reachable`: it answers as LibreChat needs. `ToolsUsable`: LibreChat and the model providers accept its tools. `ToolsApproved`: they match `spec.tools.approved`."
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
                  description: Whether the endpoint is put on LibreChat's list of allowed private addresses.
                  type: boolean
                observedGeneration:
                  description: The generation that this status describes.
                  format: int64
                  type: integer
                phase:
                  description: "`Ready` servers are wired, `Pending` ones wait for something, and `Refused` ones need a change. The Ready condition says which."
                  enum:
                    - Ready
                    - Pending
                    - Refused
                  type: string
                probe:
                  description: What the server offered when a probe last listed its tools.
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
                  description: The endpoint that LibreChat is given, with `***` for anything that looks like a credential.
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
